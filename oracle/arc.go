package oracle

import (
	"math"

	"everyfloat.example/everyfloat/internal/ball"
)

// Asin is the arcsine.
var Asin = newUnary(Unary{
	formula: asin,
	exact:   func(x float64) (float64, bool) { return withinOne(x, x, x == 0) },
	stretches: []stretch{
		{either, 0, 0x1p-23, identity(justAbove)}, // x (1 + x²/6 + ...)
		beyondOne,
	},
})

// Acos is the arccosine.
var Acos = newUnary(Unary{
	formula:   acos,
	exact:     func(x float64) (float64, bool) { return withinOne(x, 0, x == 1) },
	stretches: []stretch{beyondOne},
})

// Atan is the arctangent.
var Atan = newUnary(Unary{
	formula:   atan,
	exact:     keepsZero,
	stretches: []stretch{{either, 0, 0x1p-23, identity(justBelow)}}, // x (1 - x²/3 + ...)
})

// Asinpi is asin(x)/π. By Niven's theorem it is rational only at 0, ±1/2 and ±1, and at ±1/2 it is ±1/6.
var Asinpi = newUnary(Unary{
	formula:   inHalfTurns(asin),
	exact:     func(x float64) (float64, bool) { return withinOne(x, x/2, isInteger(x)) },
	stretches: []stretch{beyondOne},
})

// Acospi is acos(x)/π.
var Acospi = newUnary(Unary{
	formula: inHalfTurns(acos),
	exact:   func(x float64) (float64, bool) { return withinOne(x, (1-x)/2, isInteger(x)) },
	stretches: []stretch{
		{positive, 0, 0x1p-48, constant(0.5, justBelow)}, // 1/2 - x/π - ...
		{negative, 0, 0x1p-48, constant(0.5, justAbove)},
		beyondOne,
	},
})

// Atanpi is atan(x)/π. By Niven's theorem it is rational only at 0, ±1 and the infinities.
var Atanpi = newUnary(Unary{
	formula: inHalfTurns(atan),
	exact: func(x float64) (float64, bool) {
		if math.IsInf(x, 0) {
			return math.Copysign(0.5, x), true
		}
		return x / 4, x == 0 || math.Abs(x) == 1
	},
	stretches: []stretch{{either, 0x1p48, onward, signed(0.5, justBelow)}}, // 1/2 - 1/πx + ...
})

var beyondOne = stretch{either, pastOne, onward, undefined}

// withinOne is the exact result of a function on [-1, 1]: NaN outside, and otherwise y if ok.
func withinOne(x, y float64, ok bool) (float64, bool) {
	if math.Abs(x) > 1 {
		return nan, true
	}
	return y, ok
}

// keepsZero is for a function whose only exact results are f(±0) = ±0.
func keepsZero(x float64) (float64, bool) { return x, x == 0 }

// isInteger is true of the infinities too.
func isInteger(x float64) bool { return x == math.Floor(x) }

// asin uses the tangent of half the angle, which is finite at ±1.
func asin(x ball.Real) ball.Real {
	cosine := ball.Exact(1).Sub(x.Mul(x)).Sqrt()
	return x.Div(cosine.Plus(1)).Atan().Scale(1)
}

func acos(x ball.Real) ball.Real { return ball.Pi.Like(x).Scale(-1).Sub(asin(x)) }

func atan(x ball.Real) ball.Real {
	if math.IsInf(x.Mid(), 0) {
		return ball.Pi.Like(x).Times(math.Copysign(0.5, x.Mid()))
	}
	return x.Atan()
}

func inHalfTurns(angle func(ball.Real) ball.Real) func(ball.Real) ball.Real {
	return func(x ball.Real) ball.Real { return angle(x).Mul(ball.InvPi.Like(x)) }
}
