//go:build mpfr

package verify

import (
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// acrossBinades returns a run of n inputs across the start of one binade in every stride.
func acrossBinades(n, stride uint64) ranges.Set {
	runs := []ranges.Interval{{Hi: n}}
	for start := stride << 23; start < 1<<32; start += stride << 23 {
		runs = append(runs, ranges.Interval{Lo: start - n/2, Hi: start + n/2})
	}
	return ranges.NewSet(runs...)
}

func mustAgree(t *testing.T, check func(*suites.Suite, Truth, ranges.Set) (Tally, error), s *suites.Suite, inputs ranges.Set) {
	t.Helper()
	if agreed, err := check(s, sealed.Of(s).Truth, inputs); err != nil || agreed.Total() != inputs.Count() {
		t.Errorf("%s: %d of %d inputs agreed: %v", s.Spec(), agreed.Total(), inputs.Count(), err)
	}
}

func TestSeveralAgainstMPFR(t *testing.T) {
	for _, s := range suites.All() {
		if len(s.Spec().Args) == 1 {
			continue
		}
		mustAgree(t, CheckByMPFR, s, s.Inputs(suites.Quick))
		sections := []string{"y=2.4", "y=-3", "x=-2", "x=1.1"}
		if s.Spec().Args[1] != suites.Float32 {
			sections = []string{"n=1", "n=3", "n=-2", "n=-140", "n=100000"}
		} else if s == suites.FMA {
			sections = []string{"y=2.4,z=-1", "x=1e-30,z=1e-40", "x=3,y=-0.5"}
		}
		for _, held := range sections {
			fixed, err := s.Fix(strings.Split(held, ",")...)
			if err != nil {
				t.Fatal(err)
			}
			mustAgree(t, CheckByMPFR, fixed, fixed.Inputs(suites.Short).Union(acrossBinades(128, 7)))
		}
	}
}

func TestExactFunctionsOnSomeRuns(t *testing.T) {
	checked := 0
	for _, s := range suites.All() {
		if IsExact(s) {
			inputs := acrossBinades(4096, 1)
			if s.Spec().Sampled {
				inputs = s.Inputs(suites.Quick).Union(acrossBinades(4096, 13).Intersect(ranges.Span(0, s.Size())))
			}
			mustAgree(t, CheckExact, s, inputs)
			checked++
		}
	}
	if checked < 16 {
		t.Errorf("only %d functions were checked", checked)
	}
}

func TestAFaultInOneModeIsNamed(t *testing.T) {
	const index = 1000
	for s, check := range map[*suites.Suite]func(*suites.Suite, Truth, ranges.Set) (Tally, error){
		suites.Round: CheckExact, suites.FromInt32: CheckExact, suites.Add: CheckByMPFR, suites.FMA: CheckByMPFR,
	} {
		for _, mode := range ranges.AllModes() {
			_, err := check(s, func(b *block.Block, modes []ranges.Mode, out *block.Outputs) {
				sealed.Of(s).Truth(b, modes, out)
				out.Bits[mode][index] ^= signBit >> 1 // which changes a NaN too
			}, ranges.Span(0, 2*index))
			if input, _ := s.Input(index); err == nil || !strings.Contains(err.Error(), input) {
				t.Errorf("%s, %s: got %v", s.Name(), mode, err)
			}
		}
	}
}

func TestPairSearchFindsHardInputs(t *testing.T) {
	for name, search := range PairSearches {
		if found, err := search.Hardest(name, 1<<10); err != nil || len(found) == 0 || found[0].Distance > 0x1p-23 {
			t.Errorf("%s: got %+v, %v", name, found, err)
		}
	}
}
