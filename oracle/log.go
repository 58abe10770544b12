package oracle

import (
	"math"

	"everyfloat.example/everyfloat/internal/ball"
)

// A logarithm of a rational number is rational only at an integer power of the base.

// Log is the natural logarithm.
var Log = newUnary(Unary{formula: ball.Real.Log, exact: exactLog(logOfOne), stretches: logStretches})

// Log2 is the logarithm to base 2.
var Log2 = newUnary(Unary{formula: inBase(ball.Ln2, ball.Real.Log), exact: exactLog(logOfTwos), stretches: logStretches})

// Log10 is the logarithm to base 10.
var Log10 = newUnary(Unary{formula: inBase(ball.Ln10, ball.Real.Log), exact: exactLog(logOfTens), stretches: logStretches})

// Log1p is log(1 + x).
var Log1p = newUnary(Unary{
	formula: ball.Real.Log1p,
	exact:   exactLog1p(logOfOne),
	stretches: []stretch{
		{positive, 0, 0x1p-47, identity(justBelow)}, // x (1 - x/2 + ...)
		{negative, 0, 0x1p-47, identity(justAbove)},
		belowMinusOne,
	},
})

// Log2p1 is log2(1 + x).
var Log2p1 = newUnary(Unary{
	formula:   inBase(ball.Ln2, ball.Real.Log1p),
	exact:     exactLog1p(logOfTwos),
	stretches: []stretch{belowMinusOne},
})

// Log10p1 is log10(1 + x).
var Log10p1 = newUnary(Unary{
	formula:   inBase(ball.Ln10, ball.Real.Log1p),
	exact:     exactLog1p(logOfTens),
	stretches: []stretch{belowMinusOne},
})

var (
	belowZero     = stretch{negative, 0, onward, undefined}
	belowMinusOne = stretch{negative, pastOne, onward, undefined}
	logStretches  = []stretch{belowZero}
)

func inBase(logOfBase *ball.Constant, log func(ball.Real) ball.Real) func(ball.Real) ball.Real {
	return func(x ball.Real) ball.Real { return log(x).Div(logOfBase.Like(x)) }
}

// exactLog adds the special values to a logarithm's exact cases at finite positive x.
func exactLog(finite exactCases) exactCases {
	return func(x float64) (float64, bool) {
		switch {
		case x < 0:
			return nan, true
		case x == 0:
			return -inf, true
		case x == inf:
			return inf, true
		default:
			return finite(x)
		}
	}
}

func exactLog1p(finite exactCases) exactCases {
	log := exactLog(finite)
	return func(x float64) (float64, bool) {
		if x == 0 {
			return x, true
		}
		sum := 1 + x
		if x > -1 && x < inf && (sum-1 != x || sum-x != 1) {
			return 0, false // the sum was rounded
		}
		return log(sum)
	}
}

func logOfOne(x float64) (float64, bool) { return 0, x == 1 }

func logOfTwos(x float64) (float64, bool) {
	fraction, exponent := math.Frexp(x)
	return float64(exponent - 1), fraction == 0.5
}

func logOfTens(x float64) (float64, bool) {
	for n := 0; n <= lastPowerOfTen && math.Pow10(n) <= x; n++ {
		if math.Pow10(n) == x {
			return float64(n), true
		}
	}
	return 0, false
}
