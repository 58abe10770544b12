package oracle

import (
	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/kernel"
)

// Add is x + y.
var Add = newBinary(operation{
	proxy:   func(x, y, _ float64) float64 { return kernel.SumToOdd(x, y) },
	proxies: adding(1),
	formula: func(x, y, _ ball.Real) ball.Real { return x.Add(y) },
	shape:   everywhere(monotonic | straight),
	terms:   func(x, y, _ float64) (p, q float64) { return x, y },
})

// Sub is x - y.
var Sub = newBinary(operation{
	proxy:   func(x, y, _ float64) float64 { return kernel.SumToOdd(x, -y) },
	proxies: adding(-1),
	formula: func(x, y, _ ball.Real) ball.Real { return x.Sub(y) },
	shape:   everywhere(monotonic | straight),
	terms:   func(x, y, _ float64) (p, q float64) { return x, -y },
})

// Fdim is x - y where that is positive, and otherwise +0 or NaN.
var Fdim = newBinary(operation{
	proxy: func(x, y, _ float64) float64 {
		if x <= y {
			return 0
		}
		return kernel.SumToOdd(x, -y)
	},
	formula: Sub.op.formula,
	shape: func(first, last operands, _ int) shape {
		if first[0] > first[1] && last[0] > last[1] {
			return monotonic | straight
		}
		return monotonic
	},
})

// Mul is x × y. The product has 48 bits, so float64 holds it.
var Mul = newBinary(operation{
	proxy:   func(x, y, _ float64) float64 { return x * y },
	proxies: applying(kernel.OpMul),
	formula: func(x, y, _ ball.Real) ball.Real { return x.Mul(y) },
	shape:   everywhere(monotonic | straight | smooth),
})

// Div is x / y. For a boundary q, x - qy is zero or more than 2^-49 of qy, so rounding to float64 crosses none.
var Div = newBinary(operation{
	proxy:   func(x, y, _ float64) float64 { return x / y },
	proxies: applying(kernel.OpDiv),
	formula: func(x, y, _ ball.Real) ball.Real { return x.Div(y) },
	shape: func(_, _ operands, varied int) shape {
		if varied == 0 {
			return monotonic | straight | smooth
		}
		return monotonic | smooth
	},
})

// FMA is x × y + z, rounded once.
var FMA = newTernary(operation{
	proxy:   func(x, y, z float64) float64 { return kernel.SumToOdd(float64(x*y), z) },
	proxies: applying(kernel.OpFMAToOdd),
	formula: func(x, y, z ball.Real) ball.Real { return x.Mul(y).Add(z) },
	shape:   everywhere(monotonic | straight | smooth),
	terms:   func(x, y, z float64) (p, q float64) { return x * y, z },
})
