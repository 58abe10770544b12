//go:build mpfr

package oracle_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"everyfloat.example/everyfloat/internal/tools/mpfr"
	"everyfloat.example/everyfloat/internal/tools/verify"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

func findInMPFR(t *testing.T, name string) mpfr.Unary {
	t.Helper()
	precise, err := verify.Precise(name)
	if err != nil {
		t.Fatal(err)
	}
	return precise
}

// suiteInputs returns a function's hard cases, and the edges of its ranges and of every binade.
func suiteInputs(t *testing.T, name string) (inputs []uint32) {
	t.Helper()
	s, err := suites.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range s.Inputs(suites.Short) {
		for input := v.Lo; input < v.Hi; input++ {
			inputs = append(inputs, uint32(input))
		}
	}
	return inputs
}

// disagreements compares inputs with MPFR, each in the middle of a run and then alone in every mode.
func disagreements(t *testing.T, name string, f *oracle.Unary, inputs []uint32) (found []uint32) {
	t.Helper()
	truth := findInMPFR(t, name)
	nearest, residual := make([]uint32, 64), make([]float32, 64)
	for _, input := range inputs {
		want := truth.At(uint64(input))
		f.Fill(input&^63, nearest, residual)
		wrong := verify.Compare(nearest[input%64], residual[input%64], want) != nil
		for _, mode := range ranges.AllModes() {
			wrong = wrong || math.Float32bits(f.Round(math.Float32frombits(input), mode)) != want.Rounded[mode]
		}
		if wrong {
			found = append(found, input)
		}
	}
	return found
}

func TestAgainstMPFR(t *testing.T) {
	for _, f := range verify.Functions() {
		t.Run(f.Name, func(t *testing.T) {
			inputs := append(sample(4000), suiteInputs(t, f.Name)...)
			for _, edge := range edges(f.Oracle) {
				inputs = append(inputs, edge-2, edge-1, edge, edge+1, edge+2)
			}
			for quarters := -800; quarters <= 800; quarters++ { // where exact results, poles and zeros are
				inputs = append(inputs, math.Float32bits(float32(quarters)/4))
			}
			if found := disagreements(t, f.Name, f.Oracle, inputs); len(found) > 0 {
				t.Errorf("MPFR disagrees at %08x", found)
			}
		})
	}
}

func TestAsinAgainstMPFRWhereverTheFastTierIsUndecided(t *testing.T) {
	var undecided []uint32
	watched := oracle.Asin.Watched(func(x float64) { undecided = append(undecided, math.Float32bits(float32(x))) }, func() {})
	nearest, residual := make([]uint32, 4096), make([]float32, 4096)
	for first := uint64(0); first < 1<<32; first += 4096 {
		watched.Fill(uint32(first), nearest, residual)
	}
	t.Logf("%d inputs were undecided", len(undecided))
	if len(undecided) == 0 {
		t.Fatal("the watch saw nothing")
	}
	if found := disagreements(t, "asin", oracle.Asin, append(undecided, sample(100_000)...)); len(found) > 0 {
		t.Errorf("MPFR disagrees at %08x", found)
	}
}

// An error of 2^-48 is too small to show in a residual, so only an input near a boundary can reveal it.
func TestHardCasesCatchAnErrorOutsideTheBounds(t *testing.T) {
	for _, f := range verify.Functions() {
		skewed := func(by float64) *oracle.Unary {
			if !f.Oracle.IsWritten() {
				return f.Oracle.Skewed(by)
			}
			return formulaOracle(t, fmt.Sprintf("%s(x) * where(1e-6 < abs(x) && abs(x) < 4, 1 + %x, 1)", f.Name, by))
		}
		// Inputs near a power of two can be near a boundary too, but are not the hard cases.
		inputs := slices.DeleteFunc(suiteInputs(t, f.Name), func(input uint32) bool { return (input+2)%(1<<23) <= 4 })
		above := disagreements(t, f.Name, skewed(0x1p-48), inputs)
		below := disagreements(t, f.Name, skewed(-0x1p-48), inputs)
		if len(above)+len(below) == 0 {
			t.Errorf("%s: the planted fault went unseen", f.Name)
		}
	}
}

func TestValueAgainstMPFR(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, f := range verify.Functions() {
		truth := findInMPFR(t, f.Name)
		inputs := []float64{5e-324, -1e-300, 1 + 0x1p-52, -1 + 0x1p-53, 2 - 0x1p-52, 200.5, -4000.25, -1e15 - 0.5, 1e300, -math.MaxFloat64}
		for range 20 {
			inputs = append(inputs, math.Ldexp(rng.NormFloat64(), rng.IntN(14)-8))
		}
		for _, x := range inputs {
			prec := uint(2 + rng.IntN(300))
			got, want := f.Oracle.Value(x, prec), truth.Value(x, prec+64)
			if want != nil && max(want.MantExp(nil), -want.MantExp(nil)) > 65000 {
				limit, _ := want.Float64()
				want = big.NewFloat(limit)
			}
			if got != nil && want != nil && got.Cmp(want) == 0 {
				continue
			}
			if got == nil || want == nil || want.IsInf() || got.IsInf() {
				if got != want {
					t.Errorf("%s(%x): got %x, want %x", f.Name, x, got, want)
				}
			} else if off := new(big.Float).Sub(got, want); off.Sign() != 0 && off.MantExp(nil) > want.MantExp(nil)-int(prec) {
				t.Errorf("%s(%x) to %d bits: got %x, want %x", f.Name, x, prec, got, want)
			}
		}
	}
}
