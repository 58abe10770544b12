//go:build mpfr

package mpfr

import "math"

// Format is the layout of a number. It repeats what package number knows, so that a mistake there is not made here too.
type Format struct {
	Bits      int
	Precision int // 0 for a signed integer
	MinExp    int // the exponent of the least normal value
	Largest   float64
	// NoInfinity says that the pattern after the largest value is a NaN, which an overflow then gives.
	NoInfinity bool
	// Saturates says that all beyond the largest value give it, and have no residual.
	Saturates bool
}

// Formats holds the formats by the names of their types.
var Formats = map[string]Format{
	"float64":  {Bits: 64, Precision: 53, MinExp: -1022, Largest: math.MaxFloat64},
	"float32":  single,
	"float16":  {Bits: 16, Precision: 11, MinExp: -14, Largest: 65504},
	"bfloat16": {Bits: 16, Precision: 8, MinExp: -126, Largest: 0x1.fep127},
	"e4m3":     {Bits: 8, Precision: 4, MinExp: -6, Largest: 448, NoInfinity: true},
	"e5m2":     {Bits: 8, Precision: 3, MinExp: -14, Largest: 57344},
	"int32":    {Bits: 32},
}

var single = Format{Bits: 32, Precision: 24, MinExp: -126, Largest: math.MaxFloat32}

// Value returns the number that a float's bits stand for. A NaN keeps its sign.
func (f Format) Value(bits uint64) float64 {
	hidden := uint64(1) << (f.Precision - 1)
	field, fraction := bits&^(1<<(f.Bits-1))>>(f.Precision-1), bits&(hidden-1)
	size := math.Ldexp(float64(min(field, 1)*hidden+fraction), int(max(field, 1))+f.MinExp-f.Precision)
	if size > f.Largest && fraction == 0 {
		size = math.Inf(1)
	} else if size > f.Largest {
		size = math.NaN()
	}
	return math.Copysign(size, 0.5-float64(bits>>(f.Bits-1)))
}

// Encode returns the bits of a number that the format holds, of an infinity, or of the one NaN that stands for all.
func (f Format) Encode(x float64) uint32 {
	if f.Precision == 0 {
		return uint32(int32(x))
	}
	var sign uint32
	if math.Signbit(x) {
		sign = 1 << (f.Bits - 1)
	}
	switch size := math.Abs(x); {
	case size <= f.Largest:
		exponent := max(math.Ilogb(size), f.MinExp)
		return sign | (uint32(exponent-f.MinExp)<<(f.Precision-1) + uint32(math.Ldexp(size, f.Precision-1-exponent)))
	case f.Saturates && !math.IsNaN(x):
		return sign | f.Encode(f.Largest)
	case f.NoInfinity || math.IsNaN(x):
		return (f.Encode(f.Largest) + 1) | 1<<(f.Precision-2)
	}
	return sign | (f.Encode(f.Largest) + 1)
}

// Alike returns bits, but for a NaN the one that [Format.Encode] gives. A word with stray high bits is no NaN.
func (f Format) Alike(bits uint32) uint32 {
	if f.Precision > 0 && uint64(bits)>>f.Bits == 0 && math.IsNaN(f.Value(uint64(bits))) {
		return f.Encode(math.NaN())
	}
	return bits
}
