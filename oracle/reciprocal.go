package oracle

import (
	"math"

	"everyfloat.example/everyfloat/internal/ball"
)

// Recip is 1/x. It has a finite binary expansion only at powers of 2.
var Recip = newUnary(Unary{
	formula: func(x ball.Real) ball.Real { return ball.Exact(1).Div(x) },
	exact: func(x float64) (float64, bool) {
		fraction, _ := math.Frexp(x)
		return 1 / x, x == 0 || math.IsInf(x, 0) || math.Abs(fraction) == 0.5
	},
	stretches: []stretch{{either, 0, 0x1p-128, signed(inf, justBelow)}},
})
