package oracle

import (
	"math"

	"everyfloat.example/everyfloat/internal/ball"
)

// Hypot is √(x² + y²). An infinity gives +Inf, even beside a NaN.
var Hypot = &Binary{operation{
	proxy:   hypot,
	formula: func(x, y, _ ball.Real) ball.Real { return x.Mul(x).Add(y.Mul(y)).Sqrt() },
	// The slope is between 0 and 1, and the result's ULP is at least that of the argument.
	shape: everywhere(monotonic | straight | smooth),
}}

// hypot has exact squares, so its root is off by under 2 ULP. Near a boundary it compares squares: the boundary's has 50
// bits, and is so close to the sum that their difference is exact.
func hypot(x, y, _ float64) float64 {
	if math.IsInf(x, 0) || math.IsInf(y, 0) {
		return inf
	}
	sum, lost := twoSum(float64(x*x), float64(y*y))
	root := math.Sqrt(sum)
	if boundary, near := nearBoundary(root); near && sum > 0 {
		return beside(boundary, (sum-float64(boundary*boundary))+lost)
	}
	return root
}
