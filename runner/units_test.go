package runner_test

import (
	"bytes"
	"math"
	"math/big"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// slowErrors measures an output from first principles. An error that does not exist is negative.
func slowErrors(got uint32, truth *big.Float) (abs, rel float64) {
	g := float64(math.Float32frombits(got))
	if truth == nil || math.IsNaN(g) || math.IsInf(g, 0) {
		return -1, -1
	}
	nearest, _ := truth.Float32()
	if math.IsInf(float64(nearest), 0) {
		return -1, -1
	}
	d := new(big.Float).SetPrec(1200).Sub(big.NewFloat(g), truth)
	if abs, _ = d.Abs(d).Float64(); nearest == 0 {
		return abs, -1
	}
	rel, _ = d.Abs(d.Quo(d, truth)).Float64()
	return abs, rel
}

func TestOtherUnitsAgreeWithASlowModel(t *testing.T) {
	seeded(t, 200, func(t *rapid.T) {
		plan, _, wanted := somePlan(t)
		first, mode, candidate := plan.Ranges[0].Lo, plan.Modes[0], someFaults(t, plan)
		size := math.Abs(float64(math.Float32frombits(min(wanted[39]&0x7fffffff, 0x7f7fffff))))
		step := max(size*0x1p-23, 0x1p-149)
		limit := results.Limit{
			Absolute: step * rapid.SampledFrom([]float64{0, 0.83, 2.2, 1001, 3e7}).Draw(t, "absolute"),
			Relative: rapid.SampledFrom([]float64{0, 1.1e-7, 3e-7, 1.3e-4, 2.1}).Draw(t, "relative"),
		}
		plan.Candidate, plan.Policy = candidate, results.Policy{Limits: []results.Limit{limit}, AllUnits: true, NaN: results.AnyNaN}
		recorded := rapid.Bool().Draw(t, "no residual")
		if recorded {
			plan.Reference = altered{source.Exact(), func(_ uint64, _ ranges.Mode, bits uint32) uint32 { return bits }}
		}
		result, err := runner.Sweep(t.Context(), plan)
		if err != nil {
			t.Fatal(err)
		}

		var mismatches, wrongAtZero uint64
		var mostAbs, mostRel float64
		absAt, relAt := map[results.Index]float64{}, map[results.Index]float64{}
		for i, want := range wanted {
			index := first + uint64(i)
			got, truth := candidate.change(index, mode, want), plan.Suite.TrueValue(plan.Suite.Args(index), 400)
			if w := float64(math.Float32frombits(want)); recorded && !math.IsNaN(w) {
				truth = big.NewFloat(w)
			}
			abs, rel := slowErrors(got, truth)
			passes := -1.0
			if abs >= 0 && abs <= limit.Absolute || rel >= 0 && rel <= limit.Relative {
				passes = math.MaxFloat64
			}
			if kind, _ := slowVerdict(got, want, truth, passes); kind != "" {
				mismatches++
			}
			if abs >= 0 && rel < 0 && order(got) != order(want) {
				wrongAtZero++
			}
			mostAbs, mostRel, absAt[results.Index(index)], relAt[results.Index(index)] = max(mostAbs, abs), max(mostRel, rel), abs, rel
		}
		m := result.Modes[0]
		near := func(got, want, slack float64) bool { return math.Abs(got-want) <= 1e-6*(want+slack) }
		if m.Mismatches != mismatches || m.WrongAtZero != wrongAtZero ||
			!near(m.MaxErrorAbs.Size, mostAbs, step) || m.WorstInputAbs != "" && !near(absAt[m.WorstIndexAbs], mostAbs, step) ||
			!near(m.MaxErrorRel.Size, mostRel, 0x1p-23) || m.WorstInputRel != "" && !near(relAt[m.WorstIndexRel], mostRel, 0x1p-23) {
			t.Fatalf("got %+v\nwant %d mismatches, %d wrong at zero, and errors %g and %g", m.Counts, mismatches, wrongAtZero, mostAbs, mostRel)
		}
	})
}

// The true value is a trace from the nearest result, and that alone decides whether the error is over the limit.
func TestAnAbsoluteLimitIsJudgedExactly(t *testing.T) {
	const tiny = 0x10000000
	for _, c := range []struct {
		function *suites.Suite
		input    uint64
		output   float32
		passes   bool
	}{
		{suites.Exp, tiny, 1.5, true}, {suites.Exp, tiny | 1<<31, 1.5, false},
		{suites.Sin, tiny, 0.5, true}, {suites.Sin, tiny | 1<<31, 0.5, false},
	} {
		result, err := runner.Sweep(t.Context(), runner.Plan{
			Suite: c.function, Candidate: source.Func(func(float32) float32 { return c.output }), Ranges: ranges.Span(c.input, c.input+512),
			Modes: []ranges.Mode{ranges.Nearest}, Policy: results.Policy{Limits: []results.Limit{{Absolute: 0.5}}},
		})
		if err != nil || result.Mismatches != map[bool]uint64{false: 512}[c.passes] {
			t.Errorf("%s of %08x as %g: %v, %s", c.function.Name(), c.input, c.output, err, result.Verdict())
		}
	}
}

func TestOtherUnitsMerge(t *testing.T) {
	plan := runner.Plan{
		Suite: suites.Sin, Candidate: source.Func(func(x float32) float32 { return x * (3.1416 - x) * 0.4053 }),
		Ranges: ranges.Span(0x40300000, 0x40500000).Union(ranges.Span(0x3f000000, 0x3f001000)), Modes: []ranges.Mode{ranges.Nearest},
		Policy: results.Policy{Limits: []results.Limit{{Absolute: 0.06}}}, Jobs: 3,
	}
	var all []*results.Result
	for _, plan.Shard = range []results.Shard{{}, {Index: 2, Count: 2}, {Index: 1, Count: 2}} {
		result, err := runner.Sweep(t.Context(), plan)
		var stored bytes.Buffer
		if err != nil || result.WriteJSON(&stored) != nil {
			t.Fatal(err)
		}
		if result, err = results.ReadJSON(&stored); err != nil {
			t.Fatal(err)
		}
		all, plan.Jobs = append(all, result), 1
	}
	merged, err := results.Merge(all[1:]...)
	if whole := all[0].Modes[0]; err != nil || !reflect.DeepEqual(merged.Modes[0], whole) || whole.Mismatches != 0 || whole.WorstInputRel != "40490fdb" {
		t.Fatalf("%v: the shards give %+v, and one run %+v", err, merged.Modes[0].Counts, whole.Counts)
	}
	// The first release did not measure them, and half of the inputs must not stand for all.
	for _, old := range all[1:] {
		kept := old.Modes[0].OtherUnits
		old.Modes[0].OtherUnits = results.OtherUnits{}
		if merged, err = results.Merge(all[1:]...); err != nil || merged.Modes[0].OtherUnits != (results.OtherUnits{}) {
			t.Errorf("%v: got %+v", err, merged.Modes[0].OtherUnits)
		}
		old.Modes[0].OtherUnits = kept
	}
}
