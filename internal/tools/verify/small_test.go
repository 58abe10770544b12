//go:build mpfr

package verify

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/tools/mpfr"
	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// The digests show that a function of one argument still gives the results that were verified on every input.
func TestSmallFormatsAgainstMPFR(t *testing.T) {
	digests := verified(t)
	for _, format := range number.SmallNames[suites.Type]() {
		all, err := SuitesIn(format)
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range all {
			t.Run(s.Name(), func(t *testing.T) {
				t.Parallel()
				mustAgree(t, CheckByMPFR, s, narrowly(s))
				if s.Size() <= 1<<16 && !s.Spec().Own {
					mustHaveDigest(t, s, digests[s.Name()])
				}
			})
		}
	}
}

func narrowly(s *suites.Suite) ranges.Set {
	switch {
	case s.Size() <= 1<<16:
		return Spread(s, 1<<13).Union(aroundSpecials(s))
	case !HasScreen(s):
		return Spread(s, 1<<15).Union(s.Inputs(suites.Short))
	case isConversion(s):
		return Spread(s, 1<<22).Union(s.Inputs(suites.Quick))
	}
	return Spread(s, 1<<22).Union(s.Inputs(suites.Short))
}

// aroundSpecials returns the inputs at and beside the zeros, the ones and the infinities.
func aroundSpecials(s *suites.Suite) (inputs ranges.Set) {
	for _, x := range []float64{0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1)} {
		bits := uint64(argumentFormat(s).Encode(x))
		inputs = inputs.Union(ranges.Span(max(bits, 2)-2, min(bits+3, s.Size())))
	}
	return inputs
}

func TestFaultsInSmallFormatsAreNamed(t *testing.T) {
	faults := map[string]func(out *block.Outputs, i int){
		"poor residual": func(out *block.Outputs, i int) {
			if !out.HasResidual {
				clear(out.Residual)
			}
			out.Residual[i], out.HasResidual = out.Residual[i]+0x1p-20, true
		},
		"wrong side": func(out *block.Outputs, i int) {
			if !out.HasResidual {
				clear(out.Residual)
			}
			if out.Residual[i], out.HasResidual = -out.Residual[i], true; out.Residual[i] == 0 {
				out.Residual[i] = 0x1p-40
			}
		},
	}
	for _, m := range ranges.AllModes() {
		faults[fmt.Sprint("stray bit in ", m)] = func(out *block.Outputs, i int) { out.Bits[m][i] ^= 1 << 16 }
		faults[fmt.Sprint("a step in ", m)] = func(out *block.Outputs, i int) { out.Bits[m][i] = stepFrom(out.Bits[m][i]) }
	}
	for name, indexes := range map[string][]uint64{
		"expf16": {0x1f79, 0x5000, 0xd000}, "cbrtbf16": {0x0001}, "logf16": {0xbc00}, "sincosbf16.cos": {0x3f80},
		"rintf16": {0x3e00}, "nextupbf16": {0x8001}, "ilogbf16": {0x0003}, "lrintbf16.high": {0x5380}, "e5m2_to_f32": {0x01},
		"f64_to_f16": {0x3c00}, "fmodf16": {0x4500_4000}, "remquobf16.quotient": {0x4500_4040},
		// The screen: ties, traces, overflow, underflow, zeros and NaN.
		"addbf16": {0x3f80_3b80, 0x3f80_0001, 0x3f80_bf80, 0x7f80_ff80}, "divf16": {0x3c00_4200, 0x7bff_0001, 0x0001_7bff},
		"hypotf16": {0x4200_4400, 0x7c00_7e00}, "hypotbf16": {0x7000_0001}, "atan2bf16": {0x0080_3f80, 0x3f80_3f80},
		"powbf16": {0x4000_0001, 0x4040_4000, 0x4000_7000, 0xc000_f000}, "powf16": {0x3c00_7e00, 0xc000_3800, 0xc200_4500},
		"f32_to_f16": {0x44021000, 0x477ff000, 0x33000000}, "f32_to_e4m3": {0x43e80000, 0x43e80001, 0x7f800000},
		"f32_to_e5m2_sat": {0x47700000, 0xff800000},
	} {
		s := lookup(t, name)
		for _, index := range indexes {
			input, _ := s.Input(index)
			for kind, fault := range faults {
				if strings.HasSuffix(name, "quotient") && !strings.Contains(kind, " in ") {
					continue // it has no residual
				}
				_, err := CheckByMPFR(s, planted(sealed.Of(s).Truth, index, fault), ranges.Span(index&^63, index|63+1))
				if want := fmt.Sprintf("%s(%s)", name, input); err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("%s at %s: got %v", kind, want, err)
				}
			}
		}
	}
}

