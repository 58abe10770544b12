//go:build mpfr

package oracle_test

import (
	"math"
	"math/big"
	"testing"

	"everyfloat.example/everyfloat/internal/tools/mpfr"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

func forSeveralInMPFR(t *testing.T, visit func(s *suites.Suite, f *oracle.Ternary, precise mpfr.Several)) {
	forSeveral(func(s *suites.Suite, f *oracle.Ternary) {
		precise, err := mpfr.FindSeveral(s.Name())
		if err != nil {
			t.Fatal(err)
		}
		visit(s, f, precise)
	})
}

func TestRoundOfSeveralAgainstMPFR(t *testing.T) {
	forSeveralInMPFR(t, func(s *suites.Suite, f *oracle.Ternary, precise mpfr.Several) {
		everyNth(s, suites.Short, 1, func(args [3]uint64) {
			a, b, c := floats(args)
			for mode, want := range precise.At(args).Rounded {
				if got := math.Float32bits(f.Round(a, b, c, ranges.Mode(mode))); got != want {
					t.Fatalf("%s%08x, %s: got %08x, want %08x", s.Name(), args, ranges.Mode(mode), got, want)
				}
			}
		})
	})
}

func TestProxiesKeepToTheirBoundsAgainstMPFR(t *testing.T) {
	bounds := map[string]float64{"powf": 5, "powrf": 5, "atan2f": 10, "atan2pif": 12, "hypotf": 2} // in float64 ULPs, as each file derives
	forSeveralInMPFR(t, func(s *suites.Suite, f *oracle.Ternary, precise mpfr.Several) {
		if bounds[s.Name()] == 0 {
			return
		}
		var worst float64
		everyNth(s, suites.Quick, 1, func(args [3]uint64) {
			y := f.Proxy(floats(args))
			besideBoundary := (math.Float64bits(y)+1)%(1<<28) <= 2 // put there by a slower tier
			if size := math.Abs(y); !(size > 0x1p-170 && size < 0x1p128) || besideBoundary {
				return
			}
			truth := precise.Value(args, 100)
			off, _ := new(big.Float).Sub(big.NewFloat(y), truth).Float64()
			worst = max(worst, math.Ldexp(math.Abs(off), 53-truth.MantExp(nil)))
		})
		if t.Logf("%s errs by %.2f float64 ULPs", s.Name(), worst); !(worst > 0 && worst < bounds[s.Name()]) {
			t.Errorf("%s breaks its bound of %g", s.Name(), bounds[s.Name()])
		}
	})
}

func TestValueOfSeveralAgainstMPFR(t *testing.T) {
	const prec = 150
	for _, s := range suites.All() {
		precise, err := mpfr.FindSeveral(s.Name())
		if err != nil { // the tests of package verify refuse a function that MPFR cannot check
			continue
		}
		everyNth(s, suites.Short, 41, func(args [3]uint64) {
			got, want := s.TrueValue(args, prec), precise.Value(args, prec+64)
			switch {
			case got == nil && want == nil:
			case got == nil || want == nil:
				t.Errorf("%s%08x: only one is NaN", s.Name(), args)
			case got.Cmp(want) == 0 || max(want.MantExp(nil), -want.MantExp(nil)) > 65000:
			case got.IsInf() || want.IsInf() || new(big.Float).Sub(got, want).MantExp(nil) > want.MantExp(nil)-prec:
				t.Errorf("%s%08x: got %x, want %x", s.Name(), args, got, want)
			}
		})
	}
}
