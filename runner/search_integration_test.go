//go:build integration && linux

package runner_test

import (
	"testing"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source/library"
	"everyfloat.example/everyfloat/suites"
)

func TestIntegrationASearchReachesTheLargestKnownErrorOfPowf(t *testing.T) {
	plan := runner.Plan{
		Candidate: library.Host(), Modes: []ranges.Mode{ranges.Nearest}, Policy: results.Policy{Limits: []results.Limit{{ULP: 1}}},
	}
	plan.Suite, _ = suites.Pow.List("3f812b9b,46184fca")
	known := sweep(t, plan).Modes[0].MaxError
	plan.Suite, _ = suites.Pow.Search(1<<28, 0)
	if m := sweep(t, plan).Modes[0]; m.MaxError < known {
		t.Errorf("it found %f ULP at %s, and %f is known", m.MaxError, m.WorstInput, known)
	}
}
