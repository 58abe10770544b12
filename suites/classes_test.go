package suites_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/tools/verify"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// forRoundedSuites visits the suite of every function that package oracle has to round.
func forRoundedSuites(t *testing.T, visit func(t *testing.T, s *suites.Suite, f verify.Function)) {
	for _, f := range verify.Functions() {
		t.Run(f.Name, func(t *testing.T) {
			s, err := suites.Lookup(f.Name)
			if err != nil {
				t.Fatal(err)
			}
			if s.Unary() != f.Oracle {
				t.Fatal("the suite has another function's oracle")
			}
			visit(t, s, f)
		})
	}
}

func roundBits(f *oracle.Unary, input uint64, mode ranges.Mode) float64 {
	return float64(f.Round(math.Float32frombits(uint32(input)), mode))
}

// claims says, for each range whose name promises something, whether an input is as promised.
var claims = map[string]func(f *oracle.Unary, input uint64) bool{
	"domain": func(f *oracle.Unary, input uint64) bool {
		return input&^(1<<31) <= 0x7f800000 && math.IsNaN(roundBits(f, input, ranges.Nearest))
	},
	"pole": func(f *oracle.Unary, input uint64) bool {
		return input&^(1<<31) < 0x7f800000 && math.IsInf(roundBits(f, input, ranges.Zero), 0)
	},
	"overflow": func(f *oracle.Unary, input uint64) bool {
		return math.IsInf(roundBits(f, input, ranges.Nearest), 0) && !math.IsInf(roundBits(f, input, ranges.Zero), 0)
	},
	"underflow": func(f *oracle.Unary, input uint64) bool {
		return input&^(1<<31) < 0x7f800000 && math.Abs(roundBits(f, input, ranges.Nearest)) < 0x1p-126
	},
	"saturated": func(f *oracle.Unary, input uint64) bool {
		return roundBits(f, input, ranges.Nearest) == roundBits(f, input&(1<<31)|0x7f800000, ranges.Nearest)
	},
}

func TestRangesTileAndMeanWhatTheySay(t *testing.T) {
	forRoundedSuites(t, func(t *testing.T, s *suites.Suite, f verify.Function) {
		var all ranges.Set
		var count uint64
		for _, r := range s.Ranges() {
			all, count = all.Union(r.Set), count+r.Set.Count()
			for _, v := range r.Set {
				for _, input := range []uint64{v.Lo - 1, v.Lo, (v.Lo + v.Hi) / 2, v.Hi - 1, v.Hi} {
					if holds := claims[r.Name]; holds != nil && input < 1<<32 && holds(f.Oracle, input) != r.Set.Contains(input) {
						t.Errorf("%08x is on the wrong side of the edge of %s", input, r.Name)
					}
				}
				x, y := float64(math.Float32frombits(uint32(v.Hi-1))), roundBits(f.Oracle, v.Hi-1, ranges.Nearest)
				if r.Name == "tiny" && strings.Contains(r.About, "nearest result") && y != x && y != roundBits(f.Oracle, 0, ranges.Nearest) {
					t.Errorf("%g is called tiny, but gives %g", x, y)
				}
			}
		}
		if count != 1<<32 || all.Count() != 1<<32 {
			t.Errorf("the ranges hold %d inputs, %d of them distinct", count, all.Count())
		}
		want := map[verify.Symmetry]suites.Symmetry{verify.Odd: suites.Odd, verify.Even: suites.Even}[f.Symmetry]
		hasSign := slices.ContainsFunc(s.Ranges(), func(r ranges.Range) bool { return r.Name == "sign" })
		if s.Symmetry() != want || hasSign != (want != suites.Asymmetric) {
			t.Errorf("symmetry %q, with a range sign: %t", s.Symmetry(), hasSign)
		}
	})
}

func TestMonotonicIntervalsAre(t *testing.T) {
	forRoundedSuites(t, func(t *testing.T, s *suites.Suite, f verify.Function) {
		rising, falling := s.Monotonic()
		for trend, set := range map[float64]ranges.Set{1: rising, -1: falling} {
			for _, v := range set {
				inputs := []uint64{v.Lo + 1, v.Hi - 2, v.Hi - 1}
				for input := v.Lo; input < v.Hi; input += v.Count()/64 + 1 {
					inputs = append(inputs, input)
				}
				if slices.Sort(inputs); v.Lo >= 1<<31 {
					slices.Reverse(inputs)
				}
				for i := range inputs[1:] {
					if a, b := roundBits(f.Oracle, inputs[i], ranges.Up), roundBits(f.Oracle, inputs[i+1], ranges.Up); !(trend*a <= trend*b) {
						t.Errorf("%08x gives %g, and %08x gives %g", inputs[i], a, inputs[i+1], b)
					}
				}
			}
		}
	})
}

func TestShortDepthHoldsHardCases(t *testing.T) {
	forRoundedSuites(t, func(t *testing.T, s *suites.Suite, f verify.Function) {
		nearest, residual := make([]uint32, 1), make([]float32, 1)
		for _, v := range s.Inputs(suites.Short) {
			// Edges come with their neighbours, so an input alone is a hard case.
			if f.Oracle.Fill(uint32(v.Lo), nearest, residual); v.Count() == 1 && math.Abs(float64(residual[0])) > 0.5-0x1p-22 {
				return
			}
		}
		t.Error("no input is within 2^-22 ULP of a midpoint")
	})
}

func TestGoFuncIsTheSameFunction(t *testing.T) {
	forRoundedSuites(t, func(t *testing.T, s *suites.Suite, f verify.Function) {
		goFunc, ok := s.GoFunc().(func(float32) float32)
		for _, x := range []float32{0.3, 1.7} {
			if want := f.Oracle.Round(x, ranges.Nearest); ok && !math.IsNaN(float64(want)) && goFunc(x) != want {
				t.Errorf("Go gives %g at %g, not %g", goFunc(x), x, want)
			}
		}
	})
}
