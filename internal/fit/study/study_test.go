package study

import (
	"strings"
	"testing"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

func TestAnUndecidedValueIsToldFromAMissingOne(t *testing.T) {
	for formula, want := range map[string]string{"sin(x)^2 + cos(x)^2 - 1": "undecided at 1", "log(-x)": "no finite value at 1"} {
		suite, err := suites.Formula("g", formula)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := newStudy(Request{Suite: suite, Inputs: ranges.Values(1, 2)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", formula, err, want)
		}
	}
}
