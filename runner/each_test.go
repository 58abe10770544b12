package runner_test

import (
	"math"
	"sync/atomic"
	"testing"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

func TestSeveralCandidatesGetTheResultsThatEachWouldAlone(t *testing.T) {
	plan := runner.Plan{
		Suite: suites.Asin, Symmetry: true, Policy: results.Policy{Monotonic: true},
		Ranges: ranges.Span(0x3e0f0000, 0x3e110000).Union(ranges.Span(0xbe0f8000, 0xbe118000)),
	}
	recording := plan
	recording.Candidate, recording.Modes = source.Go(), []ranges.Mode{ranges.Up}
	candidates := []source.Source{
		source.Go(),
		source.Func(func(x float32) float32 { return x }),
		source.Func(func(x float32) float32 {
			if math.Float32bits(x) == 0x3e100005 {
				panic("planted")
			}
			return -x
		}),
		source.File("absent.efr"),
		recordTo(t, runner.Record, recording),
		source.Exact(),
	}
	for _, some := range [][]source.Source{candidates[:2], candidates} {
		together, errs := runner.SweepEach(t.Context(), plan, some...)
		for i := range some {
			plan.Candidate = some[i]
			alone, err := runner.Sweep(t.Context(), plan)
			if (err == nil) != (errs[i] == nil) || (alone == nil) != (together[i] == nil) {
				t.Fatalf("%s: alone %v, together %v", some[i], err, errs[i])
			}
			if alone != nil && asJSON(t, alone) != asJSON(t, together[i]) {
				t.Errorf("%s: alone %s, together %s", some[i], alone.Verdict(), together[i].Verdict())
			}
		}
	}
}

func TestSeveralCandidatesShareTheReferencesWork(t *testing.T) {
	var calls atomic.Uint64
	reference := source.Func(func(x float32) float32 {
		calls.Add(1)
		return x
	})
	plan := runner.Plan{Suite: suites.Asin, Reference: reference, Ranges: ranges.Span(0, 1<<14), Modes: []ranges.Mode{ranges.Nearest}}
	all, errs := runner.SweepEach(t.Context(), plan, source.Go(), source.Go(), source.Func(func(float32) float32 { return 0 }))
	if errs[0] != nil || !all[1].Conforms() || all[2].Mismatches != 1<<14-1 || calls.Load() != 1<<14 {
		t.Errorf("%d calls of the reference; %v", calls.Load(), errs)
	}
}

func TestAFaultThatNoCandidateRepeatsAloneIsStillNoPass(t *testing.T) {
	var once atomic.Bool
	flaky := source.Func(func(x float32) float32 {
		if !once.Swap(true) {
			panic("planted")
		}
		return x
	})
	plan := runner.Plan{Suite: suites.Asin, Ranges: ranges.Span(0, 16), Modes: []ranges.Mode{ranges.Nearest}}
	if all, errs := runner.SweepEach(t.Context(), plan, source.Go(), flaky); all[1].Conforms() || errs[1] == nil {
		t.Error(all[1].Verdict(), errs)
	}
}
