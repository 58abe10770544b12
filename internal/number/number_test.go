package number

import (
	"math"
	"math/rand/v2"
	"testing"
)

// A format that is only a description must behave as the one that the CPU computes in.
func TestADescribedFloat32IsTheMachines(t *testing.T) {
	described, random := Float("described", 32, 24), rand.New(rand.NewPCG(1, 2))
	inputs := []uint32{0, 1, LeastNormal - 1, LeastNormal, Infinity - 1, Infinity, Infinity + 1, QuietNaN}
	for range 10000 {
		inputs = append(inputs, random.Uint32()>>1)
	}
	for _, size := range inputs {
		for _, bits := range []uint32{size, size | SignBit} {
			x := math.Float32frombits(bits)
			got, wide := described.Value(uint64(bits)), float64(x)
			if described.IsNaN(bits) != math.IsNaN(wide) || described.IsInf(bits) != math.IsInf(wide, 0) || described.IsTiny(bits) != (math.Abs(wide) < 0x1p-126) {
				t.Fatalf("%08x is put in the wrong class", bits)
			}
			if !math.IsNaN(wide) && math.Float64bits(got) != math.Float64bits(wide) {
				t.Fatalf("%08x is %g, not %g", bits, got, wide)
			}
			if size < Infinity-1 && described.ULP(bits, 0) != math.Abs(Float32Value(bits+1)-wide) {
				t.Fatalf("the ULP at %08x is %g", bits, described.ULP(bits, 0))
			}
		}
	}
}

func TestOtherFormatsNeedOnlyADescription(t *testing.T) {
	half, brain, short := Float16, BFloat16, Integer("int16", 16, true, 0)
	for _, c := range []struct {
		format   *Format
		bits     uint32
		value    float64
		position int64
	}{
		{half, 0x7bff, 65504, 0x7bff}, {half, 0x8001, -0x1p-24, -1}, {half, 0xfc00, math.Inf(-1), -0x7c00},
		{brain, 0x3f81, 1 + 0x1p-7, 0x3f81}, {short, 0xffff, -1, -1}, {Uint32, math.MaxUint32, math.MaxUint32, math.MaxUint32},
		{Fixed, 0xffff8000, -0.5, -0x8000},
	} {
		if value, position := c.format.Value(uint64(c.bits)), c.format.Position(c.bits); value != c.value || position != c.position {
			t.Errorf("%s %x is %g, at %d", c.format.Name, c.bits, value, position)
		}
	}
	// Just under 1 the spacing is half that at 1.
	if e := half.Error(0x3c01, 0x3c00, -0.25); e != 2.25 {
		t.Errorf("the error is %g", e)
	}
	if Int32.IsNaN(QuietNaN) || Int32.IsTiny(1) || !Int32.IsFinite(Infinity) || Int32.Flush(1) != 1 || !Float64.IsSignalling(0x7ff0000000000001) {
		t.Error("an integer is taken for a float, or a float64 for a float32")
	}
}
