package oracle_test

import (
	"testing"

	"everyfloat.example/everyfloat/internal/tools/verify"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// The shipped digests are of an oracle that was verified on every input, so they must outlast any change to it.
func TestOracleKeepsToItsShippedDigests(t *testing.T) {
	functions := verify.Functions()
	if testing.Short() {
		functions = functions[:1]
	}
	for _, f := range functions {
		s, err := suites.Lookup(f.Name)
		if err != nil {
			t.Fatal(err)
		}
		result, err := runner.Sweep(t.Context(), runner.Plan{
			Suite: s, Candidate: source.Exact(), Reference: source.Shipped("exact"),
			Ranges: ranges.Span(0x3e900000, 0x3ea00000).Union(ranges.Span(0x44100000, 0x44200000)),
		})
		if err != nil {
			t.Fatal(err)
		}
		if !result.Conforms() || result.Inputs != 4<<21 {
			t.Errorf("%s differs from its digests, or ran %d inputs", f.Name, result.Inputs)
		}
	}
}
