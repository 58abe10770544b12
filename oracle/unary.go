// Package oracle computes correctly rounded float32 functions in all four rounding modes, in pure Go, with the same bits
// on every architecture.
//
// Each function is one formula over an arithmetic that carries a proven error bound. A run of neighbouring inputs gets
// a polynomial in the index; an input which that leaves too near a rounding boundary gets double-double; and one that is
// still undecided gets math/big at rising precision. Special values follow IEEE 754 and Annex F of the C standard.
//
// Everything here is safe for concurrent use, and expects the CPU to be rounding to nearest, as Go does.
package oracle

import (
	"math"
	"math/big"

	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/formula"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// Unary is a correctly rounded function of one float32.
type Unary struct {
	ofFormula

	// formula is the function wherever exact does not answer.
	formula func(x ball.Real) ball.Real
	// exact gives the result where it is NaN, infinite, a float32 or a midpoint between two. No precision separates
	// those from a rounding boundary. It may give other exact results too, and is never asked about NaN.
	exact func(x float64) (y float64, ok bool)
	// stretches are the inputs that have a quicker way than a polynomial. They do not overlap.
	stretches []stretch

	written *written // set in place of the others for a formula given as text
}

type ofFormula = sealed.Box[formula.Oracle]

func newUnary(f Unary) *Unary {
	sealed.Of(&f).Polynomial = f.coefficients
	return &f
}

// begin returns the memory for one call, which end takes back.
func (f *Unary) begin() *workspace {
	w := workspaces.Get().(*workspace)
	if f.written != nil {
		w.evaluator = f.written.evaluators.Get().(*formula.Evaluator)
		w.evaluator.Allow(callEffort, callEffort)
	}
	return w
}

func (f *Unary) end(w *workspace) {
	if f.written != nil {
		f.written.evaluators.Put(w.evaluator)
		w.effort = effort{undecided: w.undecided[:0]}
	}
	workspaces.Put(w)
}

// Round returns f(x) rounded in the given mode. Every NaN result has the bits 7fc00000.
func (f *Unary) Round(x float32, mode ranges.Mode) float32 {
	w := f.begin()
	defer f.end(w)
	f.fill(run{math.Float32bits(x), w.nearest[:], w.residual[:], w})
	y := result{w.nearest[0], w.residual[0]}.round(mode)
	if len(w.undecided) > 0 && math.Float32bits(w.undecided[0].high.round(mode)) != math.Float32bits(y) {
		return math.Float32frombits(number.QuietNaN)
	}
	return y
}

// Fill evaluates f at len(nearest) consecutive bit patterns from first, wrapping after ffffffff. It panics if residual
// is shorter than nearest. Runs of a few thousand are fastest.
//
// nearest receives the bits of each result rounded to nearest. residual receives (|true value| - |nearest|) / ULP, to
// within 2^-23, where a ULP is the float32 spacing in the true value's binade. Its sign is always right, so the result
// rounded toward zero has the bits nearest-1 where it is negative, and rounded away from zero nearest+1 where it is
// positive. It is 0 only for an exact result or NaN, and ±0.5 only for a tie; otherwise its magnitude is at least 2^-40.
// On overflow it is negative, and its size means nothing.
func (f *Unary) Fill(first uint32, nearest []uint32, residual []float32) {
	if len(residual) < len(nearest) {
		panic("oracle: residual is shorter than nearest")
	}
	w := f.begin()
	f.fill(run{first, nearest, residual[:len(nearest)], w})
	for _, u := range w.undecided {
		i := u.input - first
		if residual[i] = float32(nan); nearest[i] != u.high.nearest {
			nearest[i] = number.QuietNaN
		}
	}
	f.end(w)
}

// coefficients is [formula.Oracle.Polynomial].
func (f *Unary) coefficients(input uint32, k int) (_ []float64, bound float64) {
	if k < 1 || k > 23 {
		panic("oracle: a polynomial covers from 2^1 to 2^23 inputs")
	}
	first := input >> k << k
	if method, count := f.methodAt(first); method != nil || f.written == nil && count < 1<<k {
		return nil, inf
	}
	w := f.begin()
	defer f.end(w)
	c, bound := f.polynomial(first, 1<<k, w).Polynomial()
	if !(bound < inf) {
		return nil, inf
	}
	return c[:], bound
}

// Value returns f(x) with prec bits, off by less than one unit in the last of them. It returns nil where f(x) is NaN,
// and an infinity at a pole. Magnitudes beyond about 2^±65000 come back as an infinity or a zero. It panics if
// prec is over 16384.
func (f *Unary) Value(x float64, prec uint) *big.Float {
	if prec > mostBits {
		panic("oracle: the precision is over 16384 bits")
	}
	if prec = max(prec, 1); f.written != nil {
		return f.writtenValue(x, prec)
	}
	if y, ok := f.special(x); ok {
		if math.IsNaN(y) {
			return nil
		}
		return new(big.Float).SetPrec(prec).SetFloat64(y)
	}
	_, exponent := math.Frexp(x)
	for working := prec + 64 + uint(max(exponent, 0)); ; working *= 2 {
		if y, ok := f.formula(ball.Precise(x, working)).Float(prec + 2); ok {
			return new(big.Float).SetPrec(prec).Set(y)
		}
		if y, ok := f.outOfRange(x); ok && working > 2*prec+256 {
			return new(big.Float).SetPrec(prec).SetFloat64(y)
		}
		giveUpBeyond(working-prec, 8*prec)
	}
}

// outOfRange returns the infinity or zero to which f rounds at an argument large enough to defeat math/big.
func (f *Unary) outOfRange(x float64) (y float64, ok bool) {
	if math.Abs(x) < 128 {
		return 0, false
	}
	y = float64(f.Round(float32(x), ranges.Nearest))
	if math.IsNaN(y) {
		return 0, true // tgamma, at an x that is a pole only as a float32
	}
	return y, y == 0 || math.IsInf(y, 0)
}

func (f *Unary) special(x float64) (y float64, ok bool) {
	if math.IsNaN(x) {
		return x, true
	}
	return f.exact(x)
}

// point evaluates one input that no stretch answers.
func (f *Unary) point(x float64) result {
	if y, ok := f.special(x); ok {
		return exactResult(y)
	}
	return roundFormula(func(operand func(float64) ball.Real) ball.Real { return f.formula(operand(x)) })
}
