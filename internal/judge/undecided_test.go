package judge_test

import (
	"math"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

func TestUndecidedInputsPassOnlyWhatMayBeRight(t *testing.T) {
	const inputs, one = 64, "(sin(x)^2 + cos(x)^2)"
	nan, minusZero := float32(math.NaN()), float32(math.Copysign(0, -1))
	for _, c := range []struct {
		formula                         string
		mode                            ranges.Mode
		maxULP                          float64
		flush                           bool
		got                             float32
		mismatches, undecided, unjudged uint64
	}{
		{formula: one, got: 1},
		{formula: one, got: 1 + 0x1p-23, mismatches: inputs},
		{formula: one, mode: ranges.Up, got: 1, undecided: inputs},
		{formula: one, mode: ranges.Up, got: 1 + 0x1p-23, undecided: inputs},
		{formula: one, mode: ranges.Up, got: 1 - 0x1p-24, mismatches: inputs, undecided: inputs},
		{formula: one, mode: ranges.Down, got: 1 - 0x1p-24, undecided: inputs},
		{formula: one, mode: ranges.Down, got: 1 + 0x1p-23, mismatches: inputs, undecided: inputs},
		{formula: one, mode: ranges.Down, got: nan, mismatches: inputs, undecided: inputs},
		{formula: one, mode: ranges.Up, maxULP: 2.5, got: 1 + 0x1p-22, undecided: inputs},
		{formula: one, mode: ranges.Up, maxULP: 2.5, got: 1 + 0x3p-23, mismatches: inputs, undecided: inputs},

		// A midpoint.
		{formula: one + " + 2^-24", got: 1, undecided: inputs},
		{formula: one + " + 2^-24", got: 1 + 0x1p-23, undecided: inputs},
		{formula: one + " + 2^-24", got: 1 + 0x1p-22, mismatches: inputs, undecided: inputs},
		{formula: one + " + 2^-24", mode: ranges.Up, got: 1, mismatches: inputs},
		{formula: one + " * 2^-140", mode: ranges.Up, flush: true, got: 0},

		// Wide bounds, and none.
		{formula: one + " - 1", got: 0, undecided: inputs, unjudged: inputs},
		{formula: one + " - 1", got: 1e-5, mismatches: inputs, undecided: inputs},
		{formula: "1/(" + one + " - 1)", got: 5, undecided: inputs, unjudged: inputs},

		// Only an exact zero has either sign.
		{formula: "x - x", got: minusZero},
		{formula: "x - x", flush: true, got: minusZero},
		{formula: "x*1e-60", got: minusZero, mismatches: inputs},
		{formula: "x*1e-40", flush: true, got: minusZero, mismatches: inputs},
	} {
		suite, err := suites.Formula("f", c.formula, ranges.Range{Name: "every", Set: ranges.Span(0, 1<<32)})
		if err != nil {
			t.Fatal(err)
		}
		plan := runner.Plan{
			Suite: suite, Candidate: source.Func(func(float32) float32 { return c.got }), Reference: source.Exact(),
			Ranges: ranges.Span(0x3fa00000, 0x3fa00000+inputs), Modes: []ranges.Mode{c.mode},
			Environment: results.Environment{FlushToZero: c.flush, DenormalsAreZero: c.flush},
		}
		if c.maxULP > 0 {
			plan.Policy.Limits = []results.Limit{{ULP: c.maxULP}}
		}
		r, err := runner.Sweep(t.Context(), plan)
		if c.unjudged == inputs {
			if err == nil || !strings.Contains(err.Error(), "could not bound the formula") {
				t.Errorf("%+v: got %v", c, err)
			}
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		if m := r.Modes[0]; m.Mismatches != c.mismatches || m.Undecided != c.undecided || m.Unjudged != c.unjudged {
			t.Errorf("%+v: got %+v", c, m.Counts)
		}
	}
}
