package explain

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// The shapes of a smooth error.
const (
	Flat  = "none"  // it is lost in the noise
	Wave  = "wave"  // it changes sign, as that of a minimax fit does
	Power = "power" // it grows as a power of x, as that of a series cut short does
)

// Smooth is the error that is left when rounding noise is averaged out: that of the approximation itself.
type Smooth struct {
	Shape       string  `json:"shape"`
	Peak        float64 `json:"peak_ulp"`
	SignChanges int     `json:"sign_changes"`
	// Degree is that of the polynomial in x that the shape suggests, or 0. A wave gives only a lower bound.
	Degree   int     `json:"degree,omitempty"`
	Curve    []Point `json:"curve,omitempty"`
	Evidence string  `json:"evidence"`
}

// Point is the mean error in magnitude about an input.
type Point struct {
	X             float64 `json:"x"`
	Error         float64 `json:"error_ulp"`
	StandardError float64 `json:"standard_error_ulp"`

	relative float64 // in the unit of a tally
}

const (
	curvePoints = 64
	significant = 5 // standard errors
)

func (p Point) significant() bool { return math.Abs(p.Error) > significant*p.StandardError }

func magnitudeAt(index uint64) float64 { return math.Abs(number.Float32Value(uint32(index))) }

// curve averages a mode's error in bins of v. offset is the mean error in ULP that the rounding itself gives.
func curve(g *grid, v ranges.Interval, mode ranges.Mode, offset float64) (points []Point) {
	lo, hi := magnitudeAt(v.Lo), magnitudeAt(v.Hi-1)
	binOf := func(index uint64) int { return int((magnitudeAt(index) - lo) / (hi - lo) * curvePoints) }
	if hi > 1<<7 {
		binOf = func(index uint64) int { return int((index - v.Lo) * curvePoints / v.Count()) }
	}
	first, end := g.within(v)
	for k := first; k < end; {
		var sum cell
		var scatter, cells float64
		start := k
		for ; k < end && binOf(g.span(k, k+1).Lo) == binOf(g.span(start, start+1).Lo); k++ {
			c := &g.cells[k]
			sum.add(*c)
			if k >= start+2 { // second differences see the noise and not the slope
				s := signal{mode: mode}
				bend := s.of(c) - 2*s.of(&g.cells[k-1]) + s.of(&g.cells[k-2])
				scatter, cells = scatter+bend*bend/6, cells+1
			}
		}
		// The first bin from zero holds many binades, in most of which nothing can be averaged.
		if !sum.usable() || sum.Turns < max(64*fixedOne, sum.Inputs*fixedOne/8192) {
			continue
		}
		n, ulp := float64(sum.Inputs), sum.meanULP()
		variance := max(scatter/max(cells*cells, 1), max(min(sum.mean(sum.Modes[mode].Size), 0.25), 1/n)/n)
		if offset != 0 {
			variance = max(variance, 1e-6) // the mean ULP is only sampled
		}
		relative, span := sum.mean(sum.Modes[mode].Sum)-offset*ulp, g.span(start, k)
		x := number.Float32Value(uint32(span.Lo + span.Count()/2))
		points = append(points, Point{x, threeDigits(relative / ulp), threeDigits(math.Sqrt(variance) / ulp), relative})
	}
	return points
}

// meanRounding returns the mean error in magnitude, in ULP, of rounding a result of the given sign.
func meanRounding(mode ranges.Mode, negative bool) float64 {
	if negative {
		mode = mode.Mirror()
	}
	return [4]float64{ranges.Zero: -0.5, ranges.Up: 0.5, ranges.Down: -0.5}[mode]
}

