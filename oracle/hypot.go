package oracle

import (
	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/kernel"
)

// Hypot is √(x² + y²). An infinity gives +Inf, even beside a NaN.
var Hypot = newBinary(operation{
	proxy:   func(x, y, _ float64) float64 { return kernel.Hypot(x, y) },
	proxies: applying(kernel.OpHypot),
	formula: func(x, y, _ ball.Real) ball.Real { return x.Mul(x).Add(y.Mul(y)).Sqrt() },
	// The slope is between 0 and 1, and the result's ULP is at least that of the argument.
	shape: everywhere(monotonic | straight | smooth),
})
