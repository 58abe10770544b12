package oracle

import (
	"math"
	"math/bits"
	"sync"

	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
)

const (
	// longestRun is the most inputs that one polynomial is tried on.
	longestRun = 4096
	// shortestRun is the fewest inputs for which a polynomial is quicker than taking them one by one.
	shortestRun = 6
	// batch is how many float64 values are made and then rounded at once. They stay in the first-level cache.
	batch = 512
	// runError is the largest relative error of a polynomial that is used. It keeps residuals within 2^-23.
	runError = 0x1p-48
)

// workspace is the scratch memory of one call.
type workspace struct {
	arena            ball.Arena
	values, divisors [batch]float64
	nearest          [1]uint32
	residual         [1]float32
	effort
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// run is consecutive inputs and the room for their results. Below [Unary.fill] they share a sign and a binade, so they
// are evenly spaced.
type run struct {
	first    uint32
	nearest  []uint32
	residual []float32
	work     *workspace
}

func (r run) len() int { return len(r.nearest) }

func (r run) slice(from, to int) run {
	return run{r.first + uint32(from), r.nearest[from:to], r.residual[from:to], r.work}
}

func (r run) input(i int) float64 { return float64(math.Float32frombits(r.first + uint32(i))) }

// step is the signed distance from one input to the next.
func (r run) step() float64 {
	exponent := max(r.first&^number.SignBit>>23, 1) + 1023 - 150
	return math.Float64frombits(uint64(r.first&number.SignBit)<<32 | uint64(exponent)<<52)
}

func (r run) set(i int, y result) { r.nearest[i], r.residual[i] = y.nearest, y.residual }

func (r run) setAll(y result) { kernel.Ramp(r.nearest, r.residual, y.nearest, 0, y.residual) }

// fill cuts r wherever the binade or the method changes.
func (f *Unary) fill(r run) {
	for r.len() > 0 {
		method, count := f.methodAt(r.first)
		if method == nil && f.written != nil {
			method = fillWritten
		} else if method == nil {
			method = fillSmooth
		}
		n := min(r.len(), int(count), longestRun-int(r.first%longestRun))
		method(f, r.slice(0, n))
		r = r.slice(n, r.len())
	}
}

// fillPoints takes the inputs one by one.
func fillPoints(f *Unary, r run) {
	for i := range r.len() {
		f.setPoint(r, i, nil)
	}
}

// setPoint takes one input alone. If there is a rule, it has left the workspace's i'th value undecided.
func (f *Unary) setPoint(r run, i int, rule *kernel.Narrowing) {
	if f.written != nil {
		r.work.setWritten(r, i, rule)
		return
	}
	r.set(i, f.point(r.input(i)))
}

// fillSmooth follows the formula with a polynomial, halving the run until one is good enough.
func fillSmooth(f *Unary, r run) {
	if r.len() < shortestRun {
		fillPoints(f, r)
		return
	}
	x, t := r.line(r.len())
	if !f.fillFrom(f.formula(x), t, r) {
		fillSmooth(f, r.slice(0, r.len()/2))
		fillSmooth(f, r.slice(r.len()/2, r.len()))
	}
}

// abscissa takes index i of a run to start + i×step, in [-1, 1].
type abscissa struct{ start, step float64 }

// line returns the n inputs from r's first as a polynomial in t. Its width is a power of two, so that every t is exact.
func (r run) line(n int) (x ball.Real, t abscissa) {
	last := float64(n - 1)
	halfWidth := float64(uint(1)<<bits.Len(uint(n-1))) / 2
	centre := (r.input(0) + r.input(n-1)) / 2
	return r.work.arena.Line(centre, halfWidth*r.step()), abscissa{-last / 2 / halfWidth, 1 / halfWidth}
}

// fillFrom fills r from the polynomial y, unless its error is too large or it crosses an end of the normal range.
func (f *Unary) fillFrom(y ball.Real, t abscissa, r run) bool {
	if same, ok := roundPair(y.Pair()); ok {
		r.setAll(same)
		return true
	}
	c, ok := curveOf(y)
	if ok {
		f.fillCurve(&c, t, r)
	}
	return ok
}

// curve is a polynomial, and the rule by which its values settle results.
type curve struct {
	coefficients [ball.Degree + 1]float64
	rule         kernel.Narrowing
}

func curveOf(y ball.Real) (c curve, ok bool) {
	least, most := y.Magnitude()
	rule := kernel.Narrowing{Least: number.LeastNormal, Most: number.Infinity - 1}
	switch {
	case least > 0 && most < 0x1p-126:
		// Moved up into the lowest normal binade, subnormal results keep their spacing and round like any others.
		y = y.Plus(math.Copysign(0x1p-126, y.Mid()))
		least, rule.Offset = 0x1p-126, number.LeastNormal
	case !(least >= 0x1p-126 && most < 0x1p128):
		return c, false
	}
	coefficients, err := y.Polynomial()
	if !(err <= least*runError) {
		return c, false
	}
	rule.Margin = margin(err / least)
	return curve{coefficients, rule}, true
}

func (f *Unary) fillCurve(c *curve, t abscissa, r run) {
	for from := 0; from < r.len(); from += batch {
		part := r.slice(from, min(from+batch, r.len()))
		kernel.Polynomial(r.work.values[:part.len()], &c.coefficients, math.FMA(float64(from), t.step, t.start), t.step)
		f.narrow(part, &c.rule)
	}
}

// margin turns a relative error into float64 ULPs, each of which is more than 2^-53 of the value.
func margin(relativeError float64) uint32 { return uint32(relativeError*0x1p53) + 1 }

// narrow rounds the workspace's values into r, which is at most a batch long, and computes again those left undecided.
func (f *Unary) narrow(r run, rule *kernel.Narrowing) {
	if !kernel.Narrow(r.nearest, r.residual, r.work.values[:r.len()], rule) {
		return
	}
	for i, rest := range r.residual {
		if math.Float32bits(rest) == kernel.Undecided {
			f.setPoint(r, i, rule)
		}
	}
}
