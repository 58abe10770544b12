package suites_test

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/source/library"
	"everyfloat.example/everyfloat/suites"
)

func ofSeveral() []*suites.Suite {
	return slices.DeleteFunc(suites.All(), func(s *suites.Suite) bool { return len(s.Spec().Args) == 1 })
}

func must(s *suites.Suite, err error) *suites.Suite {
	if err != nil {
		panic(err)
	}
	return s
}

// plansOf returns a function's sample, and a plan for each of its float32 arguments that holds the others at value.
func plansOf(s *suites.Suite, value string) []*suites.Suite {
	if s.Spec().Args[1] != suites.Float32 {
		return []*suites.Suite{s, must(s.Fix("n=-3"))}
	}
	names, plans := []string{"x", "y", "z"}[:len(s.Spec().Args)], []*suites.Suite{s}
	for _, varied := range names {
		var held []string
		for _, name := range names {
			if name != varied {
				held = append(held, name+"="+value)
			}
		}
		plans = append(plans, must(s.Fix(held...)))
	}
	return plans
}

func mustPassEveryPlan(t *testing.T, s *suites.Suite, candidate source.Source) {
	t.Helper()
	for i, plan := range plansOf(s, "-2.4") {
		if i == 0 {
			mustPass(t, runner.Plan{Suite: plan, Candidate: candidate, Depth: suites.Quick})
		} else {
			mustPass(t, runner.Plan{Suite: plan, Candidate: candidate, Ranges: runsInEveryBinade(64), Policy: results.Policy{Monotonic: true}})
		}
	}
}

func TestArithmeticAgainstTheHardware(t *testing.T) {
	for _, s := range []*suites.Suite{suites.Add, suites.Sub, suites.Mul, suites.Div, suites.Fminimum, suites.Fmaximum} {
		mustPassEveryPlan(t, s, source.Go())
	}
}

func TestSeveralAgainstGlibc(t *testing.T) {
	testkit.NeedVersion(t, library.Host(), "glibc 2.36 "+runtime.GOARCH)
	for _, s := range []*suites.Suite{suites.FMA, suites.Fmin, suites.Fmax, suites.Fminimum, suites.Fmaximum} {
		mustPassEveryPlan(t, s, library.Host())
	}
	for _, s := range []*suites.Suite{suites.Pow, suites.Atan2, suites.Hypot, suites.Fmod, suites.Remainder} {
		limit := results.Policy{Limits: []results.Limit{{ULP: 1.6}}}
		mustPass(t, runner.Plan{Suite: s, Candidate: library.Host(), Depth: suites.Quick, Modes: nearestOnly, Policy: limit})
	}
}

// Users' recordings hold only indexes, so these hashes must never change, on any architecture.
func TestStreamsNeverChange(t *testing.T) {
	known := pinned(t, "v1-streams.txt")
	for _, s := range ofSeveral() {
		hash := xxh3.New()
		for _, sample := range []*suites.Suite{s, must(s.Sample(1<<40, 7))} {
			inputs := sample.Inputs(suites.Quick).Union(ranges.Span(sample.Size()-100, sample.Size()))
			buffer := make([]block.Args, block.Size)
			for b := range block.Cut(inputs) {
				sealed.Of(sample).Prepare(b, buffer)
				if last := b.N - 1; b.Args[last] != sample.Args(b.Index(last)) {
					t.Fatalf("%s: index %x has other arguments in a block than alone", sample.Spec(), b.Index(last))
				}
				_, _ = hash.Write(block.Bytes(b.Args))
			}
		}
		if line := fmt.Sprintf("%s %016x", s.Name(), hash.Sum64()); !strings.Contains(known, line) {
			t.Errorf("the stream has changed, or the suite is new: %s", line)
		}
	}
}

func TestPlansTileAndComeBackFromTheirSpecs(t *testing.T) {
	for _, s := range ofSeveral() {
		plans := slices.Concat(plansOf(s, "2.4"), plansOf(s, "-0"), plansOf(s, "ffa00000"),
			[]*suites.Suite{must(s.Sample(1, 0)), must(s.Sample(1000, 1<<63)), must(s.Sample(1<<40, 0))})
		for _, plan := range plans {
			var all ranges.Set
			var count uint64
			for _, r := range plan.Ranges() {
				all, count = all.Union(r.Set), count+r.Set.Count()
			}
			if count != plan.Size() || !slices.Equal(all, ranges.Span(0, count)) {
				t.Errorf("%s: the ranges hold %d inputs, in %s", plan.Spec(), count, all)
			}
			if again, err := suites.FromSpec(plan.Spec()); err != nil || again.Args(count-1) != plan.Args(count-1) {
				t.Errorf("%s does not come back: %v", plan.Spec(), err)
			}
		}
	}
}

func TestSeedsDifferAndLongerStreamsHoldShorterOnes(t *testing.T) {
	fifthOfLast := func(s *suites.Suite) [3]uint64 { return s.Args(s.Ranges()[len(s.Ranges())-1].Set[0].Lo + 5) }
	if short := fifthOfLast(must(suites.Pow.Sample(100, 0))); short != fifthOfLast(suites.Pow) || short == fifthOfLast(must(suites.Pow.Sample(100, 1))) {
		t.Error("the input does not depend on the seed alone")
	}
}

func TestFixedRangesMeanWhatTheySay(t *testing.T) {
	s := must(suites.Pow.Fix("y=2"))
	for name, want := range map[string]string{
		"overflow":  "5f800000:7f800000, df800000:ff800000", // from 2^64
		"underflow": "00000001:20000000, 80000001:a0000000", // under 2^-63
	} {
		if got, err := s.ParseRange(name); err != nil || got.String() != want {
			t.Errorf("%s is %s, %v", name, got, err)
		}
	}
}

