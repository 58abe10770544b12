package ball

import (
	"math"
	"math/big"
)

// bigBall is a ball in math/big. Its numbers are finite and never change; nil is the unknown ball.
type bigBall struct{ mid, rad *big.Float }

const radiusBits = 32

// above and below return a zero whose next operation gives an upper or a lower bound.
func above() *big.Float { return new(big.Float).SetPrec(radiusBits).SetMode(big.ToPositiveInf) }
func below() *big.Float { return new(big.Float).SetPrec(radiusBits).SetMode(big.ToNegativeInf) }

func abs(x *big.Float) *big.Float { return new(big.Float).Abs(x) }

func powerOfTwo(n int) *big.Float { return new(big.Float).SetMantExp(big.NewFloat(1), n) }

// Precise returns v with radius zero, such that whatever is computed from it has prec bits. Infinite v is good only for
// asking Mid and for the precision of constants.
func Precise(v float64, prec uint) Real {
	x := (&bigBall{new(big.Float).SetPrec(max(prec, 64)), above()}).real()
	if !math.IsInf(v, 0) {
		x.ext.big.mid.SetFloat64(v)
	}
	x.hi = v
	return x
}

// Rational returns m and twos such that r is m × 2^twos, with m from 1/2 to 1 in magnitude unless r is zero. m has prec
// bits, or is a double-double if prec is 0.
func Rational(r *big.Rat, prec uint) (m Real, twos int) {
	mid := new(big.Float).SetPrec(max(prec, tableBits)).SetRat(r)
	b := rounded(mid, above())
	twos = mid.MantExp(nil)
	if m = b.scale(-twos).real(); prec == 0 {
		m = m.toPair()
	}
	return m, twos
}

// Centre returns the centre of a ball computed from [Precise], and nil for any other.
func (x Real) Centre() *big.Float {
	if !x.isBig() {
		return nil
	}
	return x.ext.big.mid
}

// Float returns the centre of a ball computed from [Precise], if the radius is at most 2^-bits of it.
func (x Real) Float(bits uint) (centre *big.Float, ok bool) {
	if !x.isBig() {
		return nil, false
	}
	b := x.ext.big
	return b.mid, new(big.Float).SetMantExp(b.rad, int(bits)).Cmp(abs(b.mid)) <= 0
}

// precision is the number of bits of a math/big ball, and 0 for the other kinds.
func (x Real) precision() uint {
	if !x.isBig() {
		return 0
	}
	return x.ext.big.mid.Prec()
}

// toPair narrows a math/big ball to a double-double.
func (x Real) toPair() Real {
	hi, lo, rad := x.Pair()
	return Real{hi: hi, lo: lo, rad: rad}
}

func (x Real) toBig() *bigBall {
	if x.isBig() {
		return x.ext.big
	}
	hi, lo, rad := x.Pair()
	if !(math.Abs(hi)+math.Abs(lo)+rad <= math.MaxFloat64) {
		return nil
	}
	return &bigBall{big.NewFloat(hi), above().Add(big.NewFloat(rad), big.NewFloat(math.Abs(lo)))}
}

func viaBig(x, y Real, op func(a, b *bigBall) *bigBall) Real {
	a, b := x.toBig(), y.toBig()
	if a == nil || b == nil {
		return unknown()
	}
	return op(a, b).real()
}

func (a *bigBall) real() Real {
	if a == nil {
		return unknown()
	}
	hi, _ := a.mid.Float64()
	return Real{hi: hi, ext: &extension{big: a}}
}

func (a *bigBall) pair() (hi, lo, rad float64) {
	hi, _ = a.mid.Float64()
	if math.IsInf(hi, 0) {
		return 0, 0, math.Inf(1)
	}
	lo, _ = new(big.Float).Sub(a.mid, big.NewFloat(hi)).Float64()
	rad, _ = a.rad.Float64()
	return hi, lo, mul(rad+mul(math.Abs(lo), 0x1p-52), radiusSlack) + 0x1p-1000
}

// rounded completes a ball whose centre has just been computed, adding that operation's rounding error to rad.
func rounded(mid, rad *big.Float) *bigBall {
	if mid.Acc() != big.Exact {
		rad = above().Add(rad, powerOfTwo(mid.MantExp(nil)-int(mid.Prec())))
	}
	return &bigBall{mid, rad}
}

func (a *bigBall) most() *big.Float  { return above().Add(abs(a.mid), a.rad) }
func (a *bigBall) least() *big.Float { return below().Sub(abs(a.mid), a.rad) }

func (a *bigBall) neg() *bigBall { return &bigBall{new(big.Float).Neg(a.mid), a.rad} }

func (a *bigBall) scale(n int) *bigBall {
	return &bigBall{new(big.Float).SetMantExp(a.mid, n), new(big.Float).SetMantExp(a.rad, n)}
}

func (a *bigBall) widen(b *bigBall) *bigBall {
	mid := new(big.Float).SetPrec(max(a.mid.Prec(), b.mid.Prec())).Set(a.mid)
	return &bigBall{mid, above().Add(a.rad, b.most())}
}

func (a *bigBall) add(b *bigBall) *bigBall {
	return rounded(new(big.Float).Add(a.mid, b.mid), above().Add(a.rad, b.rad))
}

func (a *bigBall) mul(b *bigBall) *bigBall {
	rad := above().Mul(a.most(), b.rad)
	rad.Add(rad, above().Mul(b.most(), a.rad))
	return rounded(new(big.Float).Mul(a.mid, b.mid), rad)
}

// div uses (a+α)/(b+β) - a/b = (α - βa/b)/(b+β).
func (a *bigBall) div(b *bigBall) *bigBall {
	least := b.least()
	if least.Sign() <= 0 {
		return nil
	}
	rad := above().Quo(a.most(), least)
	rad.Mul(rad, b.rad).Add(rad, a.rad).Quo(rad, least)
	return rounded(new(big.Float).Quo(a.mid, b.mid), rad)
}

// sqrt measures its root as [Real.Sqrt] does, since math/big does not say how it rounds one.
func (a *bigBall) sqrt() *bigBall {
	if a.mid.Sign() <= 0 {
		root := above().Sqrt(a.most())
		return &bigBall{new(big.Float).SetPrec(a.mid.Prec()), root.Add(root, root)}
	}
	s := &bigBall{new(big.Float).Sqrt(a.mid), above()}
	return &bigBall{s.mid, above().Quo(a.add(s.mul(s).neg()).most(), s.mid)}
}
