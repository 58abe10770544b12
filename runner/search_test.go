package runner_test

import (
	"bytes"
	"errors"
	"io"
	"math"
	"math/bits"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// nearness is 26 where the arguments are those of peak, and one less each time that their distance from it doubles.
func nearness(peak []float32, args ...float32) uint32 {
	var distance uint32
	for i, arg := range args {
		a, b := math.Float32bits(arg), math.Float32bits(peak[i])
		distance |= max(a, b) - min(a, b)
	}
	return uint32(max(0, 26-bits.Len32(distance)))
}

func stepsUp(x float32, steps uint32) float32 {
	return math.Float32frombits(math.Float32bits(x) + steps)
}

var plantedPeak = []float32{3.2171, 0.7093, 11.532}

func peakedProduct(x, y float32) float32 { return stepsUp(x*y, nearness(plantedPeak, x, y)) }

func searchPlan(t *testing.T, suite *suites.Suite, n, seed uint64, candidate any, limit results.Limit) runner.Plan {
	t.Helper()
	search, err := suite.Search(n, seed)
	if err != nil {
		t.Fatal(err)
	}
	return runner.Plan{
		Suite: search, Candidate: source.Func(candidate), Modes: []ranges.Mode{ranges.Nearest},
		Policy: results.Policy{Limits: []results.Limit{limit}},
	}
}

// Nine of the 2^64 inputs break the limit.
func TestASearchFindsAFaultThatASampleMisses(t *testing.T) {
	for seed := range uint64(2) {
		plan := searchPlan(t, suites.Mul, 1<<20, seed, peakedProduct, results.Limit{ULP: 24.5})
		found := sweep(t, plan)
		if !found.Complete || found.Mismatches == 0 || found.Inputs != 1<<20 || found.Exhaustive {
			t.Errorf("seed %d: %s, with a largest error of %g", seed, found.Verdict(), found.Modes[0].MaxError)
		}
		plan.Suite, _ = suites.Mul.Sample(1<<20, seed)
		if sampled := sweep(t, plan); !sampled.Conforms() {
			t.Errorf("seed %d: a sample finds it too", seed)
		}
	}
}

func TestASearchMovesAllOfThreeArguments(t *testing.T) {
	fma := suites.FMA.GoFunc().(func(x, y, z float32) float32)
	peaked := func(x, y, z float32) float32 { return stepsUp(fma(x, y, z), nearness(plantedPeak, x, y, z)) }
	if found := sweep(t, searchPlan(t, suites.FMA, 1<<20, 0, peaked, results.Limit{ULP: 30})); found.Modes[0].MaxError < 16 {
		t.Errorf("the largest error is %g", found.Modes[0].MaxError)
	}
}

func TestASearchMovesAnIntegerArgument(t *testing.T) {
	ldexp := suites.Ldexp.GoFunc().(func(x float32, n int) float32)
	peaked := func(x float32, n int) float32 {
		if near := nearness(plantedPeak, x); near > 0 && n > -100 && n < 100 {
			return stepsUp(ldexp(x, n), near*uint32(200-max(n-77, 77-n)))
		}
		return ldexp(x, n)
	}
	if m := sweep(t, searchPlan(t, suites.Ldexp, 1<<20, 0, peaked, results.Limit{ULP: 1e4})).Modes[0]; m.WorstInput != "404de4f7,0000004d" {
		t.Errorf("the largest error is %g, at %s", m.MaxError, m.WorstInput)
	}
}

// Tiny products are millions of ULP off here, and that must not draw the search from the fault that the policy minds.
func TestASearchFollowsWhatThePolicyMinds(t *testing.T) {
	flushing := func(x, y float32) float32 {
		if p := x * y; math.Abs(float64(p)) < 0x1p-126 && math.Abs(float64(p)) > 0x1p-140 {
			return p * 0
		}
		return peakedProduct(x, y)
	}
	for name, policy := range map[string]results.Policy{
		"an absolute limit": {Limits: []results.Limit{{ULP: 17.5, Absolute: 1e-30}}},
		"a known fault":     {Limits: []results.Limit{{ULP: 17.5}}, Known: []results.KnownFault{{Kinds: []results.Kind{results.Flushed}}}},
	} {
		plan := searchPlan(t, suites.Mul, 1<<20, 0, flushing, results.Limit{})
		plan.Policy = policy
		if m := sweep(t, plan).Modes[0]; m.Finding("16-31-ulp").Count == 0 || m.Finding("16-31-ulp").Count != m.Mismatches {
			t.Errorf("with %s it found %d mismatches: %v", name, m.Mismatches, m.Kinds)
		}
	}
}

func TestASearchIsTheSameHoweverItIsRun(t *testing.T) {
	plan := searchPlan(t, suites.Mul, 1<<20+77, 5, peakedProduct, results.Limit{ULP: 9})
	plan.Modes, plan.Jobs, plan.Worst = []ranges.Mode{ranges.Nearest, ranges.Up}, 1, 50
	whole := sweep(t, plan)
	want := asJSON(t, whole)

	plan.Jobs = 5
	var sofar *results.Result
	stop := errors.New("stop")
	for _, inputs := range []uint64{1 << 16, 3 << 16, 1 << 19, 0} { // within the stream, within two rounds, and to the end
		result, err := runner.SweepFrom(t.Context(), plan, sofar, func(r *results.Result) error {
			if r.Modes[0].Inputs == inputs {
				return stop
			}
			return nil
		})
		if errors.Is(err, stop) == (inputs == 0) {
			t.Fatalf("to stop after %d inputs gave %v", inputs, err)
		}
		if sofar, err = results.ReadJSON(bytes.NewBufferString(asJSON(t, result))); err != nil {
			t.Fatal(err)
		}
	}
	if asJSON(t, sofar) != want {
		t.Error("resumed on five jobs, it gave another result")
	}

	var shards []*results.Result
	for i := range 2 {
		plan.Shard = results.Shard{Index: i + 1, Count: 2}
		shards = append(shards, sweep(t, plan))
	}
	if merged, err := results.Merge(shards...); err != nil || asJSON(t, merged) != want {
		t.Errorf("its shards gave another result: %v", err)
	}

	plan.Shard, plan.Worst = results.Shard{}, 0
	plan.Suite, _ = suites.Mul.Search(1<<20+77, 6)
	if sweep(t, plan).Mismatches == whole.Mismatches {
		t.Error("another seed gave the same count")
	}
}

// An index means other arguments in each round, so a case that was named too late or too early would not hold.
func TestTheWorstCasesOfASearchAreDistinctAndHoldAlone(t *testing.T) {
	plan := searchPlan(t, suites.Mul, 1<<20, 1, peakedProduct, results.Limit{ULP: 9})
	plan.Worst = 200
	m := sweep(t, plan).Modes[0]
	inputs, seen := []string{}, map[string]bool{}
	for _, c := range m.Worst {
		inputs, seen[c.Input] = append(inputs, c.Input), true
	}
	if len(seen) != plan.Worst || inputs[0] != m.WorstInput || m.WorstMismatch.Input != m.WorstInput {
		t.Fatalf("%d distinct cases, from %s; the largest error is at %s", len(seen), inputs[0], m.WorstInput)
	}
	plan.Suite, _ = suites.Mul.List(inputs...)
	for i, alone := range sweep(t, plan).Modes[0].Worst {
		if c := m.Worst[i]; alone.Input != c.Input || alone.Error != c.Error || alone.Got != c.Got {
			t.Fatalf("the search listed %v, and alone it is %v", c, alone)
		}
	}
}

func TestASearchWithNoFiniteErrorStillEnds(t *testing.T) {
	found := sweep(t, searchPlan(t, suites.Mul, 1<<20, 0, func(_, _ float32) float32 { return float32(math.NaN()) }, results.Limit{ULP: 1}))
	if !found.Complete || found.Modes[0].Range("search").Mismatches == 0 {
		t.Error(found.Verdict())
	}
}

func TestASearchIsNotRecorded(t *testing.T) {
	err := runner.Record(t.Context(), searchPlan(t, suites.Mul, 1<<20, 0, peakedProduct, results.Limit{}), io.Discard)
	if err == nil || !strings.Contains(err.Error(), "cannot be recorded") {
		t.Error(err)
	}
}
