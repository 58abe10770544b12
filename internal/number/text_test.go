package number

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// spellings gives the bits of a float32, and ways to write it.
var spellings = map[uint32]string{
	0x3fc00000: "1.5 +1.5 1.5f 1.5F 1.5L 15e-1f 1.5f32 1.5_f32 1.5f64 1.5f0 0.15f1 150.0f-2 0x1.8 0x1.8p0f 0x3p-1 3/2 1.5*2^0 " +
		"np.float32(1.5) numpy.float32('1.5') float32(1.5) Float32(1.5f0) np.float64(1.5) 3fc00000 0X3FC00000 0x3fc00000U 0x3fc0_0000 0x3fc0'0000 0x3fc0_0000_u32",
	0xbfc00000: "-1.5 np.float32(-1.5) -float32(1.5) -1.5f0",
	0x3f800000: "1 1. 1f 1f0 1f32 1u np.int32(1)",
	0x4b800000: "16777216.0 +16777216 16_777_216 float32(16777216) 2^24 2**24 np.float32(1.6777216e+07)",
	0x16777216: "16777216",
	0x10000f32: "10000f32",
	0x80000000: "-0 -0.0f0 -0x0p0 -0*pi",
	0x7fc00000: "nan NaN NaN32 +nan qnan np.nan np.float32(nan) f32::NAN math.NaN()",
	0xffc00000: "-nan -nan(ind)",
	0x7fa00000: "snan",
	0x7f800000: "inf +Inf Inf32 INFINITY HUGE_VALF np.inf f32::INFINITY math.Inf(1) ∞",
	0xff800000: "-inf -Inf32 f32::NEG_INFINITY math.Inf(-1) minus_infty",
	0x7f7fffff: "FLT_MAX f32::MAX std::f32::MAX math.MaxFloat32 floatmax(Float32) np.finfo(np.float32).max 3.4028235f38",
	0xff7fffff: "-FLT_MAX f32::MIN",
	0x00800000: "FLT_MIN f32::MIN_POSITIVE floatmin(Float32) 2^-126 2^(-126) 2f0^-126",
	0x00000001: "FLT_TRUE_MIN math.SmallestNonzeroFloat32 1.0f-45 2^-149",
	0x34000000: "FLT_EPSILON f32::EPSILON eps(Float32)",
	0x33800000: "FLT_EPSILON/2",
	0x3fc90fdb: "pi/2 π/2 M_PI_2 M_PI/2 np.pi/2 math.Pi/2 0.5*pi std::f32::consts::FRAC_PI_2 float32(math.Pi/2)",
	0xc016cbe4: "-3*pi/4 -3pi/4 -3*M_PI_4",
	// Rounding these to a float64 first would give the even neighbour.
	0x3f800001: "1.00000005960464477539062500001 1.00000005960464477539062500001*1 0x1.00000100000000001p0",
}

func TestEverySpellingOfAFloat(t *testing.T) {
	for want, texts := range spellings {
		for text := range strings.FieldsSeq(texts) {
			if r, err := Float32.Read(text, BareBits); err != nil || r.Bits != uint64(want) {
				t.Errorf("%s gave %08x, %v; want %08x", text, r.Bits, err, want)
			}
		}
	}
}

func TestConstantsAreThoseOfGo(t *testing.T) {
	for text, want := range map[string]float64{
		"M_PI": math.Pi, "3 * pi / 4": 3 * math.Pi / 4, "f64::consts::TAU": 2 * math.Pi, "M_2_PI": 2 / math.Pi, "math.E": math.E, "M_LN2": math.Ln2,
		"M_LN10": math.Ln10, "M_LOG2E": math.Log2E, "math.Log10E": math.Log10E, "M_SQRT2": math.Sqrt2, "M_SQRT1_2": 1 / math.Sqrt2,
		"DBL_MAX": math.MaxFloat64, "DBL_TRUE_MIN": math.SmallestNonzeroFloat64, "2^-1074": math.SmallestNonzeroFloat64, "INT_MIN": math.MinInt32,
		"0.1f": float64(float32(0.1)), "np.float32(0.1)": float64(float32(0.1)), "0.1": 0.1,
	} {
		if r, err := Float64.Read(text, BareBits); err != nil || r.Bits != math.Float64bits(want) {
			t.Errorf("%s gave %016x, %v; want %g", text, r.Bits, err, want)
		}
	}
	names := 0
	for meaning, list := range meanings {
		names += len(strings.Fields(list))
		if _, ok := parseMeaning(meaning); !ok {
			t.Errorf("%s cannot be read", meaning)
		}
	}
	if names != len(constants) {
		t.Error("a name has two meanings")
	}
}

