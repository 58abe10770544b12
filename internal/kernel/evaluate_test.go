package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"everyfloat.example/everyfloat/internal/number"
)

func sameFloat64Bits(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
func sameFloat32Bits(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }

func randomValues(rng *rand.Rand, dst []float64) []float64 {
	for i := range dst {
		dst[i] = rng.NormFloat64()
	}
	return dst
}

func TestEvaluationMatchesItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for n := range 100 {
		// The last element is out of bounds, and must stay as it is.
		got := randomValues(rng, make([]float64, n+1))
		want := slices.Clone(got)
		check := func(kernel string) {
			if !slices.EqualFunc(got, want, sameFloat64Bits) {
				t.Fatalf("%s of %d: got %x, want %x", kernel, n, got, want)
			}
		}
		c := randomValues(rng, make([]float64, 11))
		Polynomial(got[:n], (*[7]float64)(c), -0.75, 0x1p-6)
		polynomialPlain(want[:n], (*[7]float64)(c), -0.75, 0x1p-6)
		check("Polynomial")

		phase := Phase{float64(rng.IntN(1<<20)) * 0x1p-18, float64(rng.IntN(1<<20))*0x1p-19 - 1, c[0] * 0x1p-41, c[1] * 0x1p-41}
		Wave(got[:n], (*[11]float64)(c), &phase)
		wavePlain(want[:n], (*[11]float64)(c), &phase, 0)
		check("Wave")

		divisors := randomValues(rng, make([]float64, n))
		Divide(got[:n], divisors)
		for i, d := range divisors {
			want[i] /= d
		}
		check("Divide")
	}
}

func TestRampWraps(t *testing.T) {
	for n := range 40 {
		nearest, residual := make([]uint32, n+1), make([]float32, n+1)
		Ramp(nearest[:n], residual, 0xfffffff0, 3, 0.25)
		for i := range n {
			if nearest[i] != 0xfffffff0+3*uint32(i) || residual[i] != 0.25 {
				t.Fatalf("element %d of %d is %08x, %g", i, n, nearest[i], residual[i])
			}
		}
		if nearest[n] != 0 || residual[n] != 0 {
			t.Fatalf("a ramp of %d overran", n)
		}
	}
}

func TestNarrowInEveryLane(t *testing.T) {
	rule := Narrowing{Margin: 3, Least: 0x3e800000, Most: 0x41000000, Offset: 1}
	open := math.Float32frombits(Undecided)
	const ulp64, midpoint = 0x1p-52, 1 + 0x1p-24
	for _, c := range []struct {
		value    float64
		nearest  uint32
		residual float32
	}{
		{1 + 3*ulp64, 0x3f800000, open},
		{1 + 4*ulp64, 0x3f800000, 0x1p-27},
		{-1.5 + 3*ulp64, 0xbfc00000, open},
		{-1.5 + 4*ulp64, 0xbfc00000, -0x1p-27},
		{midpoint - 4*ulp64, 0x3f800000, number.MostResidual},
		{midpoint - 3*ulp64, 0x3f800000, open},
		{midpoint + 3*ulp64, 0x3f800001, open},
		{midpoint + 4*ulp64, 0x3f800001, -number.MostResidual},
		{2 - 0x1p-25, 0x40000000, -0.25},
		{0.25 + 0x1p-27, 0x3e800000, 0.25},
		{-0.25 + 0x5p-28, 0xbe7fffff, open},
		{8 + 0x1p-22, 0x41000000, 0.25},
		{8 + 0x5p-22, 0x41000001, open},
		{math.Inf(1), 0x7f800000, open},
	} {
		const n = 35 // two turns of the widest loop, and some for the twin
		for lane := range n {
			values := slices.Repeat([]float64{1 + 0x1p-25}, n)
			wantNearest, wantResidual := slices.Repeat([]uint32{0x3f800000 - 1}, n), slices.Repeat([]float32{0.25}, n)
			values[lane], wantNearest[lane], wantResidual[lane] = c.value, c.nearest-1, c.residual
			nearest, residual := make([]uint32, n), make([]float32, n)
			undecided := Narrow(nearest, residual, values, &rule)
			if !slices.Equal(nearest, wantNearest) || !slices.EqualFunc(residual, wantResidual, sameFloat32Bits) ||
				undecided != sameFloat32Bits(c.residual, open) {
				t.Fatalf("%x in lane %d: got %08x, %x, %t", c.value, lane, nearest, residual, undecided)
			}
		}
	}
}

func TestNarrowMatchesItsTwin(t *testing.T) {
	const n = 4099
	values := randomValues(rand.New(rand.NewPCG(2, 2)), make([]float64, n))
	rule := Narrowing{Margin: 1 << 22, Least: 0x3c000000, Most: 0x40000000}
	nearest, residual, wantNearest, wantResidual := make([]uint32, n), make([]float32, n), make([]uint32, n), make([]float32, n)
	if Narrow(nearest, residual, values, &rule) != narrowPlain(wantNearest, wantResidual, values, &rule) ||
		!slices.Equal(nearest, wantNearest) || !slices.EqualFunc(residual, wantResidual, sameFloat32Bits) {
		t.Error("the twins differ")
	}
}
