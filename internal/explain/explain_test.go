package explain_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/explain"
	"everyfloat.example/everyfloat/internal/explain/lastop"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/source/library"
	"everyfloat.example/everyfloat/suites"
)

var nearestOnly = []ranges.Mode{ranges.Nearest}

func run(t *testing.T, plan runner.Plan) *explain.Explanation {
	t.Helper()
	if plan.Suite == nil {
		plan.Suite = suites.Asin
	}
	e, err := explain.Explain(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := e.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	t.Log(text.String())
	return e
}

func TestSpecimensAreExplainedRightly(t *testing.T) {
	for i, s := range specimens() {
		if testing.Short() && i > 0 {
			break
		}
		t.Run(s.name, func(t *testing.T) {
			e := run(t, runner.Plan{Suite: s.suite, Candidate: s.source, Ranges: between(s.lo, s.hi), Modes: s.modes})
			if len(e.Splits) != len(s.splits) || len(e.Combs) > 0 {
				t.Fatalf("got %d splits and %d combs, want splits at %v", len(e.Splits), len(e.Combs), s.splits)
			}
			for i, split := range e.Splits {
				if !(ranges.Set{split.Within}).Contains(uint64(math.Float32bits(s.splits[i]))) || split.Within.Count() > 1<<16 {
					t.Errorf("split %d is within %s, want close about %v", i, split.Within, s.splits[i])
				}
			}
			var last []lastop.Operation
			for _, p := range e.Pieces {
				last = append(last, p.Last.Operation)
			}
			if !slices.Equal(last, s.last) || e.Rounding.Verdict != s.rounding {
				t.Errorf("got %q and rounding %q, want %q and %q", last, e.Rounding.Verdict, s.last, s.rounding)
			}
		})
	}
}

func TestModelsAreRecognised(t *testing.T) {
	for _, op := range []lastop.Operation{lastop.Add, lastop.MulAdd, lastop.Fused} {
		model, err := lastop.Source(string(op))
		if err != nil {
			t.Fatal(err)
		}
		e := run(t, runner.Plan{Candidate: model, Ranges: between(0.4, 0.402), Modes: nearestOnly})
		if len(e.Pieces) != 1 || e.Pieces[0].Last.Operation != op {
			t.Errorf("the model of %s was taken for %+v", op, e.Pieces)
		}
	}
}

func TestCorrectRoundingGetsNoStructure(t *testing.T) {
	inputs := between(0.49, 0.51).Union(between(0.00044, 0.00045))
	e := run(t, runner.Plan{Candidate: source.Exact(), Ranges: inputs})
	if e.Misrounded != 0 || len(e.Splits)+len(e.Pieces)+len(e.Combs) > 0 || e.Rounding.Verdict != explain.Follows || e.Symmetry.Holds != explain.Always {
		t.Errorf("got %+v", e)
	}
	// This one stops returning x at 0.00044, but only because correct rounding to nearest does.
	e = run(t, runner.Plan{Candidate: inMode{source.Exact(), ranges.Nearest}, Ranges: inputs})
	if len(e.Splits)+len(e.Combs) > 0 || e.Rounding.Verdict != explain.Ignores {
		t.Errorf("got %+v", e)
	}
	for _, p := range e.Pieces {
		if p.Smooth.Peak != 0 || p.Last.Operation != "" && p.Last.Operation != lastop.Wide {
			t.Errorf("got %+v", p)
		}
	}
}

func TestTinyThresholdNeedsADirectedMode(t *testing.T) {
	plan := runner.Plan{Candidate: source.Func(splitAt(0x1p-13, identity, mulAdd(asinSeries))), Ranges: between(0x1.fep-14, 0x1.01p-13)}
	if e := run(t, plan); len(e.Splits) != 1 || e.Splits[0].At != 0x39000000 || e.Splits[0].Kind != explain.Tiny {
		t.Errorf("got %+v", e.Splits)
	}
	plan.Modes = nearestOnly
	if e := run(t, plan); len(e.Splits) != 0 {
		t.Errorf("nearest alone cannot show it, but got %+v", e.Splits)
	}
}

func TestDegreeOfASeries(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes 25 million inputs")
	}
	e, err := explain.Method(t.Context(), runner.Plan{
		Suite: suites.Asin, Candidate: source.Func(mulAdd(asinSeries[:2])), Ranges: between(0.03, 0.25), Modes: nearestOnly,
	})
	if err != nil || len(e.Pieces) != 1 || e.Pieces[0].Smooth.Shape != explain.Power || e.Pieces[0].Smooth.Degree != 5 {
		t.Fatalf("got %+v, %v", e, err)
	}
}

