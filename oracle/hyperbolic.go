package oracle

import (
	"math"

	"everyfloat.example/everyfloat/internal/ball"
)

// Sinh is the hyperbolic sine.
var Sinh = newUnary(Unary{
	formula: odd(func(x ball.Real) ball.Real {
		t := x.Expm1()
		return t.Add(t.Div(t.Plus(1))).Scale(-1)
	}),
	exact: keepsZeroAndInfinity,
	stretches: []stretch{
		{either, 0, 0x1p-23, identity(justAbove)}, // x (1 + x²/6 + ...)
		{either, 90, onward, signed(inf, justBelow)},
	},
})

// Cosh is the hyperbolic cosine.
var Cosh = newUnary(Unary{
	formula: func(x ball.Real) ball.Real {
		t := x.Exp()
		return t.Add(ball.Exact(1).Div(t)).Scale(-1)
	},
	exact: func(x float64) (float64, bool) { return 1 + math.Abs(x), x == 0 || math.IsInf(x, 0) },
	stretches: []stretch{
		{either, 0, 0x1p-24, constant(1, justAbove)}, // 1 + x²/2 + ...
		{either, 90, onward, overflow},
	},
})

// Tanh is the hyperbolic tangent.
var Tanh = newUnary(Unary{
	formula: odd(func(x ball.Real) ball.Real {
		t := x.Times(-2).Expm1()
		return t.Div(t.Plus(2)).Neg()
	}),
	exact: tendsToOne,
	stretches: []stretch{
		{either, 0, 0x1p-23, identity(justBelow)},  // x (1 - x²/3 + ...)
		{either, 17, onward, signed(1, justBelow)}, // 1 - 2exp(-2x) + ...
	},
})

// Asinh is the inverse hyperbolic sine.
var Asinh = newUnary(Unary{
	formula: odd(func(x ball.Real) ball.Real {
		square := x.Mul(x)
		root := square.Plus(1).Sqrt()
		if x.Mid() > 1 {
			return x.Add(root).Log()
		}
		return x.Add(square.Div(root.Plus(1))).Log1p()
	}),
	exact:     keepsZeroAndInfinity,
	stretches: []stretch{{either, 0, 0x1p-23, identity(justBelow)}}, // x (1 - x²/6 + ...)
})

// Acosh is the inverse hyperbolic cosine.
var Acosh = newUnary(Unary{
	formula: func(x ball.Real) ball.Real { return x.Add(x.Mul(x).Plus(-1).Sqrt()).Log() },
	exact: func(x float64) (float64, bool) {
		if x < 1 {
			return nan, true
		}
		return x - 1, x == 1 || x == inf
	},
	stretches: []stretch{belowZero, {positive, 0, 1, undefined}},
})

// Atanh is the inverse hyperbolic tangent.
var Atanh = newUnary(Unary{
	formula: odd(func(x ball.Real) ball.Real { return x.Scale(1).Div(x.Neg().Plus(1)).Log1p().Scale(-1) }),
	exact: func(x float64) (float64, bool) {
		if math.Abs(x) == 1 {
			return math.Copysign(inf, x), true
		}
		return withinOne(x, x, x == 0)
	},
	stretches: []stretch{
		{either, 0, 0x1p-23, identity(justAbove)}, // x (1 + x²/3 + ...)
		beyondOne,
	},
})

// odd uses a formula for an odd function where it does not cancel, on the positive side.
func odd(formula func(ball.Real) ball.Real) func(ball.Real) ball.Real {
	return func(x ball.Real) ball.Real {
		if x.Mid() < 0 {
			return formula(x.Neg()).Neg()
		}
		return formula(x)
	}
}

func keepsZeroAndInfinity(x float64) (float64, bool) { return x, x == 0 || math.IsInf(x, 0) }

// tendsToOne is for a function that keeps ±0 and takes ±Inf to ±1.
func tendsToOne(x float64) (float64, bool) {
	if math.IsInf(x, 0) {
		return math.Copysign(1, x), true
	}
	return keepsZero(x)
}
