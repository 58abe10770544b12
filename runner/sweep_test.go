package runner_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

func ExampleSweep() {
	result, err := runner.Sweep(context.Background(), runner.Plan{
		Suite:     suites.Asin,
		Candidate: source.Func(func(x float32) float32 { return x }),
		Ranges:    ranges.Span(0x39e00000, 0x39f00000),
		Modes:     []ranges.Mode{ranges.Nearest},
	})
	if err != nil {
		panic(err)
	}
	fmt.Println("asin(x) first rounds away from x at", result.Modes[0].Kinds[0].Examples[0].InputDecimal)
	// Output: asin(x) first rounds away from x at 0.00044363295
}

func sweep(t *testing.T, plan runner.Plan) *results.Result {
	t.Helper()
	result, err := runner.Sweep(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func asJSON(t *testing.T, r *results.Result) string {
	t.Helper()
	var text strings.Builder
	timeless := *r
	timeless.Seconds = 0
	if err := timeless.WriteJSON(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func recordTo(t *testing.T, run func(context.Context, runner.Plan, io.Writer) error, plan runner.Plan) source.Source {
	t.Helper()
	var data bytes.Buffer
	path := filepath.Join(t.TempDir(), "recorded.efr")
	if err := errors.Join(run(t.Context(), plan, &data), os.WriteFile(path, data.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
	return source.File(path)
}

// awkwardInputs are the first and last pattern, and both sides of the edges of ranges, blocks, pages and tasks.
func awkwardInputs() (inputs []uint64) {
	edges := []uint64{0x3e001000, 0x3e010000, 0x3e100000, 0xbe100000, 0x3e000008}
	for _, r := range suites.Asin.Ranges() {
		for _, v := range r.Set {
			edges = append(edges, v.Lo)
		}
	}
	for _, edge := range edges {
		inputs = append(inputs, edge, uint64(uint32(edge-1)))
	}
	return inputs
}

func around(inputs []uint64, reach uint64) (set ranges.Set) {
	for _, index := range inputs {
		set = set.Union(ranges.Span(index-min(index, reach), min(index+reach, 1<<32)))
	}
	return set
}

func TestOneWrongBitIsCaughtAndNamed(t *testing.T) {
	plan := runner.Plan{Suite: suites.Asin, Candidate: source.Exact(), Ranges: around(awkwardInputs(), 4200), Symmetry: true}
	plan.Policy.NaN = results.NaNBits
	references := []source.Source{source.Exact(), recordTo(t, runner.Record, plan), recordTo(t, runner.RecordDigests, plan)}
	for _, plan.Reference = range references {
		plan.Candidate = source.Exact()
		if result := sweep(t, plan); !result.Conforms() || result.Inputs != 4*plan.Ranges.Count() || result.Exhaustive {
			t.Fatalf("with no fault: %s", result.Verdict())
		}
		for n, planted := range awkwardInputs() {
			wrongMode, wrongBit := ranges.Mode(n%4), uint32(1)<<(n*n%32)
			plan.Candidate = altered{source.Exact(), func(index uint64, mode ranges.Mode, bits uint32) uint32 {
				if index == planted && mode == wrongMode {
					return bits ^ wrongBit
				}
				return bits
			}}
			result := sweep(t, plan)
			m := result.Modes[wrongMode]
			if result.Mismatches != 1 || m.Mismatches != 1 || !(ranges.Set{m.Kinds[0].Examples[0].Rerun}).Contains(planted) {
				t.Fatalf("%08x in %s against %s: %s", planted, wrongMode, plan.Reference, asJSON(t, result))
			}
			for _, r := range suites.Asin.Ranges() {
				if (m.Range(r.Name).Mismatches == 1) != r.Set.Contains(planted) {
					t.Fatalf("%08x is tallied in the wrong range: %+v", planted, m.Ranges)
				}
			}
			if result.Counted == "inputs" && m.Kinds[0].Examples[0].Input != fmt.Sprintf("%08x", planted) {
				t.Fatalf("%08x is named as %+v", planted, m.Kinds[0].Examples[0])
			}
		}
	}
}

// sloppy is wrong in many ways, and depends on the rounding mode.
var sloppy = source.Func(func(x float32) float32 { return x + float32(x*x)*x/6 })

func TestAnyNumberOfJobsGivesTheSameBytes(t *testing.T) {
	plan := runner.Plan{Suite: suites.Asin, Candidate: sloppy, Ranges: around(awkwardInputs(), 20000), Symmetry: true}
	var results, recordings []string
	for _, plan.Jobs = range []int{1, 7} {
		var recording bytes.Buffer
		if err := runner.Record(t.Context(), plan, &recording); err != nil {
			t.Fatal(err)
		}
		results, recordings = append(results, asJSON(t, sweep(t, plan))), append(recordings, recording.String())
	}
	if results[0] != results[1] || recordings[0] != recordings[1] || !strings.Contains(results[0], "number-for-nan") {
		t.Fatalf("one job:\n%s\nseven:\n%s", results[0], results[1])
	}
}

func TestEveryInputIsRunInTheModeItIsCountedIn(t *testing.T) {
	inputs := around(awkwardInputs(), 5000).Union(suites.Asin.Inputs(suites.Short))
	own, err := suites.Own("modes", suites.Uint32, suites.Uint32)
	if err != nil {
		t.Fatal(err)
	}
	// The result is the input, plus a number that only the hardware's rounding can supply.
	tiny := float32(0x1.8p-24)
	tellMode := func(x uint32) uint32 { return x + math.Float32bits(1+tiny)&1 + 2*(math.Float32bits(-1-tiny)&1) }
	modes, outputs, err := runner.Outputs(t.Context(), runner.Plan{Suite: own, Candidate: source.Func(tellMode), Ranges: inputs})
	if err != nil || len(modes) != 4 {
		t.Fatal(modes, err)
	}
	for m, added := range map[ranges.Mode]uint32{ranges.Nearest: 3, ranges.Zero: 0, ranges.Up: 1, ranges.Down: 2} {
		var want []uint32
		for _, v := range inputs {
			for index := v.Lo; index < v.Hi; index++ {
				want = append(want, uint32(index)+added)
			}
		}
		if !slices.Equal(outputs[m], want) {
			t.Errorf("mode %s was not run as claimed", m)
		}
	}
	tiny++ // so that the compiler cannot fold it
}

func TestSymmetryIsTalliedAndNeverAssumed(t *testing.T) {
	candidate := altered{source.Exact(), func(index uint64, mode ranges.Mode, bits uint32) uint32 {
		if index == 0xbf000005 && mode == ranges.Up {
			bits++
		}
		return bits
	}}
	negatives := ranges.Span(0xbf000000, 0xbf002000)
	for _, inputs := range []ranges.Set{negatives, negatives.Union(ranges.Span(0x3f000000, 0x3f001000))} {
		result := sweep(t, runner.Plan{Suite: suites.Asin, Candidate: candidate, Reference: candidate, Ranges: inputs, Symmetry: true})
		for _, m := range result.Modes {
			want := results.Symmetry{Checked: 0x2000}
			if m.Mode == ranges.Up {
				want.Asymmetric, want.First = 1, 0xbf000005
			}
			if m.Symmetry != want || m.Inputs != inputs.Count() || !result.Conforms() {
				t.Errorf("%s: %+v, %s", m.Mode, m.Symmetry, result.Verdict())
			}
		}
	}
}

func TestAStoppedSweepIsIncompleteAndCanGoOn(t *testing.T) {
	plan := runner.Plan{Suite: suites.Asin, Candidate: sloppy, Ranges: around(awkwardInputs(), 5000), Symmetry: true}
	whole, stop := sweep(t, plan), errors.New("stop")
	part, err := runner.SweepFrom(t.Context(), plan, nil, func(r *results.Result) error {
		if r.TasksDone == 3 {
			return stop
		}
		return nil
	})
	if !errors.Is(err, stop) || part.Complete || part.Inputs == 0 || !strings.HasPrefix(part.Verdict(), "INCOMPLETE") {
		t.Fatal(part.Verdict(), err)
	}
	if part, err = results.ReadJSON(strings.NewReader(asJSON(t, part))); err != nil {
		t.Fatal(err)
	}
	if resumed, err := runner.SweepFrom(t.Context(), plan, part, nil); err != nil || asJSON(t, resumed) != asJSON(t, whole) {
		t.Fatal("the resumed result differs", err)
	}
	plan.Candidate = source.Go()
	if _, err := runner.SweepFrom(t.Context(), plan, part, nil); err == nil {
		t.Fatal("it resumed with another candidate")
	}
}

func TestAHangIsNarrowedToItsInput(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	hangs := source.Func(func(x float32) float32 {
		if math.IsInf(float64(x), 1) {
			<-release
		}
		return float32(math.NaN())
	})
	result, err := runner.Sweep(t.Context(), runner.Plan{
		Suite: suites.Asin, Candidate: hangs, Ranges: ranges.Span(0x7f7ff000, 0x7f801000), Patience: time.Second,
	})
	if err == nil || result.Complete || result.Fault.Kind != results.Hang || result.Fault.Input != "7f800000" || result.Inputs != 4*0x1000 {
		t.Fatalf("%v\n%s", err, asJSON(t, result))
	}
}

func goAsin(x float32) float32 { return float32(math.Asin(float64(x))) }

func TestEachFurtherCheckCanFail(t *testing.T) {
	var calls atomic.Int64
	for name, c := range map[string]struct {
		f    any
		kind results.Kind
	}{
		"none": {f: func(dst, x []float32) {
			for i := range x {
				dst[i] = goAsin(x[i])
			}
		}},
		"recompiled": {kind: results.TwoAnswers, f: func(x float32) float32 {
			if calls.Add(1) > 5000 {
				return math.Nextafter32(goAsin(x), 2)
			}
			return goAsin(x)
		}},
		"dips at a task's edge": {kind: results.NotMonotonic, f: func(x float32) float32 {
			if x == 0.5 {
				return goAsin(0.4999999)
			}
			return goAsin(x)
		}},
		"lane 0 copied": {kind: results.Position, f: func(dst, x []float32) {
			for i := range x {
				dst[i] = goAsin(x[i&^3])
			}
		}},
		"tail unwritten": {kind: results.Position, f: func(dst, x []float32) {
			for i := range len(x) &^ 3 {
				dst[i] = goAsin(x[i])
			}
		}},
	} {
		result := sweep(t, runner.Plan{
			Suite: suites.Asin, Candidate: source.Func(c.f), Ranges: ranges.Span(0x3effe000, 0x3f002000), Jobs: 1,
			Modes: []ranges.Mode{ranges.Nearest}, Policy: results.Policy{Limits: []results.Limit{{ULP: 10}}, Monotonic: true},
		})
		found := slices.ContainsFunc(result.Modes[0].Kinds, func(f results.Finding) bool { return f.Kind == c.kind })
		if result.Conforms() != (c.kind == "") || found != (c.kind != "") {
			t.Errorf("%s: %s\n%s", name, result.Verdict(), result.Findings(result.Modes[0]))
		}
	}
}

func TestLimitsAndKnownFaultsApplyOnlyWithinTheirScope(t *testing.T) {
	high := altered{source.Exact(), func(_ uint64, _ ranges.Mode, bits uint32) uint32 { return bits + 3 }}
	scope := results.Scope{Inputs: ranges.Span(0x3f000010, 0x3f000020), Modes: []ranges.Mode{ranges.Up}}
	for name, c := range map[string]struct {
		policy results.Policy
		passed uint64
	}{
		"ulp":        {results.Policy{Limits: []results.Limit{{Scope: scope, ULP: 4}}}, 16},
		"too few":    {results.Policy{Limits: []results.Limit{{Scope: scope, ULP: 3}}}, 0},
		"growing":    {results.Policy{Limits: []results.Limit{{Scope: scope, ULP: 1, ULPPerX: 6}}}, 16},
		"absolute":   {results.Policy{Limits: []results.Limit{{Scope: scope, Absolute: 0x1p-22}}}, 16},
		"too small":  {results.Policy{Limits: []results.Limit{{Scope: scope, Absolute: 0x1p-23}}}, 0},
		"faithful":   {results.Policy{Limits: []results.Limit{{Faithful: true}}}, 0},
		"unjudged":   {results.Policy{Limits: []results.Limit{{Scope: scope, Unjudged: true}}}, 16},
		"known":      {results.Policy{Known: []results.KnownFault{{Scope: scope, Kinds: []results.Kind{"2-3-ulp"}}}}, 16},
		"other kind": {results.Policy{Known: []results.KnownFault{{Scope: scope, Kinds: []results.Kind{results.OneLow}}}}, 0},
	} {
		result := sweep(t, runner.Plan{Suite: suites.Asin, Candidate: high, Ranges: ranges.Span(0x3f000000, 0x3f001000), Policy: c.policy})
		if result.Inputs-result.Mismatches != c.passed || result.Differences != result.Inputs {
			t.Errorf("%s: %s", name, result.Verdict())
		}
	}
}

func TestFlushToZeroReachesTheCandidateAndTheOracle(t *testing.T) {
	plan := runner.Plan{
		Suite: suites.Asin, Candidate: source.Func(func(x float32) float32 { return x + x*x*x }),
		Ranges: ranges.Span(0x007ff000, 0x00801000), Modes: []ranges.Mode{ranges.Nearest},
		Environment: results.Environment{FlushToZero: true, DenormalsAreZero: true},
	}
	if result := sweep(t, plan); !result.Conforms() {
		t.Error(result.Verdict())
	}
	plan.Candidate = source.Func(func(x float32) float32 { return x })
	if result := sweep(t, plan); result.Mismatches != 0xfff+1 {
		t.Error("a candidate that keeps subnormals:", result.Verdict())
	}
}
