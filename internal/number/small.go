package number

import (
	"math"
	"sync"
)

// The small formats are the floats that have fewer bits than a float32. Each of their values and midpoints is a float32, so
// a true value's nearest float32 and the sign of its residual tell how it rounds to them.

// The bounds on the magnitude of a residual that is neither zero nor a tie's.
const (
	LeastResidual = 0x1p-40
	MostResidual  = 0.5 - 0x1p-25
	// Unresolved is the magnitude under which an overflow's residual does not tell the value from the next power of two.
	Unresolved = 2 * LeastResidual
)

// SmallNames returns the names of the small formats.
func SmallNames[Name ~string]() (names []Name) {
	for _, f := range formats {
		if f.IsSmall() {
			names = append(names, Name(f.Name))
		}
	}
	return names
}

// IsSmall reports whether the format is a float with fewer bits than a float32.
func (f *Format) IsSmall() bool { return f.IsFloat() && f.Bits < 32 }

// Dropped returns how many bits of a normal float32's significand a float lacks.
func (f *Format) Dropped() uint32 { return uint32(24 - f.Precision) }

// LeastExponent returns the exponent field of a float's least normal value as a float32.
func (f *Format) LeastExponent() uint32 { return uint32(127 + f.MinExp) }

// Overflow returns the bits of the float32 that [Format.Infinity] would be if the exponents went on.
func (f *Format) Overflow() uint32 {
	return uint32(f.infinity)<<f.Dropped() + (f.LeastExponent()-1)<<23
}

// ToFloat32 returns the float32 that equals a small float. A NaN keeps its sign and its payload, and so may be signalling.
func (f *Format) ToFloat32(bits uint32) uint32 {
	size, sign := bits&uint32(f.magnitude), bits&uint32(f.sign)<<((32-f.Bits)&31)
	switch {
	case size >= uint32(f.infinity):
		return sign | Infinity | size<<f.Dropped()
	case size < uint32(f.leastNormal) && f.LeastExponent() > 1:
		return sign | math.Float32bits(float32(float64(size)*f.Spacing(f.MinExp)))
	}
	return sign | (size<<f.Dropped() + (f.LeastExponent()-1)<<23)
}

// tables holds what [Format.Float32s] has returned for each format.
var tables sync.Map

// Float32s returns [Format.ToFloat32] of all bits, which is quicker for a block.
func (f *Format) Float32s() *[1 << 16]uint32 {
	table, ok := tables.Load(f)
	if !ok {
		values := new([1 << 16]uint32)
		for bits := range values {
			values[bits] = f.ToFloat32(uint32(bits))
		}
		table, _ = tables.LoadOrStore(f, values)
	}
	return table.(*[1 << 16]uint32)
}

// FromFloat32 takes a true value as its nearest float32 and its residual, and gives the same in a small format. A value that
// overflows gives [Format.Infinity] with a negative residual. A NaN keeps its sign and as much of its payload as fits, which
// must not be all zeros.
func (f *Format) FromFloat32(bits uint32, residual float32) (nearest uint32, rest float32) {
	size, sign, below := bits&Magnitude, bits>>31*uint32(f.sign), math.Float32bits(residual)>>31
	switch {
	case size > Infinity:
		return sign | uint32(f.infinity) | size>>f.Dropped()&uint32(f.magnitude), 0
	case size == Infinity && residual == 0:
		return sign | uint32(f.infinity), 0
	case size-below >= f.Overflow(), size == Infinity && residual > -Unresolved:
		return sign | uint32(f.infinity), -LeastResidual
	}
	exponent := max((size-below)>>23, 1)
	binade, significand := max(exponent, f.LeastExponent()), size-(exponent-1)<<23
	dropped := min(f.Dropped()+binade-exponent, 64) // by then what is left is under the least residual
	shift := min(dropped, 26)                       // which already drops all, and less than a half

	// One more bit holds the side of the float32 that the value is on.
	odd := 2*significand - below
	if residual > 0 {
		odd++
	}
	kept := (odd + 1<<shift - 1 + odd>>(shift+1)&1) >> (shift + 1)
	nearest = sign | ((binade-f.LeastExponent())*uint32(f.leastNormal) + kept)

	rest = (float32(int32(significand-kept<<shift)) + residual) * math.Float32frombits((127-dropped)<<23)
	if odd<<(32-shift) != 0 { // neither exact nor a tie
		rest = float32(math.Copysign(max(Unresolved, min(math.Abs(float64(rest)), MostResidual)), float64(rest)))
	}
	return nearest, rest
}

// Round returns the bits of the float nearest to x.
func (f *Format) Round(x float64) uint64 {
	if f == Float64 {
		return math.Float64bits(x)
	}
	bits := math.Float32bits(float32(x))
	if math.IsNaN(x) {
		return uint64(f.QuietNaN())
	} else if !f.IsSmall() {
		return uint64(bits)
	}
	var side float32
	if size, near := math.Abs(x), Float32Value(bits&Magnitude); size != near {
		side = float32(math.Copysign(0.25, size-near))
	}
	bits, _ = f.FromFloat32(bits, side)
	return uint64(bits)
}
