package oracle

import (
	"math"

	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// Every result in this file is a float32, so the rounding mode changes none but those of Rint.

// Ceil is the least integer that is not below x.
var Ceil = toInteger(math.Ceil, ranges.Up)

// Floor is the greatest integer that is not above x.
var Floor = toInteger(math.Floor, ranges.Down)

// Trunc is x without its fraction.
var Trunc = toInteger(math.Trunc, ranges.Zero)

// Round is the nearest integer, with ties away from zero.
var Round = toInteger(math.Round, tiesAway)

// RoundEven is the nearest integer, with ties to the even one.
var RoundEven = toInteger(math.RoundToEven, ranges.Nearest)

// Rint returns the function that C's rint and nearbyint are in a rounding mode.
func Rint(mode ranges.Mode) *Unary {
	return [...]*Unary{ranges.Nearest: RoundEven, ranges.Zero: Trunc, ranges.Up: Ceil, ranges.Down: Floor}[mode]
}

// Fabs is the magnitude.
var Fabs = newUnary(Unary{
	exact: always(math.Abs),
	stretches: []stretch{{either, 0, onward, func(_ *Unary, r run) {
		kernel.Ramp(r.nearest, r.residual, r.first&^number.SignBit, 1, 0)
	}}},
})

// Logb is the exponent, floor(log2 |x|), of subnormal x too.
var Logb = newUnary(Unary{exact: always(math.Logb), stretches: []stretch{{either, 0, onward, fillSteps}}})

// Ilogb is [Logb] as an integer. It is the least int32 for a zero, and the greatest for an infinity or NaN.
func Ilogb(x float32) int32 { return int32(math.Ilogb(float64(x))) }

// tiesAway is IEEE 754's fifth direction, which no control register here offers.
const tiesAway = ranges.Down + 1

func always(f func(float64) float64) exactCases {
	return func(x float64) (float64, bool) { return f(x), true }
}

func toInteger(f func(float64) float64, direction ranges.Mode) *Unary {
	return newUnary(Unary{exact: always(f), stretches: []stretch{
		{either, 0, 1, fillSteps},
		{either, 1, 0x1p23, dropFraction(direction)},
		{either, 0x1p23, onward, identity(exactly)},
	}})
}

// fillSteps is for a monotonic function with few values: between equal results all are equal.
func fillSteps(f *Unary, r run) {
	if first := f.point(r.input(0)); first == f.point(r.input(r.len()-1)) {
		r.setAll(first)
		return
	}
	fillSteps(f, r.slice(0, r.len()/2))
	fillSteps(f, r.slice(r.len()/2, r.len()))
}

// dropFraction adds to each bit pattern what makes the right fractions carry, and clears the fraction. A carry out of
// the significand raises the exponent, as it should. In [1, 2) the units bit is the exponent's lowest, which is 1.
func dropFraction(direction ranges.Mode) method {
	return func(_ *Unary, r run) {
		width := (150 - r.first&^number.SignBit>>23) % 32
		fraction := uint32(1)<<width - 1
		var carry, ifOdd uint32
		switch {
		case direction == ranges.Nearest:
			carry, ifOdd = fraction/2, 1
		case direction == tiesAway:
			carry = fraction/2 + 1
		case direction == ranges.Up && r.first < number.SignBit, direction == ranges.Down && r.first >= number.SignBit:
			carry = fraction
		}
		rounded := func(x uint32) uint32 { return (x + carry + x>>width&ifOdd) &^ fraction }
		if first := rounded(r.first); first == rounded(r.first+uint32(r.len()-1)) {
			r.setAll(result{nearest: first})
			return
		}
		clear(r.residual)
		for i := range r.nearest {
			r.nearest[i] = rounded(r.first + uint32(i))
		}
	}
}
