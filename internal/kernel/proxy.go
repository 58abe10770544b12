package kernel

import (
	"math"

	"everyfloat.example/everyfloat/internal/number"
)

// A proxy is a float64 that rounds to float32 as a true value does in every mode, and that is a float32 or a midpoint only
// if it is the true value.

// RoundProxy rounds y to the nearest float32 and gives what is left, (|y| - |nearest|) in float32 ULPs. That is ±0.5 for a
// tie, 0 if y is a float32 or NaN, and otherwise from [number.LeastResidual] to [number.MostResidual] in magnitude.
func RoundProxy(y float64) (nearest uint32, residual float32) {
	size, sign := math.Abs(y), uint32(math.Float64bits(y)>>32)&number.SignBit
	switch dropped := int32(math.Float64bits(y) << 3); {
	case size >= 0x1p-126 && size < 0x1p127 && dropped != math.MinInt32: // a short cut for the usual case
		const most = number.MostResidual * 0x1p32
		return math.Float32bits(float32(y)), float32(max(-most, min(dropped, most))) * 0x1p-32
	case math.IsNaN(y):
		return number.QuietNaN, 0
	case size > math.MaxFloat64:
		return sign | number.Infinity, 0
	case size >= 0x1p128:
		return sign | number.Infinity, -number.LeastResidual
	}
	// Adding 2^52 leaves the nearest whole number of ULPs in the low bits.
	exponent := max(int64(math.Float64bits(size)>>52)-1023, -126)
	steps := float64(size * powerOfTwo(23-exponent))
	shifted := steps + 0x1p52
	rest := steps - (shifted - 0x1p52)
	if rest != 0 && math.Abs(rest) != 0.5 {
		rest = math.Copysign(max(number.LeastResidual, min(math.Abs(rest), number.MostResidual)), rest)
	}
	return sign | (uint32(exponent+126)<<23 + uint32(math.Float64bits(shifted))), float32(rest)
}

// RoundProxies is [RoundProxy] for each of proxies.
func RoundProxies(nearest []uint32, residual []float32, proxies []float64) {
	nearest, residual = nearest[:len(proxies)], residual[:len(proxies)]
	for i := roundProxiesVector(nearest, residual, proxies); i < len(proxies); i++ {
		nearest[i], residual[i] = RoundProxy(proxies[i])
	}
}

const (
	// proxyMargin bounds the error of every float64 approximation that [NearBoundary] is asked about, in its own ULPs.
	proxyMargin = 16
	// belowBoundary is the bits of a float64 after its first 25.
	belowBoundary = 1<<28 - 1
)

// NearBoundary reports whether y is within the margin of a number with 25 bits, and returns that number. Every float32
// and every midpoint, subnormal ones too, is such a number. If y is near none, it is a proxy.
func NearBoundary(y float64) (boundary float64, near bool) {
	bits := math.Float64bits(y) + proxyMargin
	return math.Float64frombits(bits &^ belowBoundary), bits&belowBoundary <= 2*proxyMargin
}

// Beside returns the float64 next to y, which is not zero, on the side that offset gives, or y if offset is zero.
func Beside(y, offset float64) float64 {
	if offset == 0 {
		return y
	}
	bits := math.Float64bits(y)
	return math.Float64frombits(choose(bits^math.Float64bits(offset), bits-1, bits+1))
}

// Ordinary is false of zeros, infinities and NaN.
func Ordinary(x float64) bool { return x != 0 && math.Abs(x) <= math.MaxFloat64 }

// twoSum returns p + q rounded, and exactly what the rounding lost.
func twoSum(p, q float64) (sum, lost float64) {
	sum = p + q
	fromQ := sum - p
	return sum, (p - (sum - fromQ)) + (q - fromQ)
}

// SumToOdd rounds an inexact sum to the neighbour whose last bit is 1. That is on the sum's side of every boundary, and so
// a proxy.
func SumToOdd(p, q float64) float64 {
	sum, lost := twoSum(p, q)
	var inexact uint64
	if math.Abs(lost) > 0 { // lost is NaN unless the sum is finite
		inexact = 1
	}
	bits := math.Float64bits(sum)
	return math.Float64frombits((bits - (bits^math.Float64bits(lost))>>63&inexact) | inexact)
}

// Hypot returns a proxy for √(x² + y²) of two float32 values. Their squares are exact, so the root is off by under 2 ULP.
// Near a boundary it compares squares: the boundary's has 50 bits, and is so close to the sum that their difference is exact.
func Hypot(x, y float64) float64 {
	if math.IsInf(x, 0) || math.IsInf(y, 0) {
		return math.Inf(1)
	}
	sum, lost := twoSum(float64(x*x), float64(y*y))
	root := math.Sqrt(sum)
	if boundary, near := NearBoundary(root); near && sum > 0 {
		return Beside(boundary, (sum-float64(boundary*boundary))+lost)
	}
	return root
}

// horner returns c0 + c1 x + c2 x², rounding each step, so that it has the same bits on every architecture.
func horner(x, c0, c1, c2 float64) float64 { return c0 + float64(x*(c1+float64(x*c2))) }
