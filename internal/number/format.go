// Package number describes number formats as data, measures errors in them, and reads and prints their values.
package number

import "math"

// The layout of float32, for the oracle, the kernels and whatever else serves that format alone.
const (
	SignBit     = 1 << 31
	Magnitude   = SignBit - 1
	Infinity    = 0x7f800000
	LeastNormal = 1 << 23
	QuietBit    = 1 << 22
	QuietNaN    = Infinity | QuietBit // the NaN that stands for all of them
)

// Format is a binary floating-point format in the manner of IEEE 754, or an integer or fixed-point one. A value is held
// as its bits, in the low end of a word. Only arguments have more than 32, so what applies to results takes a uint32.
type Format struct {
	Name      string
	Bits      int
	Precision int // of a float, with its hidden bit; 0 for the others
	MinExp    int // the exponent of a float's least normal value, or of the others' unit

	sign                   uint64 // 0 if it has no negative values
	magnitude, leastNormal uint64
	// infinity is the magnitude after the largest finite one. In a format that has no infinity it is leastNaN too.
	infinity, leastNaN uint64
}

// The formats that suites use.
var (
	Float32 = Float("float32", 32, 24)
	Float64 = Float("float64", 64, 53)
	Int32   = Integer("int32", 32, true, 0)
	Uint32  = Integer("uint32", 32, false, 0)
	Fixed   = Integer("fixed16.16", 32, true, 16)
	Int64   = Integer("int64", 64, true, 0)
	Uint64  = Integer("uint64", 64, false, 0)

	Float16  = Float("float16", 16, 11)
	BFloat16 = Float("bfloat16", 16, 8)
	E4M3     = withoutInfinity(Float("e4m3", 8, 4))
	E5M2     = Float("e5m2", 8, 3)

	formats = []*Format{Float32, Float64, Int32, Uint32, Fixed, Int64, Uint64, Float16, BFloat16, E4M3, E5M2}
)

// Float returns the floating-point format of a width and a precision.
func Float(name string, bits, precision int) *Format {
	sign, leastNormal := uint64(1)<<(bits-1), uint64(1)<<(precision-1)
	return &Format{
		Name: name, Bits: bits, Precision: precision, MinExp: 2 - 1<<(bits-precision-1),
		sign: sign, magnitude: sign - 1, leastNormal: leastNormal, infinity: sign - leastNormal, leastNaN: sign - leastNormal + 1,
	}
}

// withoutInfinity gives the last exponent to numbers, but for one NaN of each sign.
func withoutInfinity(f *Format) *Format {
	f.infinity, f.leastNaN = f.magnitude, f.magnitude
	return f
}

// Integer returns a format of integers that count units of 2^-fractionBits. A signed one is two's complement.
func Integer(name string, bits int, signed bool, fractionBits int) *Format {
	// With no magnitude bits, every value is below the infinity.
	f := &Format{Name: name, Bits: bits, MinExp: -fractionBits, infinity: 1, leastNaN: 2}
	if signed {
		f.sign = 1 << (bits - 1)
	}
	return f
}

// Of returns the format with a name, or nil.
func Of[Name ~string](name Name) *Format {
	for _, f := range formats {
		if f.Name == string(name) {
			return f
		}
	}
	return nil
}

// Names returns the names that [Of] knows.
func Names() (names []string) {
	for _, f := range formats {
		names = append(names, f.Name)
	}
	return names
}

// IsFloat reports whether the format has an exponent and NaNs. The nil of an unknown name has not.
func (f *Format) IsFloat() bool { return f != nil && f.Precision > 0 }

// SignBit returns the bit that marks a negative value, or 0 if there are none.
func (f *Format) SignBit() uint32 { return uint32(f.sign) }

// LeastNormal returns the bits of a float's least normal value, which is also how many values a binade has.
func (f *Format) LeastNormal() uint32 { return uint32(f.leastNormal) }

// Infinity returns the bits after those of a float's largest value. In E4M3 they are its NaN.
func (f *Format) Infinity() uint32 { return uint32(f.infinity) }

