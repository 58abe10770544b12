package oracle

import (
	"math"

	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
)

// shape is what is known of a function over a run of one argument.
type shape uint8

const (
	// monotonic: it never turns, and if it is NaN at both ends it is NaN throughout.
	monotonic shape = 1 << iota
	// straight: its distance from any line through float32 values, a whole number of steps apart, is monotonic too.
	straight
	// smooth: a polynomial that follows the formula is worth trying.
	smooth
)

func everywhere(s shape) func(_, _ operands, _ int) shape {
	return func(_, _ operands, _ int) shape { return s }
}

// section is an operation with all arguments but one held fixed.
type section struct {
	op     *operation
	args   operands
	varied int
}

func (op *operation) fill(args []float32, varied int, nearest []uint32, residual []float32) {
	s := &section{op: op, varied: varied}
	for i, arg := range args {
		s.args[i] = float64(arg)
	}
	s.fillFrom(math.Float32bits(args[varied]), nearest, residual)
}

func (s *section) fillFrom(first uint32, nearest []uint32, residual []float32) {
	if len(residual) < len(nearest) {
		panic("oracle: residual is shorter than nearest")
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	for r := (run{first, nearest, residual[:len(nearest)], w}); r.len() > 0; {
		n := min(r.len(), longestRun-int(r.first%longestRun))
		switch size := r.first &^ number.SignBit; {
		case size == 0 || size == number.Infinity:
			n = 1
			fallthrough
		case size > number.Infinity:
			r.slice(0, n).setAll(roundProxy(s.proxy(r.input(0))))
		default:
			s.fill(r.slice(0, n))
		}
		r = r.slice(n, r.len())
	}
}

func (s *section) at(x float64) operands {
	args := s.args
	args[s.varied] = x
	return args
}

func (s *section) proxy(x float64) float64 {
	s.args[s.varied] = x
	return s.op.proxy(s.args[0], s.args[1], s.args[2])
}

// fill takes finite inputs, none zero, of one sign and binade.
func (s *section) fill(r run) {
	var known shape
	if r.len() >= shortestRun {
		known = s.op.shape(s.at(r.input(0)), s.at(r.input(r.len()-1)), s.varied)
	}
	switch {
	case known&monotonic != 0 && s.fillFromEnds(r, known):
	case known&smooth == 0:
		for i := range r.len() {
			r.set(i, roundProxy(s.proxy(r.input(i))))
		}
	case !s.fillFromPolynomial(r):
		s.fill(r.slice(0, r.len()/2))
		s.fill(r.slice(r.len()/2, r.len()))
	}
}

// fillFromEnds fills r if its ends have the same residual, and are equal or on a line: then so is all between. That
// covers overflow, underflow, and the results that hug an argument or a constant too closely for a polynomial.
func (s *section) fillFromEnds(r run, known shape) bool {
	a, b := roundProxy(s.proxy(r.input(0))), roundProxy(s.proxy(r.input(r.len()-1)))
	if a == b {
		r.setAll(a)
		return true
	}
	sameSide := (a.residual > 0) == (b.residual > 0) && (a.residual < 0) == (b.residual < 0)
	if !sameSide || math.Abs(float64(a.residual-b.residual)) > 0x1p-26 || a.isTie() || b.isTie() || a.binade() != b.binade() {
		return false
	}
	rise, gaps := int32(b.nearest-a.nearest), int32(r.len()-1)
	if rise != 0 && (known&straight == 0 || rise%gaps != 0 || a.binade()&^number.SignBit == number.Infinity) {
		return false
	}
	kernel.Ramp(r.nearest, r.residual, a.nearest, uint32(rise/gaps), a.residual)
	return true
}

func (r result) isTie() bool { return r.residual == 0.5 || r.residual == -0.5 }

// binade returns the sign and exponent bits of the true value.
func (r result) binade() uint32 {
	return (r.nearest - math.Float32bits(r.residual)>>31) &^ (number.LeastNormal - 1)
}

func (s *section) fillFromPolynomial(r run) bool {
	args := [3]ball.Real{ball.Exact(s.args[0]), ball.Exact(s.args[1]), ball.Exact(s.args[2])}
	var t abscissa
	args[s.varied], t = r.line(r.len())
	undecided := Unary{exact: always(s.proxy)}
	return undecided.fillFrom(s.op.formula(args[0], args[1], args[2]), t, r)
}
