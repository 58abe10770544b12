package judge_test

import (
	"testing"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

func TestNoLimitExcusesAWrongExponent(t *testing.T) {
	r, err := runner.Sweep(t.Context(), runner.Plan{
		Suite: suites.Ilogb, Candidate: source.Func(func(float32) int32 { return 1 }), Reference: source.Exact(),
		Ranges: ranges.Span(0x3fffff00, 0x40000100), Modes: []ranges.Mode{ranges.Nearest},
		Policy: results.Policy{Limits: []results.Limit{{ULP: 4}}},
	})
	if err != nil || r.Mismatches != 0x100 {
		t.Errorf("got %+v, %v", r, err)
	}
}
