package oracle

import (
	"math"

	"everyfloat.example/everyfloat/internal/ball"
)

// Sqrt is the square root.
var Sqrt = newUnary(Unary{
	formula: ball.Real.Sqrt,
	exact: func(x float64) (float64, bool) {
		root := math.Sqrt(x)
		// The last test can underflow to 0 below 2^-900.
		return root, x <= 0 || x == inf || x > 0x1p-900 && math.FMA(root, root, -x) == 0
	},
	stretches: []stretch{belowZero},
})

// Rsqrt is 1/√x. As IEEE 754 says, it is -Inf at -0. It has a finite binary expansion only at powers of 4.
var Rsqrt = newUnary(Unary{
	formula: func(x ball.Real) ball.Real { return ball.Exact(1).Div(x.Sqrt()) },
	exact: func(x float64) (float64, bool) {
		fraction, exponent := math.Frexp(x)
		return 1 / math.Sqrt(x), x <= 0 || x == inf || fraction == 0.5 && exponent%2 != 0
	},
	stretches: []stretch{belowZero},
})

// Cbrt is the cube root.
var Cbrt = newUnary(Unary{
	formula: odd(func(x ball.Real) ball.Real { return x.Log().Div(ball.Exact(3)).Exp() }),
	exact: func(x float64) (float64, bool) {
		// An exact root of a float32 has at most 8 bits, so it does not depend on the last bits of math.Cbrt.
		root := float64(float32(math.Cbrt(x)))
		return root, x == 0 || math.IsInf(x, 0) || math.FMA(root*root, root, -x) == 0
	},
})
