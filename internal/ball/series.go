package ball

import (
	"math"
	"math/big"
)

// The series in this file define the primitives. They run in math/big for a precise argument, and once for each node of a
// [table], mostly in double-double.

// sumSeries adds terms t(k+1) = t(k) × z × num/den, where num and den are ratio(k), until one is negligible and the
// step to it was at most 1/2 in magnitude. The caller vouches that what is left is then at most twice that term, as it
// is if later steps are at most 1/2 too.
func sumSeries(first, z Real, ratio func(k float64) (num, den float64)) Real {
	sum, term := first, first
	for k := 0.0; ; k++ {
		num, den := ratio(k)
		step := z.Times(num).Div(Exact(den))
		term = term.Mul(step)
		if !(term.rad <= math.MaxFloat64) || k > 1<<20 {
			return unknown()
		}
		if step.most() <= 0.5 && negligible(term, sum) {
			return sum.Widen(term.Scale(1))
		}
		sum = sum.Add(term)
	}
}

// negligible reports whether term is below the last bit of sum.
func negligible(term, sum Real) bool {
	if !term.isBig() || !sum.isBig() {
		return term.most() <= max(mul(sum.most(), 0x1p-106), 0x1p-590)
	}
	return new(big.Float).SetMantExp(term.ext.big.most(), int(sum.precision())).Cmp(sum.ext.big.most()) <= 0
}

func expm1Series(x Real) Real {
	return sumSeries(x, x, func(k float64) (num, den float64) { return 1, k + 2 })
}

// arcSeries sums x^(2k+1) × sign^k / (2k+1), for |x| up to 0.7: atanh for sign 1 and atan for -1.
func arcSeries(x Real, sign float64) Real {
	if !(x.most() <= 0.7) {
		return unknown()
	}
	return sumSeries(x, x.Mul(x).Times(sign), func(k float64) (num, den float64) { return 2*k + 1, 2*k + 3 })
}

func log1pSeries(x Real) Real { return arcSeries(x.Div(x.Plus(2)), 1).Scale(1) }

// atanSeries halves the angle three times first.
func atanSeries(x Real) Real {
	for range 3 {
		x = x.Div(x.Mul(x).Plus(1).Sqrt().Plus(1))
	}
	return arcSeries(x, -1).Scale(3)
}

func sinPiSeries(x Real) Real {
	x = x.Mul(Pi.Like(x))
	return sumSeries(x, x.Mul(x), func(k float64) (num, den float64) { return -1, (2*k + 2) * (2*k + 3) })
}

// scaledErfSeries is exp(x²) erf(x), whose terms all have one sign.
func scaledErfSeries(x Real) Real {
	sum := sumSeries(x, x.Mul(x), func(k float64) (num, den float64) { return 2, 2*k + 3 })
	return sum.Mul(twoOverRootPi.Like(x))
}

// asymptotic reports whether the terms of erfc's asymptotic series fall below the precision of x while each is still
// under half of the one before, by when they are down to about 2^(-1.2x²).
func asymptotic(x Real) bool { return mul(x.hi, x.hi) > float64(max(x.precision(), 106)+16) }

func erfSeries(x Real) Real {
	gauss := x.Mul(x).Neg().Exp()
	switch {
	case !asymptotic(x):
		return gauss.Mul(scaledErfSeries(x))
	case x.hi < 0:
		return gauss.Mul(erfcxSeries(x.Neg())).Plus(-1)
	default:
		return gauss.Mul(erfcxSeries(x)).Neg().Plus(1)
	}
}

// erfcxSeries is exp(x²) erfc(x), for x > 0.
func erfcxSeries(x Real) Real {
	if asymptotic(x) {
		// The series diverges, but its error is never more than the first term left out.
		inverse := Exact(1).Div(x)
		sum := sumSeries(inverse, inverse.Mul(inverse), func(k float64) (num, den float64) { return -2*k - 1, 2 })
		return sum.Mul(twoOverRootPi.Like(x)).Scale(-1)
	}
	// The difference cancels 1.45x² bits.
	x = x.Add(Precise(0, x.precision()+64*uint(mul(x.hi, x.hi)/40+1)))
	return x.Mul(x).Exp().Sub(scaledErfSeries(x))
}
