// Package truth turns the oracle's nearest result and residual into the true value, and into errors from it.
package truth

import "math"

// The parts of a float32.
const (
	SignBit   = 1 << 31
	Magnitude = SignBit - 1
	Infinity  = 0x7f800000
)

// Float returns the value of a float32's bits.
func Float(bits uint32) float64 { return float64(math.Float32frombits(bits)) }

// IsFinite reports whether bits is neither an infinity nor a NaN.
func IsFinite(bits uint32) bool { return bits&Magnitude < Infinity }

// IsNormal reports whether bits is finite, and neither zero nor subnormal.
func IsNormal(bits uint32) bool { return bits&Magnitude-1<<23 < Infinity-1<<23 }

// Position counts float32 steps from zero.
func Position(bits uint32) int64 {
	if bits >= SignBit {
		return -int64(bits - SignBit)
	}
	return int64(bits)
}

// ULP returns the spacing of float32 in the binade of a finite true value.
func ULP(nearest uint32, residual float32) float64 {
	towardZero := nearest & Magnitude
	if residual < 0 {
		towardZero--
	}
	return math.Float64frombits(uint64(max(towardZero>>23, 1)+1023-150) << 52)
}

// Beyond returns the true value less the nearest result.
func Beyond(nearest uint32, residual float32) float64 {
	beyond := float64(float64(residual) * ULP(nearest, residual))
	if nearest >= SignBit {
		return -beyond
	}
	return beyond
}

// Error returns got less the true value, in ULP. Both must be finite.
func Error(got, nearest uint32, residual float32) float64 {
	return (Float(got) - Float(nearest) - Beyond(nearest, residual)) / ULP(nearest, residual)
}
