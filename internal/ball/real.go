// Package ball is arithmetic that carries its own error bound. A [Real] is a centre and a radius, and every operation
// returns a Real that holds the true result for all values that its operands hold. A formula is written once, and its
// argument decides what it computes:
//
//   - from [Exact], one value in double-double, good to about 2^-66;
//   - from [Arena.Line], a polynomial that follows the formula over a whole interval (a Taylor model);
//   - from [Precise], one value in math/big, at any precision.
//
// Where an operation cannot bound its result, as in dividing by a ball that holds zero, the radius is infinite or NaN,
// and stays so. Tests on a radius must therefore be written to fail on NaN.
//
// Every product is rounded by an explicit conversion or fused by math.FMA, and nothing inexact in package math is
// called but Sqrt, so results are the same bits on every architecture.
package ball

import "math"

// Real is a set of real numbers, or of real functions on [-1, 1], that holds the true one. The zero value is exactly 0.
type Real struct {
	hi, lo float64 // the centre, with |lo| at most half an ULP of hi
	rad    float64
	ext    *extension // nil for a plain double-double
}

// extension makes a Real a polynomial or, if big is set, replaces it.
type extension struct {
	terms terms
	swing float64 // at least the sum of |terms|
	arena *Arena
	big   *bigBall
}

const (
	// With u = 2^-53, Add errs by under 4u²(|x|+|y|) and Mul by under 9u²|xy|. This is 64u².
	pairError = 0x1p-100
	// A radius is a sum of a few dozen non-negative products, each rounded to nearest.
	radiusSlack = 1 + 0x1p-40
	// underflowError covers whatever an operation loses below the normal range.
	underflowError = 0x1p-600
)

// Exact returns v with radius zero. It takes on the kind and precision of whatever it is combined with.
func Exact(v float64) Real { return Real{hi: v} }

func unknown() Real { return Real{rad: math.Inf(1)} }

// mul is a product that no compiler may fuse with a sum.
func mul(a, b float64) float64 { return float64(a * b) }

func roundUp(rad float64) float64 { return mul(rad, radiusSlack) + underflowError }

func twoSum(a, b float64) (sum, err float64) {
	sum = a + b
	fromB := sum - a
	return sum, (a - (sum - fromB)) + (b - fromB)
}

func (x Real) isBig() bool { return x.ext != nil && x.ext.big != nil }

func (x Real) swing() float64 {
	if x.ext == nil {
		return 0
	}
	return x.ext.swing
}

// Mid returns the centre, roughly. It is for choosing between formulas that are each valid, and bounds nothing.
func (x Real) Mid() float64 { return x.hi }

// Pair returns a double-double hi+lo from which no value of x is further than rad.
func (x Real) Pair() (hi, lo, rad float64) {
	if x.isBig() {
		return x.ext.big.pair()
	}
	return x.hi, x.lo, mul(x.rad+x.swing(), radiusSlack)
}

// Magnitude returns bounds on |x|. The lower is not positive if x may be zero.
func (x Real) Magnitude() (least, most float64) {
	hi, _, rad := x.Pair()
	hi = math.Abs(hi)
	rad += mul(hi, 0x1p-51) // for lo, and for rounding the two sums
	return hi - rad, hi + rad
}

func (x Real) most() float64 {
	_, most := x.Magnitude()
	return most
}

// Exponent returns e such that the centre's magnitude is in about [2^(e-1), 2^e), or 0 if the centre is zero.
func (x Real) Exponent() int {
	if x.isBig() {
		return x.ext.big.mid.MantExp(nil)
	}
	_, e := math.Frexp(x.hi)
	return e
}

// Widen returns x plus an unknown error that is no larger in magnitude than by.
func (x Real) Widen(by Real) Real {
	if x.isBig() || by.isBig() {
		return viaBig(x, by, (*bigBall).widen)
	}
	x.rad = roundUp(x.rad + by.most())
	return x
}

// Neg returns -x.
func (x Real) Neg() Real {
	if x.isBig() {
		return x.ext.big.neg().real()
	}
	return Real{-x.hi, -x.lo, x.rad, x.ext.times(-1)}
}

