package oracle

import (
	"math"

	"everyfloat.example/everyfloat/internal/ball"
)

// Add is x + y.
var Add = &Binary{operation{
	proxy:   func(x, y, _ float64) float64 { return sumToOdd(x, y) },
	formula: func(x, y, _ ball.Real) ball.Real { return x.Add(y) },
	shape:   everywhere(monotonic | straight),
	terms:   func(x, y, _ float64) (p, q float64) { return x, y },
}}

// Sub is x - y.
var Sub = &Binary{operation{
	proxy:   func(x, y, _ float64) float64 { return sumToOdd(x, -y) },
	formula: func(x, y, _ ball.Real) ball.Real { return x.Sub(y) },
	shape:   everywhere(monotonic | straight),
	terms:   func(x, y, _ float64) (p, q float64) { return x, -y },
}}

// Mul is x × y. The product has 48 bits, so float64 holds it.
var Mul = &Binary{operation{
	proxy:   func(x, y, _ float64) float64 { return x * y },
	formula: func(x, y, _ ball.Real) ball.Real { return x.Mul(y) },
	shape:   everywhere(monotonic | straight | smooth),
}}

// Div is x / y. For a boundary q, x - qy is zero or more than 2^-49 of qy, so rounding to float64 crosses none.
var Div = &Binary{operation{
	proxy:   func(x, y, _ float64) float64 { return x / y },
	formula: func(x, y, _ ball.Real) ball.Real { return x.Div(y) },
	shape: func(_, _ operands, varied int) shape {
		if varied == 0 {
			return monotonic | straight | smooth
		}
		return monotonic | smooth
	},
}}

// FMA is x × y + z, rounded once.
var FMA = &Ternary{operation{
	proxy:   func(x, y, z float64) float64 { return sumToOdd(float64(x*y), z) },
	formula: func(x, y, z ball.Real) ball.Real { return x.Mul(y).Add(z) },
	shape:   everywhere(monotonic | straight | smooth),
	terms:   func(x, y, z float64) (p, q float64) { return x * y, z },
}}

// twoSum returns p + q rounded, and exactly what the rounding lost.
func twoSum(p, q float64) (sum, lost float64) {
	sum = p + q
	fromQ := sum - p
	return sum, (p - (sum - fromQ)) + (q - fromQ)
}

// sumToOdd rounds an inexact sum to the neighbour whose last bit is 1. That is on the sum's side of every boundary.
func sumToOdd(p, q float64) float64 {
	sum, lost := twoSum(p, q)
	if math.Abs(lost) > 0 && math.Float64bits(sum)&1 == 0 { // lost is NaN unless the sum is finite
		return beside(sum, lost)
	}
	return sum
}
