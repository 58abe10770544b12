package oracle

import (
	"math"

	"everyfloat.example/everyfloat/internal/ball"
)

// Erf is the error function.
var Erf = newUnary(Unary{
	formula:   odd(ball.Real.Erf),
	exact:     tendsToOne,
	stretches: []stretch{{either, 5.5625, onward, signed(1, justBelow)}}, // erfc(5.5625) < 2^-47
})

// Erfc is 1 - erf(x).
var Erfc = newUnary(Unary{
	formula: ball.Real.Erfc,
	exact: func(x float64) (float64, bool) {
		return 1 - max(-1, min(x, 1)), x == 0 || math.IsInf(x, 0)
	},
	stretches: []stretch{
		{positive, 0, 0x1p-48, constant(1, justBelow)}, // 1 - 2x/√π + ...
		{negative, 0, 0x1p-48, constant(1, justAbove)},
		{positive, 10.8125, onward, underflow},
		{negative, 5.5, onward, constant(2, justBelow)}, // erfc(5.5) < 2^-46
	},
})
