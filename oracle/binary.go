package oracle

import (
	"math"
	"math/big"
	"slices"

	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// Binary is a correctly rounded function of two float32 arguments.
type Binary struct {
	onLists
	op operation
}

// Round returns f(a, b) rounded in the given mode. Every NaN result has the bits 7fc00000.
func (f *Binary) Round(a, b float32, mode ranges.Mode) float32 {
	return f.op.round(float64(a), float64(b), 0, mode)
}

// Nearest returns f(a, b) rounded to nearest, and the residual that [Unary.Fill] describes. The other modes follow from
// these, with one exception: a sum that is exactly +0 is -0 when rounding down, unless both its terms are +0.
func (f *Binary) Nearest(a, b float32) (nearest uint32, residual float32) {
	r := roundProxy(f.op.proxy(float64(a), float64(b), 0))
	return r.nearest, r.residual
}

// Fill is [Binary.Nearest] at len(nearest) inputs, while args[varied] counts up through the bit patterns from its own.
func (f *Binary) Fill(args [2]float32, varied int, nearest []uint32, residual []float32) {
	f.op.fill(args[:], varied, nearest, residual)
}

// Value returns f(a, b) with prec bits, as [Unary.Value] does.
func (f *Binary) Value(a, b float32, prec uint) *big.Float {
	return f.op.value(prec, float64(a), float64(b))
}

// Ternary is a correctly rounded function of three float32 arguments. Its methods are those of [Binary].
type Ternary struct {
	onLists
	op operation
}

// Round returns f(a, b, c) rounded in the given mode.
func (f *Ternary) Round(a, b, c float32, mode ranges.Mode) float32 {
	return f.op.round(float64(a), float64(b), float64(c), mode)
}

// Nearest returns f(a, b, c) rounded to nearest, and its residual.
func (f *Ternary) Nearest(a, b, c float32) (nearest uint32, residual float32) {
	r := roundProxy(f.op.proxy(float64(a), float64(b), float64(c)))
	return r.nearest, r.residual
}

// Fill is [Ternary.Nearest] at len(nearest) inputs, while args[varied] counts up through the bit patterns from its own.
func (f *Ternary) Fill(args [3]float32, varied int, nearest []uint32, residual []float32) {
	f.op.fill(args[:], varied, nearest, residual)
}

// Value returns f(a, b, c) with prec bits.
func (f *Ternary) Value(a, b, c float32, prec uint) *big.Float {
	return f.op.value(prec, float64(a), float64(b), float64(c))
}

// operation is a function of up to three float32 values. An unused argument is 0.
type operation struct {
	// proxy returns a float64 that rounds to float32 as the true value does in every mode, and that is a float32 or a
	// midpoint only if it is the true value. Between 2^-173 and 2^128 it is within 32 float64 ULPs of that value.
	proxy func(a, b, c float64) float64
	// proxies, if set, is proxy for many inputs, and quicker.
	proxies func(*columns)
	// formula is the function of finite arguments that are not zero. It is nil if proxy is always the true value.
	formula ofOperands
	// shape says what holds while one argument runs through a binade from first to last.
	shape func(first, last operands, varied int) shape
	// terms is set for a sum, and returns what is added.
	terms func(a, b, c float64) (p, q float64)
	// angle says that the results for zeros and infinities are multiples of π/4. Otherwise they are exact.
	angle bool
}

type (
	operands   = [3]float64
	ofOperands = func(a, b, c ball.Real) ball.Real
)

func (op *operation) round(a, b, c float64, mode ranges.Mode) float32 {
	r := roundProxy(op.proxy(a, b, c))
	if r == (result{}) && mode == ranges.Down && op.terms != nil {
		if p, q := op.terms(a, b, c); math.Signbit(p) || math.Signbit(q) {
			r.nearest = number.SignBit
		}
	}
	return r.round(mode)
}

// roundProxy is [exactResult], and quicker.
func roundProxy(y float64) (r result) {
	r.nearest, r.residual = kernel.RoundProxy(y)
	return r
}

// separate returns a proxy for f(a, b), which is near boundary but is known not to equal it.
func separate(f ofOperands, a, b, boundary float64) float64 {
	offset, _, rad := f(ball.Exact(a), ball.Exact(b), ball.Real{}).Plus(-boundary).Pair()
	for prec := uint(128); !(math.Abs(offset) > rad+rad); prec *= 2 {
		giveUpBeyond(prec, 0)
		offset, _, rad = f(ball.Precise(a, prec), ball.Precise(b, prec), ball.Real{}).Plus(-boundary).Pair()
	}
	return kernel.Beside(boundary, offset)
}

func (op *operation) value(prec uint, args ...float64) *big.Float {
	if prec > mostBits {
		panic("oracle: the precision is over 16384 bits")
	}
	var x operands
	copy(x[:], args)
	prec = max(prec, 1)
	y, f := op.proxy(x[0], x[1], x[2]), op.formula
	special := slices.ContainsFunc(args, func(arg float64) bool { return !kernel.Ordinary(arg) })
	switch {
	case math.IsNaN(y):
		return nil
	case f == nil || !kernel.Ordinary(y) || special && !op.angle:
		return new(big.Float).SetPrec(prec).SetFloat64(y)
	case special:
		f = func(a, _, _ ball.Real) ball.Real { return ball.Pi.Like(a).Times(math.Round(y/(math.Pi/4)) / 4) }
	}
	for working := prec + 96; ; working *= 2 {
		if v, ok := f(ball.Precise(x[0], working), ball.Precise(x[1], working), ball.Precise(x[2], working)).Float(prec + 2); ok {
			return new(big.Float).SetPrec(prec).Set(v)
		}
		if size := math.Abs(y); (size == kernel.HugePower || size == kernel.VanishingPower) && working > 2*prec+512 {
			return new(big.Float).SetPrec(prec).SetFloat64(float64(math.Float32frombits(exactResult(y).nearest)))
		}
		giveUpBeyond(working-prec, 8*prec)
	}
}
