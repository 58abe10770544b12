package suites

import (
	"math"
	"testing"
)

func FuzzParseValue(f *testing.F) {
	for _, text := range []string{"3f800000", "0x1.8p-3", "-1e-45", "nan", "4294967295", "-32768.0", "12345678.0", "1.5f-3", "np.float32(1.5)", "-3*pi/4", "0x3f80_0000U"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, kind := range []Type{Float32, Float64, Int32, Uint32, Fixed} {
			bits, err := kind.Parse(text)
			if err != nil {
				continue
			}
			if again, err := kind.Parse(kind.Hex(bits)); err != nil || again != bits {
				t.Errorf("%s %q is %x, and its hex %x: %v", kind, text, bits, again, err)
			}
			// The sign keeps eight decimal digits from being read as bits.
			signed := kind.Decimal(bits)
			if signed[0] != '-' && signed[0] != '+' {
				signed = "+" + signed
			}
			if again, err := kind.Parse(signed); !math.IsNaN(kind.Value(bits)) && (err != nil || again != bits) {
				t.Errorf("%s %q is %x, and its decimal %x: %v", kind, text, bits, again, err)
			}
		}
	})
}