// An input is hard if its true value is on a rounding boundary or within 2^-19 ULP of one.
func TestFamiliesHitWhatTheyAimAt(t *testing.T) {
	hard := func(_ uint32, residual float64) bool { return min(residual, 0.5-residual) < 0x1p-19 }
	for name, aim := range map[string]struct {
		hits  func(size uint32, residual float64) bool
		share float64
	}{
		"hardest": {func(_ uint32, residual float64) bool { return residual > 0 && min(residual, 0.5-residual) <= 0x1p-25 }, 1},
		"hard":    {hard, 0.25}, "exact": {hard, 0.25}, "tie": {hard, 0.25}, "twice": {hard, 0.25},
		"overflow":  {func(size uint32, _ float64) bool { return size >= 0x7f7ffff0 }, 0.25},
		"underflow": {func(size uint32, _ float64) bool { return size <= 0x00800000 }, 0.25},
	} {
		for _, s := range ofSeveral() {
			set, err := s.ParseRange(name)
			if err != nil {
				continue
			}
			set = set.Intersect(s.Inputs(suites.Short))
			var hits float64
			forTruth(s, set, func(_ *block.Block, out *block.Outputs) {
				for i, bits := range out.Bits[ranges.Nearest] {
					if aim.hits(bits&math.MaxInt32, math.Abs(float64(out.Residual[i]))) {
						hits++
					}
				}
			})
			if share := hits / float64(set.Count()); !(share >= aim.share) {
				t.Errorf("%s: %.0f%% of %s is on target", s.Name(), 100*share, name)
			}
		}
	}
}

func TestPlansThatDoNotFitAreRefused(t *testing.T) {
	for held, s := range map[string]*suites.Suite{"x=1": suites.Sin, "z=1": suites.Pow, "x=1,y=1": suites.Pow, "y=1": suites.FMA} {
		if _, err := s.Fix(strings.Split(held, ",")...); !errors.Is(err, suites.ErrArguments) {
			t.Errorf("%s with %s: got %v", s.Name(), held, err)
		}
	}
}

func TestCatchesFMAThatRoundsTwice(t *testing.T) {
	const input = "97000800,1cfff001,00010002"
	twice := suites.FMA.GoFunc()
	mustCatch(t, must(suites.FMA.List(input)), twice, input, "00010001")
	// A repair for normal results alone leaves that input wrong, and the default depth must still see it.
	mustCatch(t, suites.FMA, func(x, y, z float32) float32 {
		if right := oracle.FMA.Round(x, y, z, ranges.Nearest); !(math.Abs(float64(right)) < 0x1p-126) {
			return right
		}
		return twice.(func(x, y, z float32) float32)(x, y, z)
	}, "", "")
}

// numberOrLesser is a minimum that takes -0 and +0 for equal.
func numberOrLesser(x, y float32) float32 {
	if y < x || math.IsNaN(float64(x)) {
		return y
	}
	return x
}

func TestCatchesTheSignOfZeroInMinimum(t *testing.T) {
	mustCatch(t, suites.Fminimum, func(x, y float32) float32 {
		if x == y {
			return x
		}
		return min(x, y)
	}, "00000000,80000000", "80000000")
}

func TestFminAllowsWhatCDoesAndNoMore(t *testing.T) {
	mustPass(t, runner.Plan{Suite: suites.Fmin, Candidate: source.Func(numberOrLesser), Depth: suites.Short})
	const signalling, quiet, one, minusZero = 0x7fa00000, 0x7fc00000, 0x3f800000, 0x80000000
	for _, c := range []struct {
		s       *suites.Suite
		args    [3]uint64
		got     uint32
		allowed bool
	}{
		{suites.Fmax, [3]uint64{0, minusZero}, minusZero, true},
		{suites.Fmin, [3]uint64{signalling, one}, quiet, true},
		{suites.Fmin, [3]uint64{minusZero, minusZero}, 0, false},
		{suites.Fmin, [3]uint64{minusZero, 1}, 0, false},
		{suites.Fmin, [3]uint64{one, one | minusZero}, 0, false},
		{suites.Fmin, [3]uint64{0, minusZero}, 1, false},
		{suites.Fmin, [3]uint64{quiet, one}, quiet, false},
		{suites.Add, [3]uint64{signalling, one}, quiet + 1, false}, // or --nan bits would pass it
	} {
		if c.s.Allows(c.args, c.got) != c.allowed {
			t.Errorf("%s%08x giving %08x: allowed should be %t", c.s.Name(), c.args, c.got, c.allowed)
		}
	}
}

// A real library has this fault, since y/x underflows there.
func TestCatchesAtan2InTheWrongQuadrant(t *testing.T) {
	mustCatch(t, suites.Atan2, func(y, x float32) float32 {
		if y == -0x1p-149 && x == -2 {
			return math.Pi
		}
		return oracle.Atan2.Round(y, x, ranges.Nearest)
	}, "80000001,c0000000", "c0490fdb")
}

func TestHardestInputsCatchRoundingThroughFloat64(t *testing.T) {
	for _, s := range []*suites.Suite{suites.Pow, suites.Atan2} {
		hardest, err := s.ParseRange("hardest")
		if err != nil {
			t.Fatal(err)
		}
		if result := sweep(t, runner.Plan{Suite: s, Candidate: source.Go(), Ranges: hardest, Modes: nearestOnly}); result.Mismatches == 0 {
			t.Errorf("%s: none of %d was misrounded", s.Name(), result.Inputs)
		}
	}
}