func (s *study) smoothError(g *grid, piece Piece) Smooth {
	v, pair := piece.Inputs, piece.Rounding.effective(s.Modes)[0]
	if pair == [2]ranges.Mode{pair[0], pair[0]} && pair[0] != ranges.Nearest {
		return Smooth{Evidence: "outside mode nearest, rounding noise does not average out"}
	}
	negative := s.plan.Suite.Unary().Round(math.Float32frombits(uint32(v.Hi-1)), ranges.Nearest) < 0
	result := Smooth{Curve: curve(g, v, pair[0], meanRounding(pair[1], negative)-meanRounding(pair[0], negative))}
	if len(result.Curve) < 8 {
		return Smooth{Evidence: "too few of these results can be averaged"}
	}
	var plain []Point
	var uncertainty []float64
	for _, p := range result.Curve {
		if uncertainty = append(uncertainty, p.StandardError); !p.significant() {
			continue
		}
		if len(plain) > 0 && p.Error*plain[len(plain)-1].Error < 0 {
			result.SignChanges++
		}
		plain, result.Peak = append(plain, p), max(result.Peak, math.Abs(p.Error))
	}
	fromZero := magnitudeAt(v.Lo) < magnitudeAt(v.Hi-1)/8
	inComb := slices.ContainsFunc(s.Combs, func(c Comb) bool { return c.Inputs.Lo < v.Hi && v.Lo < c.Inputs.Hi })
	size := fmt.Sprintf("it peaks at %.2g ULP", result.Peak)
	power, isPower := powerOf(plain)
	switch {
	case len(plain) < 3:
		result.Shape, result.Peak, result.SignChanges = Flat, 0, 0
		result.Evidence = fmt.Sprintf("none stands out above %.1g ULP", significant*slices.Max(uncertainty))
	case inComb:
		result.Evidence = size + ", but it jumps too often to be that of one polynomial"
	case result.SignChanges == 0 && fromZero && isPower:
		result.Shape, result.Degree = Power, s.seriesDegree(int(math.Round(power)))
		result.Evidence = fmt.Sprintf("%s and grows as x^%.1f of the result, as if a series stopped at degree %d", size, power, result.Degree)
	case result.SignChanges >= 2:
		result.Shape = Wave
		result.Evidence = fmt.Sprintf("%s and changes sign %d times, as a minimax fit of at least %[2]d coefficients would", size, result.SignChanges)
		if fromZero {
			result.Degree = s.fitDegree(result.SignChanges)
			result.Evidence += fmt.Sprintf(": a polynomial of degree %d or more, or a ratio with as many coefficients", result.Degree)
		}
	default:
		result.Evidence = size + ", but is neither a wave nor a power of x"
	}
	return result
}

// powerOf returns k if the error is about x^k of the result. It looks nearest to zero, where later terms matter least.
func powerOf(points []Point) (k float64, ok bool) {
	var xs, ys []float64
	for _, p := range points {
		if math.Abs(p.Error) > 4*significant*p.StandardError && len(xs) < max(8, len(points)/3) {
			xs, ys = append(xs, math.Log(math.Abs(p.X))), append(ys, math.Log(math.Abs(p.relative)))
		}
	}
	if len(xs) < 6 {
		return 0, false
	}
	base, k := stat.LinearRegression(xs, ys, nil, false)
	return k, k > 1.5 && math.Abs(k-math.Round(k)) < 0.4 && stat.RSquared(xs, ys, nil, base, k) > 0.99
}

// series returns the degree of the function's first term at zero, and the step from each term to the next.
func (s *study) series() (first, step int) {
	if s.plan.Suite.Unary().Round(0, ranges.Nearest) == 0 {
		first = 1
	}
	if s.plan.Suite.Symmetry() == suites.Asymmetric {
		return first, 1
	}
	return first, 2
}

func (s *study) seriesDegree(power int) int {
	first, step := s.series()
	return first + (power+step-1)/step*step - step
}

// fitDegree returns the degree of a polynomial with its first term exact and so many more.
func (s *study) fitDegree(coefficients int) int {
	first, step := s.series()
	return first + coefficients*step
}