// LeastNaN returns the least bits that are a NaN.
func (f *Format) LeastNaN() uint32 { return uint32(f.leastNaN) }

// QuietNaN returns the NaN that stands for all of a float's.
func (f *Format) QuietNaN() uint32 { return uint32(f.infinity | f.leastNormal>>1) }

// Value returns the number that bits stand for. That of a 64-bit integer may be rounded.
func (f *Format) Value(bits uint64) float64 {
	if f == Float32 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return f.decode(bits)
}

func (f *Format) decode(bits uint64) float64 {
	switch f {
	case Float64:
		return math.Float64frombits(bits)
	case Int64:
		return float64(int64(bits))
	case Uint64:
		return float64(bits)
	}
	if f.IsFloat() {
		return Float32Value(f.ToFloat32(uint32(bits)))
	}
	return float64(f.Position(uint32(bits))) * powerOfTwo(f.MinExp)
}

func powerOfTwo(exponent int) float64 { return math.Float64frombits(uint64(exponent+1023) << 52) }

// Position counts steps from zero. The two zeros of a float share a position.
func (f *Format) Position(bits uint32) int64 {
	switch wide := uint64(bits); {
	case wide&f.sign == 0:
		return int64(wide)
	case f.IsFloat():
		return int64(f.sign) - int64(wide)
	default:
		return int64(wide) - 2*int64(f.sign)
	}
}

// Extend returns the bits of an int32 as those of an int64, and any other format's as they are.
func (f *Format) Extend(bits uint64) uint64 {
	if f == Int32 {
		return uint64(int32(bits))
	}
	return bits
}

// IsNaN reports whether bits is a NaN.
func (f *Format) IsNaN(bits uint32) bool { return uint64(bits)&f.magnitude >= f.leastNaN }

// IsInf reports whether bits is an infinity.
func (f *Format) IsInf(bits uint32) bool {
	return uint64(bits)&f.magnitude-f.infinity < f.leastNaN-f.infinity
}

// IsFinite reports whether bits is neither an infinity nor a NaN.
func (f *Format) IsFinite(bits uint32) bool { return uint64(bits)&f.magnitude < f.infinity }

// IsLargest reports whether bits is a float's largest finite value, of either sign.
func (f *Format) IsLargest(bits uint32) bool {
	return f.IsFloat() && uint64(bits)&f.magnitude == f.infinity-1
}

// IsZero reports whether bits is zero, of either sign.
func (f *Format) IsZero(bits uint32) bool { return f.Position(bits) == 0 }

// IsTiny reports whether bits is a float's zero or a subnormal.
func (f *Format) IsTiny(bits uint32) bool { return uint64(bits)&f.magnitude < f.leastNormal }

// IsLeastNormal reports whether bits is a float's least normal value, of either sign.
func (f *Format) IsLeastNormal(bits uint32) bool {
	return f.IsFloat() && uint64(bits)&f.magnitude == f.leastNormal
}

// IsNormal reports whether bits is finite, and neither a float's zero nor a subnormal.
func (f *Format) IsNormal(bits uint32) bool { return f.IsFinite(bits) && !f.IsTiny(bits) }

// IsSignalling reports whether bits is a signalling NaN.
func (f *Format) IsSignalling(bits uint64) bool {
	return bits&f.magnitude > f.infinity && bits&(f.leastNormal>>1) == 0
}

// Flushes reports whether flush-to-zero and denormals-are-zero apply. The subnormals of float16 and fp8 are normal as float32s,
// and the instructions that convert them take no notice of either.
func (f *Format) Flushes() bool { return f.IsFloat() && f.MinExp <= Float32.MinExp }

// Flush turns a subnormal of such a format into the zero of its sign, and leaves any other value alone.
func (f *Format) Flush(bits uint64) uint64 {
	if bits&f.magnitude < f.leastNormal && f.Flushes() {
		return bits & f.sign
	}
	return bits
}

// Float32Value returns the value of a float32's bits.
func Float32Value(bits uint32) float64 { return float64(math.Float32frombits(bits)) }
