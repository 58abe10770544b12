package runner_test

import (
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// checkWorst fails unless the cases have the n largest of some errors, each at its own input.
func checkWorst(t rapid.TB, cases []results.Case, errors map[results.Index]float64, n int) {
	t.Helper()
	near := func(a, b float64) bool { return a == b || math.Abs(a-b) < 1e-6*max(1, min(a, b)) }
	largest := slices.Sorted(maps.Values(errors))
	if slices.Reverse(largest); len(cases) != min(n, len(largest)) {
		t.Fatalf("got %d cases of %d, and %d were asked for", len(cases), len(largest), n)
	}
	for i, c := range cases {
		if !near(float64(c.Error), largest[i]) || !near(float64(c.Error), errors[c.Index]) {
			t.Fatalf("case %d is %+v; its error is %g, and that rank's %g", i, c, errors[c.Index], largest[i])
		}
	}
}

// roughExp is a few ULP off, by more as x grows.
func roughExp(x float32) float32 {
	return float32(math.Exp(float64(x)) * (1 + float64(float64(x)*0x1p-21)))
}

func TestTheWorstCasesAreThoseOfAPlainLoopFromAnyShards(t *testing.T) {
	inputs := ranges.Span(0xbf0f0000, 0xbf110000)
	for task := range uint64(64) { // enough for a pilot of both stages, which the shards are too small for
		inputs = inputs.Union(ranges.Span(0x3b200000+task<<20, 0x3b211000+task<<20))
	}
	errors := map[results.Index]float64{}
	for _, v := range inputs {
		for index := v.Lo; index < v.Hi; index++ {
			x := math.Float32frombits(uint32(index))
			truth := math.Exp(float64(x))
			_, exponent := math.Frexp(truth)
			if err := math.Ldexp(math.Abs(float64(roughExp(x))-truth), 24-exponent); err > 4 {
				errors[results.Index(index)] = err
			}
		}
	}
	plan := runner.Plan{Suite: suites.Exp, Candidate: source.Func(roughExp), Ranges: inputs, Modes: []ranges.Mode{ranges.Nearest}, Worst: 50, Jobs: 1}
	whole := sweep(t, plan)
	m := whole.Modes[0]
	checkWorst(t, m.Worst, errors, plan.Worst)
	if m.Worst[0].Input != m.WorstInput || m.WorstExample().Input != m.WorstInput || m.Worst[0].Kind == "" {
		t.Errorf("the largest error is at %s, but the worst case is %+v and the example %v", m.WorstInput, m.Worst[0], m.WorstExample())
	}
	var shards []*results.Result
	for _, index := range []int{3, 1, 2} {
		plan.Shard, plan.Jobs = results.Shard{Index: index, Count: 3}, index
		shards = append(shards, sweep(t, plan))
	}
	if merged, err := results.Merge(shards...); err != nil || !reflect.DeepEqual(merged.Modes, whole.Modes) {
		t.Errorf("the shards give %+v, and the whole %+v: %v", merged, whole, err)
	}
}

func TestReproduceNamesTheWorstMismatch(t *testing.T) {
	plan := runner.Plan{Suite: suites.Asin, Ranges: ranges.Span(0x3f000000, 0x3f004000), Modes: []ranges.Mode{ranges.Nearest, ranges.Up}}
	off := map[uint64]uint32{0x3f000001: 1, 0x3f001000: 5, 0x3f002000: 7, 0x3f003000: 4}
	plan.Candidate = altered{source.Exact(), func(index uint64, m ranges.Mode, bits uint32) uint32 {
		return bits + off[index] + off[index]/7*uint32(m)
	}}
	names := func(want string) {
		t.Helper()
		r := sweep(t, plan)
		r.Command = []string{"sweep"}
		if r.Add(nil); r.Reproduce != want {
			t.Errorf("got %q, want %q", r.Reproduce, want)
		}
	}
	names("sweep --mode up --range 3f002000:3f002001")
	plan.Policy.Known = []results.KnownFault{{Scope: results.Scope{Inputs: ranges.Span(0x3f002000, 0x3f002001)}}}
	names("sweep --mode nearest --range 3f001000:3f001001")
	off[0x3f003fff] = 0x40f00000 // to a NaN
	plan.Modes = plan.Modes[:1]
	names("sweep --mode nearest --range 3f003fff:3f004000")
}

func TestMismatchesOfTwoArgumentsAreLocatedByValue(t *testing.T) {
	faulty := func(x, y float32) float32 {
		if x >= 1 && x <= 2 && y >= -3 && y <= -0.5 {
			return float32(math.NaN())
		}
		return x * y
	}
	r := sweep(t, runner.Plan{Suite: suites.Mul, Candidate: source.Func(faulty), Depth: suites.Quick, Modes: []ranges.Mode{ranges.Nearest}})
	r.Command = strings.Fields("sweep --seed 0")
	r.Add(nil)
	if text := r.Findings(r.Modes[0]); !strings.Contains(text, " with x in 1..2, y in -3..-0.5\n") {
		t.Errorf("got %s", text)
	}
	if !strings.HasPrefix(r.Reproduce, "sweep --mode nearest --fix y=0xb") || !strings.HasSuffix(r.Reproduce, "--range 3f800000:3f800001") {
		t.Errorf("got %q", r.Reproduce)
	}
}
