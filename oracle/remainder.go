package oracle

import "math"

// Fmod is x - ny, where n is x/y without its fraction. It is exact, and a zero has the sign of x.
var Fmod = remainderOf(func(rest, _ float64, _ bool) float64 { return rest })

// Remainder is x - ny, where n is the integer nearest to x/y, with ties to even. It is exact, and a zero has the sign
// of x.
var Remainder = remainderOf(func(rest, divisor float64, odd bool) float64 {
	if twice := rest + rest; twice > divisor || twice == divisor && odd {
		return rest - divisor
	}
	return rest
})

// remainderOf makes a remainder from what it is for positive arguments, given their truncated division.
func remainderOf(choose func(rest, divisor float64, odd bool) float64) *Binary {
	undefined := func(x, y float64) bool { return !(math.Abs(x) < inf && math.Abs(y) > 0) }
	return newBinary(operation{
		proxy: func(x, y, _ float64) float64 {
			if undefined(x, y) {
				return nan
			}
			rest, quotient := divide(math.Abs(x), math.Abs(y))
			return choose(rest, math.Abs(y), quotient&1 != 0) * math.Copysign(1, x)
		},
		shape: func(first, last operands, _ int) shape {
			// The result is x itself, or NaN.
			if undefined(first[0], first[1]) || 2*math.Abs(last[0]) < math.Abs(first[1]) {
				return monotonic | straight
			}
			return 0
		},
	})
}

// divide returns what is left of x after taking whole multiples of y, and the low 32 bits of their number.
func divide(x, y float64) (rest float64, quotient uint32) {
	if x < y {
		return x, 0
	}
	// As float64s both are normal, with 24 bits.
	split := func(v float64) (significand, exponent uint64) {
		bits := math.Float64bits(v)
		return bits>>29&(1<<23-1) | 1<<23, bits >> 52
	}
	left, high := split(x)
	divisor, low := split(y)
	for gap := high - low; gap > 0; {
		shift := min(gap, 39)
		left, quotient, gap = left<<shift%divisor, quotient<<shift+uint32(left<<shift/divisor), gap-shift
	}
	if left >= divisor { // x and y are in one binade
		left, quotient = left-divisor, 1
	}
	return float64(int64(left)) * math.Float64frombits((low-23)<<52), quotient
}

// Quotient returns the low 32 bits of the magnitude of the n in [Remainder], or 0 where that is NaN.
func Quotient(x, y float32) uint32 {
	a, b := math.Abs(float64(x)), math.Abs(float64(y))
	if !(a < inf && b > 0) {
		return 0
	}
	rest, quotient := divide(a, b)
	if twice := rest + rest; twice > b || twice == b && quotient&1 != 0 {
		quotient++
	}
	return quotient
}
