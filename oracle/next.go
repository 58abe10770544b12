package oracle

import (
	"math"

	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
)

// Nextafter is the float32 after x in the direction of y, or y if the two are equal.
var Nextafter = choice(nextafter)

// Nextup is the least float32 above x, or +Inf.
var Nextup = nextToward(inf)

// Nextdown is the greatest float32 below x, or -Inf.
var Nextdown = nextToward(-inf)

// Copysign is the magnitude of x with the sign of y. The sign of a NaN y counts too.
var Copysign = choice(func(x, y, _ float64) float64 { return math.Copysign(x, y) })

func nextafter(x, y, _ float64) float64 {
	if x == y {
		return y
	}
	return float64(math.Nextafter32(float32(x), float32(y)))
}

func nextToward(end float64) *Unary {
	return newUnary(Unary{
		exact: always(func(x float64) float64 { return nextafter(x, end, 0) }),
		stretches: []stretch{{either, 0, onward, func(_ *Unary, r run) {
			first := r.first - 1
			if r.first&number.SignBit == signOf(end) {
				first = r.first + 1
			}
			kernel.Ramp(r.nearest, r.residual, first, 1, 0)
		}}},
	})
}