func TestFormatsAndNotations(t *testing.T) {
	for _, c := range []struct {
		format     *Format
		notation   Notation
		text, want string // bits, or a part of the error
	}{
		{Int32, BareBits, "16777217", "16777217"},
		{Int32, BareBits, "16777217.0", "01000001"},
		{Int32, BareBits, "-0x10", "fffffff0"},
		{Int32, BareBits, "i32::MIN", "80000000"},
		{Int32, BareBits, "2^31", "is not a value of int32"},
		{Int32, BareBits, "pi", "is not a value of int32"},
		{Uint32, BareBits, "4294967295U", "ffffffff"},
		{Fixed, BareBits, "pi", "0003243f"},
		{Fixed, BareBits, "0x10", "could be bits or a number"},
		{Float32, BareBits, "0x3f80000", "could be bits or a number"},
		{Float32, BareBits, "-0x3f800000", "could be bits or a number"},
		{Float32, BareBits, "float32(0x3f800000)", "could be bits or a number"},
		{Float32, BareBits, "1e39", "beyond the range of float32"},
		{Float32, BareBits, "2*FLT_MAX", "beyond the range of float32"},
		{Float32, MarkedBits, "40000000", "4c189680"},
		{Float32, MarkedBits, "0x40000000", "40000000"},
		{Float32, MarkedBits, "3f000000", "write 0x and 8 hex digits"},
		{Float32, NoBits, "0x40000000", "4e800000"},
	} {
		r, err := c.format.Read(c.text, c.notation)
		if err == nil && c.format.Hex(r.Bits) != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s as a %s gave %x, %v; want %s", c.text, c.format.Name, r.Bits, err, c.want)
		}
	}
}

const nonsense = "- . e .e tau --1 1.5ff 1.5u 1.5f39 1.5f0f 3f80 3f80000 4000f12 4000000ff 0x 0xg 1/0 0^-1 1/2/2026 2^0.5 2^99999 9^9^9 inf/2 2*-1 " +
	"pi2 1e999999999*2 0x10*2 float32( float32() float32(1)) float8(1) int32(1.5) 1__0"

func TestNonsenseIsRefused(t *testing.T) {
	for text := range strings.FieldsSeq(nonsense) {
		if r, err := Float32.Read(text, BareBits); err == nil {
			t.Errorf("%s gave %08x", text, r.Bits)
		}
	}
}

func TestRemarks(t *testing.T) {
	for _, c := range []struct {
		format      *Format
		notation    Notation
		texts, want string
	}{
		{Float32, BareBits, "0.1 0.100000001 0.10000000000 0.1f 1e20 1e-45 3.1415927 2^-126 FLT_MAX np.float64(0.5) 1.5_f32 10.5f32 nan", ""},
		{Float32, BareBits, "38800000 40000000 41200000 80000000 80000001 00000001 41e00000 0x16777217 3f800001", ""},
		{Float32, BareBits, "8580517584.467577 16777217.0 3.14159265 0.10000000000000001 2e-45 1e-50 0x1.000001p0 pi/2 1/3 np.float64(0.1)", "was rounded to the float32"},
		{Float32, BareBits, "16777216 10000000 99999999 33554432 12345e10", "was read as the hex bits of"},
		{Float32, BareBits, "1.5f32 -2.0f32", "not as Julia's"},
		{Float32, MarkedBits, "16777216", ""},
		{Float32, MarkedBits, "38800000", "write 0x38800000 for the bits"},
		{Float32, NoBits, "38800000", ""},
		{Int32, BareBits, "16777217", "the hex bits of 376926743, not as a decimal; write 16777217.0 for the decimal"},
		{Int32, BareBits, "40000000", "was read as the hex bits of"},
		{Int32, BareBits, "80000000 7 01000001", ""},
		{Float64, BareBits, "9007199254740993", "was read as the hex bits of"},
		{Float64, BareBits, "4000000000000000 8580517584.467577", ""},
		{Fixed, BareBits, "0.1 -2.5", ""},
		{Fixed, BareBits, "0.123456789", "was rounded to the fixed16.16"},
	} {
		for text := range strings.FieldsSeq(c.texts) {
			r, err := c.format.Read(text, c.notation)
			if got := r.Remarks(); err != nil || len(got) != min(1, len(c.want)) || !strings.Contains(strings.Join(got, ""), c.want) {
				t.Errorf("%s as a %s: got %q, %v; want %q", text, c.format.Name, got, err, c.want)
			}
		}
	}
}

func TestWhatProgramsPrintReadsBackWithNoRounding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range uint32(5000) {
		bits := random.Uint32N(Infinity)
		if i < 255 {
			bits = i << 23 // where the shortest decimal may not be the nearest
		}
		x := math.Float32frombits(bits)
		for _, format := range []string{"%+v", "%+.9g", "%.20ef", "%x", "%xf", "np.float32(%v)"} {
			text := fmt.Sprintf(format, x)
			if r, err := Float32.Read(text, BareBits); err != nil || r.Bits != uint64(bits) || r.Fit != Held {
				t.Fatalf("%s gave %+v, %v; want %08x", text, r, err, bits)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, texts := range spellings {
		for text := range strings.FieldsSeq(texts) {
			f.Add(text)
		}
	}
	for text := range strings.FieldsSeq(nonsense) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range formats {
			r, err := format.Read(text, BareBits)
			if err == nil && (r.Bits>>format.Bits != 0 || r.Fit != Held && len(r.Remarks()) == 0) {
				t.Errorf("%q as a %s gave %+v", text, format.Name, r)
			}
		}
		// What strconv reads keeps its meaning, at the end of a range as elsewhere.
		if x, err := strconv.ParseFloat(text, 32); err == nil && !math.IsNaN(x) {
			if r, err := Float32.Read(text, MarkedBits); err != nil || r.Bits != uint64(math.Float32bits(float32(x))) {
				t.Errorf("%q gave %08x, %v; want %g", text, r.Bits, err, x)
			}
		}
	})
}