func TestTableGivesACombAndNoSplits(t *testing.T) {
	// Every other interval of the table is about a ULP too high.
	f := func(x float32) float32 {
		return float32(wideValue(asinSeries, float64(x)) + 0x1p-25*float64(math.Float32bits(x)>>18&1))
	}
	e := run(t, runner.Plan{Candidate: source.Func(f), Ranges: ranges.Span(0x3e800000, 0x3ea00000), Modes: nearestOnly})
	if len(e.Splits) != 0 || len(e.Combs) != 1 || e.Combs[0].Jumps != 7 {
		t.Errorf("got %+v and %+v", e.Splits, e.Combs)
	}
}

func TestSymmetry(t *testing.T) {
	odd := wide(asinSeries)
	for want, f := range map[string]function{
		explain.Always: odd, explain.SameMode: signLast(odd), explain.InNearest: mulAdd(asinSeries),
		explain.Broken: func(x float32) float32 {
			if x == -0.25 {
				return x
			}
			return odd(x)
		},
	} {
		s := run(t, runner.Plan{Candidate: source.Func(f), Ranges: between(0.2499, 0.2501)}).Symmetry
		if s.Holds != want || want == explain.Broken && (s.First != 0x3e800000 || s.Asymmetric[ranges.Nearest] != 1) {
			t.Errorf("got %+v, want %s", s, want)
		}
	}
}

func TestDifferenceGivesPlaceAndDirection(t *testing.T) {
	plain := wide(asinSeries)
	lower := func(x float32) float32 {
		if bits := math.Float32bits(x); bits >= 0x3e800100 && bits < 0x3e800110 {
			return math.Float32frombits(math.Float32bits(plain(x)) - 2)
		}
		return plain(x)
	}
	e := run(t, runner.Plan{Candidate: source.Func(lower), Reference: source.Func(plain), Ranges: between(0.2499, 0.2501), Modes: nearestOnly})
	want := explain.Gap{Within: ranges.Interval{Lo: 0x3e800100, Hi: 0x3e800110}, Count: 16, Lower: 16, MostSteps: 2, ReferenceCorrect: 16}
	if got := e.Difference.Modes[0].Gap; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestJobsDoNotMatter(t *testing.T) {
	f := splitAt(0.25, mulAdd(asinSeries[:3]), fused(asinSeries))
	plan := runner.Plan{Candidate: source.Func(f), Ranges: between(0.246, 0.258), Modes: nearestOnly, Jobs: 1}
	one := run(t, plan)
	plan.Jobs = 3
	if three := run(t, plan); !reflect.DeepEqual(one, three) || len(one.Splits) != 1 {
		t.Errorf("one job gave %+v, and three %+v", one, three)
	}
}

// BenchmarkExplainCore reports the cost in sweeps.
func BenchmarkExplainCore(b *testing.B) {
	core, err := suites.Asin.ParseRange("core")
	if err != nil {
		b.Fatal(err)
	}
	plan := runner.Plan{Suite: suites.Asin, Candidate: library.Host(), Ranges: core, Jobs: 1}
	var sweeping, explaining float64
	for b.Loop() {
		before := b.Elapsed()
		if _, err := runner.Sweep(b.Context(), plan); err != nil {
			b.Fatal(err)
		}
		between := b.Elapsed()
		if _, err := explain.Explain(b.Context(), plan); err != nil {
			b.Fatal(err)
		}
		sweeping, explaining = sweeping+(between-before).Seconds(), explaining+(b.Elapsed()-between).Seconds()
	}
	b.ReportMetric(explaining/sweeping, "sweeps")
}
