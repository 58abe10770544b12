package verify

import (
	"slices"
	"testing"

	"everyfloat.example/everyfloat/suites"
)

func TestEverySuiteOfOneArgumentHasAnIndependentCheck(t *testing.T) {
	unused := entries()
	for _, s := range suites.All() {
		args := s.Spec().Args
		shared := slices.ContainsFunc(Functions(), func(f Function) bool { return s.Spec().Results != nil && f.Oracle == s.Unary() })
		if _, ok := unused[s.Name()]; !ok && !shared && s.HasOracle() && len(args) == 1 && args[0] != suites.Float64 {
			t.Errorf("%s has an oracle and no independent check: give it an entry in internal/tools/verify/functions.c", s.Name())
		}
		delete(unused, s.Name())
	}
	for name := range unused {
		t.Errorf("functions.c has an entry for %s, which has no suite", name)
	}
}
