package number

import (
	"errors"
	"math"
	"testing"
)

var smallFormats = []*Format{Float16, BFloat16, E4M3, E5M2}

func TestSmallValuesGoToFloat32AndTextAndBack(t *testing.T) {
	for _, f := range smallFormats {
		for bits := range 2 * f.SignBit() {
			if back, rest := f.FromFloat32(f.ToFloat32(bits), 0); back != bits || rest != 0 {
				t.Fatalf("%s %x comes back as %x with %g", f.Name, bits, back, rest)
			}
			if bits%7 != 0 || f.IsNaN(bits) {
				continue
			}
			if r, err := f.Read(f.Decimal(uint64(bits)), NoBits); err != nil || r.Bits != uint64(bits) || r.Fit != Held {
				t.Fatalf("%s %x prints as %s, which reads as %+v: %v", f.Name, bits, f.Decimal(uint64(bits)), r, err)
			}
		}
	}
}

func TestATraceDecidesATie(t *testing.T) {
	for _, f := range smallFormats {
		for bits := range f.Infinity() {
			x := f.Value(uint64(bits))
			tie := math.Float32bits(float32(x + f.SpacingAt(x)/2))
			below, fromBelow := f.FromFloat32(tie, -LeastResidual)
			even, fromEven := f.FromFloat32(tie, 0)
			above, fromAbove := f.FromFloat32(tie, LeastResidual)
			if below != bits || even != (bits+1)&^1 || above != bits+1 || fromBelow != MostResidual || fromEven != 0.5-float32(bits%2) || fromAbove != -MostResidual {
				t.Fatalf("after %s %x: %x %g, %x %g, %x %g", f.Name, bits, below, fromBelow, even, fromEven, above, fromAbove)
			}
		}
	}
}

func TestSmallNumbersAreRoundedOnce(t *testing.T) {
	for text, want := range map[string]Reading{
		"1.00048828125": {Bits: 0x3c00, Fit: Rounded}, "1.00048828125000000000000001": {Bits: 0x3c01, Fit: Rounded}, "0.1": {Bits: 0x2e66, Fit: Rounded},
		"65519": {Bits: 0x7bff, Fit: Rounded}, "-0.5": {Bits: 0xb800}, "1.5f16": {Bits: 0x3e00}, "1e-9": {Fit: Lost}, "np.float16(0.25)": {Bits: 0x3400}, "pi": {Bits: 0x4248, Fit: Rounded},
	} {
		if r, err := Float16.Read(text, BareBits); err != nil || r.Bits != want.Bits || r.Fit != want.Fit {
			t.Errorf("%s gave %x with fit %d: %v", text, r.Bits, r.Fit, err)
		}
	}
	for f, text := range map[*Format]string{Float16: "65520", E4M3: "465", BFloat16: "3.4e38"} {
		if _, err := f.Read(text, BareBits); !errors.Is(err, ErrRange) {
			t.Errorf("%s as a %s: %v", text, f.Name, err)
		}
	}
	if _, err := E4M3.Read("inf", BareBits); err == nil || E4M3.IsInf(0x7f) || !E4M3.IsFinite(0x78) || E4M3.Value(0x7e) != 448 {
		t.Error("E4M3 has an infinity")
	}
}
