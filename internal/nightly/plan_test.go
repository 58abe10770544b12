package nightly

import (
	"testing"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/nightly/checkpoint"
	"everyfloat.example/everyfloat/suites"
)

func TestAllPairsKeepDigestsUnlessTheGateNeedsOutputs(t *testing.T) {
	suite, _ := suites.Lookup("addf16")
	for gate, want := range map[Gate]checkpoint.Keep{GateAll: checkpoint.KeepDigests, GateNoWorse: checkpoint.KeepOutputs} {
		if got, err := (Entry{Gate: gate}).keep(engine.Plan{Suite: suite, Depth: suites.Full}); got != want || err != nil {
			t.Errorf("under %s it keeps %q: %v", gate, got, err)
		}
	}
}
