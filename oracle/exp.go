package oracle

import (
	"math"

	"everyfloat.example/everyfloat/internal/ball"
)

// By Lindemann's theorem e^x is irrational for every rational x but 0. 2^x and 10^x are rational only at integers.

// Exp is e^x.
var Exp = newUnary(Unary{
	formula:   ball.Real.Exp,
	exact:     exactPower(func(x float64) (float64, bool) { return 1, x == 0 }),
	stretches: powerStretches(0x1p-48, 89, 120),
})

// Exp2 is 2^x.
var Exp2 = newUnary(Unary{
	formula:   func(x ball.Real) ball.Real { return x.Mul(ball.Ln2.Like(x)).Exp() },
	exact:     exactPower(func(x float64) (float64, bool) { return twoTo(x, 1000) }),
	stretches: powerStretches(0x1p-48, 128, 173),
})

// Exp10 is 10^x.
var Exp10 = newUnary(Unary{
	formula:   func(x ball.Real) ball.Real { return x.Mul(ball.Ln10.Like(x)).Exp() },
	exact:     exactPower(tenTo),
	stretches: powerStretches(0x1p-49, 39, 52),
})

// Expm1 is e^x - 1.
var Expm1 = newUnary(Unary{
	formula: ball.Real.Expm1,
	exact:   exactPowerLessOne(func(float64) (float64, bool) { return 0, false }),
	stretches: append(powerLessOneStretches(89, 33),
		stretch{positive, 0, 0x1p-47, identity(justAbove)}, // x (1 + x/2 + ...)
		stretch{negative, 0, 0x1p-47, identity(justBelow)},
	),
})

// Exp2m1 is 2^x - 1.
var Exp2m1 = newUnary(Unary{
	formula:   func(x ball.Real) ball.Real { return x.Mul(ball.Ln2.Like(x)).Expm1() },
	exact:     exactPowerLessOne(func(x float64) (float64, bool) { return twoTo(x, 53) }),
	stretches: powerLessOneStretches(129, 48),
})

// Exp10m1 is 10^x - 1.
var Exp10m1 = newUnary(Unary{
	formula:   func(x ball.Real) ball.Real { return x.Mul(ball.Ln10.Like(x)).Expm1() },
	exact:     exactPowerLessOne(tenTo),
	stretches: powerLessOneStretches(39, 14.5),
})

// powerStretches is for a power that hugs 1 below tiny, overflows from huge, and is under 2^-172 from -vanishing down.
func powerStretches(tiny, huge, vanishing float32) []stretch {
	return []stretch{
		{positive, 0, tiny, constant(1, justAbove)},
		{negative, 0, tiny, constant(1, justBelow)},
		{positive, huge, onward, overflow},
		{negative, vanishing, onward, underflow},
	}
}

// powerLessOneStretches is for a power that overflows from huge, and is under 2^-47 from -vanishing down.
func powerLessOneStretches(huge, vanishing float32) []stretch {
	return []stretch{
		{positive, huge, onward, overflow},
		{negative, vanishing, onward, constant(-1, justBelow)},
	}
}

type exactCases = func(x float64) (y float64, ok bool)

// exactPower adds the infinities to a power's finite exact cases.
func exactPower(finite exactCases) exactCases {
	return func(x float64) (float64, bool) {
		if math.IsInf(x, 0) {
			return max(x, 0), true
		}
		return finite(x)
	}
}

// exactPowerLessOne needs finite cases from which 1 can be taken exactly.
func exactPowerLessOne(finite exactCases) exactCases {
	power := exactPower(finite)
	return func(x float64) (float64, bool) {
		if x == 0 {
			return x, true
		}
		y, ok := power(x)
		return y - 1, ok
	}
}

// twoTo returns 2^x for an integer x no larger than limit in magnitude.
func twoTo(x, limit float64) (float64, bool) {
	if !isInteger(x) || math.Abs(x) > limit {
		return 0, false
	}
	return math.Ldexp(1, int(x)), true
}

// lastPowerOfTen is the last n for which 10^n - 1 is a float64. From n = 11, 10^n has too many bits to be a boundary.
const lastPowerOfTen = 15

func tenTo(x float64) (float64, bool) {
	if !isInteger(x) || x < 0 || x > lastPowerOfTen {
		return 0, false
	}
	return math.Pow10(int(x)), true
}