// Abs returns |x|, which is unknown if x may be zero.
func (x Real) Abs() Real {
	switch {
	case !x.nonzero():
		return unknown()
	case math.Signbit(x.hi):
		return x.Neg()
	default:
		return x
	}
}

func (x Real) nonzero() bool {
	if x.isBig() {
		return x.ext.big.least().Sign() > 0
	}
	least, _ := x.Magnitude()
	return least > 0
}

// Scale returns x × 2^n.
func (x Real) Scale(n int) Real {
	if x.isBig() {
		return x.ext.big.scale(n).real()
	}
	if n < -1022 || n > 1023 {
		return unknown()
	}
	factor := math.Float64frombits(uint64(n+1023) << 52)
	hi := mul(x.hi, factor)
	if math.IsInf(hi, 0) {
		return unknown()
	}
	return Real{hi, mul(x.lo, factor), roundUp(mul(x.rad, factor)), x.ext.times(factor)}
}

// Add returns x + y.
func (x Real) Add(y Real) Real {
	ext, rad := x.ext, x.rad+y.rad
	switch {
	case x.isBig() || y.isBig():
		return viaBig(x, y, (*bigBall).add)
	case ext == nil:
		ext = y.ext
	case y.ext != nil:
		ext = x.ext.plus(y.ext)
		rad += mul(ext.swing, 0x1p-53)
	}
	sum, err := twoSum(x.hi, y.hi)
	hi, lo := twoSum(sum, err+(x.lo+y.lo))
	return Real{hi, lo, roundUp(rad + mul(pairError, math.Abs(x.hi)+math.Abs(y.hi))), ext}
}

// Sub returns x - y.
func (x Real) Sub(y Real) Real { return x.Add(y.Neg()) }

// Plus returns x + c.
func (x Real) Plus(c float64) Real { return x.Add(Exact(c)) }

// Times returns x × c.
func (x Real) Times(c float64) Real { return x.Mul(Exact(c)) }

// Mul returns x × y.
func (x Real) Mul(y Real) Real {
	var ext *extension
	var rad float64
	sizeX, sizeY := math.Abs(x.hi), math.Abs(y.hi)
	if x.ext != nil || y.ext != nil {
		if x.isBig() || y.isBig() {
			return viaBig(x, y, (*bigBall).mul)
		}
		ext, rad = productTerms(x, y)
		sizeX += x.swing()
		sizeY += y.swing()
	}
	product := mul(x.hi, y.hi)
	err := math.FMA(x.hi, y.hi, -product) + (mul(x.hi, y.lo) + mul(x.lo, y.hi))
	hi := product + err
	rad += mul(sizeX, y.rad) + mul(sizeY+y.rad, x.rad) + mul(pairError, math.Abs(product))
	return Real{hi, err - (hi - product), roundUp(rad), ext}
}

// Div returns x / y. It guesses a quotient q and then measures it: x/y - q = (x - qy)/y.
func (x Real) Div(y Real) Real {
	if x.isBig() || y.isBig() {
		return viaBig(x, y, (*bigBall).div)
	}
	least, _ := y.Magnitude()
	if !(least > 0) {
		return unknown()
	}
	first := x.hi / y.hi
	rest := math.FMA(-first, y.hi, x.hi) + (x.lo - mul(first, y.lo))
	var q Real
	q.hi, q.lo = twoSum(first, rest/y.hi)
	q.ext = quotientTerms(x, y, q.hi)
	q.rad = roundUp(x.Sub(q.Mul(y)).most() / least)
	return q
}

// Sqrt returns the square root of x, whose true value must not be negative. It guesses a positive root s and then
// measures it: √x - s = (x - s²)/(√x + s).
func (x Real) Sqrt() Real {
	if x.isBig() {
		return x.ext.big.sqrt().real()
	}
	if !(x.hi > 0) {
		return Real{rad: roundUp(math.Sqrt(x.most()))}
	}
	first := math.Sqrt(x.hi)
	var s Real
	s.hi, s.lo = twoSum(first, (math.FMA(-first, first, x.hi)+x.lo)/(first+first))
	s.ext = rootTerms(x, s.hi)
	least, _ := s.Magnitude()
	if !(least > 0) {
		return unknown()
	}
	s.rad = roundUp(x.Sub(s.Mul(s)).most() / least)
	return s
}