// stepFrom returns a neighbour, or for a quiet NaN of 16 bits an infinity, since any NaN will do.
func stepFrom(bits uint32) uint32 {
	if infinity, ok := map[uint32]uint32{0x7e00: 0x7c00, 0x7fc0: 0x7f80}[bits]; ok {
		return infinity
	}
	return bits ^ 1
}

// The screen and MPFR share no rounding code, so each checks the other, whatever the oracle gives.
func TestTheScreenAcceptsMPFR(t *testing.T) {
	for _, format := range number.SmallNames[suites.Type]() {
		for _, s := range testkit.SuitesIn(format) {
			if !HasScreen(s) {
				continue
			}
			precise, err := findPrecise(s)
			if err != nil {
				t.Fatal(err)
			}
			agreed, err := CheckByMPFR(s, func(b *block.Block, _ []ranges.Mode, out *block.Outputs) {
				for i := range b.N {
					want := precise(b.ArgsAt(i))
					for m, bits := range want.Rounded {
						out.Bits[m][i] = bits
					}
					if out.Residual[i] = 0; want.Residual != 0 {
						out.Residual[i] = float32(math.Copysign(max(math.Abs(want.Residual), 0x1p-40), want.Residual))
					}
					if math.Abs(want.Residual) < 0.5 {
						out.Residual[i] = max(min(out.Residual[i], 0.5-0x1p-25), 0x1p-25-0.5)
					}
				}
				out.HasResidual = true
			}, Spread(s, 1<<14))
			if err != nil || agreed.MPFR > agreed.Total()/10 {
				t.Errorf("%s: %+v, %v", s.Name(), agreed, err)
			}
		}
	}
}

// The fp8 results in nearest follow from the OCP's rules, which round first and then look for an overflow.
func TestConversionsInMPFRGiveKnownValues(t *testing.T) {
	for _, c := range []struct {
		name string
		x    float32
		want [4]uint32 // nearest, toward zero, up and down
	}{
		{"f32_to_f16", 520.25, [4]uint32{0x6010, 0x6010, 0x6011, 0x6010}},
		{"f32_to_f16", -65520, [4]uint32{0xfc00, 0xfbff, 0xfbff, 0xfc00}},
		{"f32_to_f16", 0x1p-25, [4]uint32{0, 0, 1, 0}},
		{"f32_to_bf16", 0x1.1399aap-2, [4]uint32{0x3e8a, 0x3e89, 0x3e8a, 0x3e89}},
		{"f32_to_e4m3", 0x3p-10, [4]uint32{2, 1, 2, 1}},
		{"f32_to_e4m3", 464, [4]uint32{0x7e, 0x7e, 0x7f, 0x7e}},
		{"f32_to_e4m3", -465, [4]uint32{0x7f, 0xfe, 0xfe, 0x7f}},
		{"f32_to_e4m3", 1000, [4]uint32{0x7f, 0x7e, 0x7f, 0x7e}},
		{"f32_to_e4m3", float32(math.Inf(1)), [4]uint32{0x7f, 0x7f, 0x7f, 0x7f}},
		{"f32_to_e4m3_sat", float32(math.Inf(-1)), [4]uint32{0xfe, 0xfe, 0xfe, 0xfe}},
		{"f32_to_e5m2", 61440, [4]uint32{0x7c, 0x7b, 0x7c, 0x7b}},
		{"f32_to_e5m2_sat", float32(math.Inf(1)), [4]uint32{0x7b, 0x7b, 0x7b, 0x7b}},
	} {
		f := mpfr.Conversion(mpfr.Formats["float32"], resultFormat(lookup(t, c.name)))
		if got := f.At(uint64(math.Float32bits(c.x))).Rounded; got != c.want {
			t.Errorf("%s(%v): got %x, want %x", c.name, c.x, got, c.want)
		}
	}
}
