//go:build !faults && amd64

package libraries

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/chewxy/math32"
	"github.com/viterin/vek/vek32"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// knownFaults are calls that math32 v1.11.1 gets wrong on amd64, each with the subtest that must report its kind. The
// tests in libraries_test.go know none of them.
var knownFaults = []struct {
	subtest          string
	suite            *suites.Suite
	function         any
	input, got, want string // got is a decimal where it is not finite
}{
	{"TestSin/nearest/large", suites.Sin, math32.Sin, "4e000d45", "NaN", "3cfd4985"},
	{"TestExp/nearest/overflow", suites.Exp, math32.Exp, "4f000000", "00000000", "7f800000"},
	{"TestExp/nearest/core", suites.Exp, math32.Exp, "42b0cecf", "+Inf", "7f3a1884"},
	{"TestExp/nearest/underflow", suites.Exp, math32.Exp, "c2af6a0d", "00000000", "00585cbb"},
	{"TestExp/nearest/core", suites.Exp, math32.Exp, "42af5e8a", "7eb54b60", "7eb54bd3"},
	{"TestAcos/nearest/core", suites.Acos, math32.Acos, "3f7fffff", "39b50000", "39b504f3"},
	{"TestAtan2/nearest/grid", suites.Atan2, math32.Atan2, "80000001,c0000000", "40490fdb", "c0490fdb"},
}

func TestDefaultDepthFindsEachFault(t *testing.T) {
	failures, passed := runAtDefaultDepth(t)
	reports := func(t *testing.T, subtest string, kind results.Kind) {
		t.Helper()
		if !strings.Contains(failures[subtest], " "+string(kind)+": ") {
			t.Errorf("%s does not report %s:\n%s", subtest, kind, failures[subtest])
		}
	}
	expKinds := map[results.Kind]bool{}
	for _, f := range knownFaults {
		t.Run(f.suite.Name()+"/"+f.input, func(t *testing.T) {
			finding := judgeAlone(t, f.suite, f.function, f.input)
			if e := finding.Examples[0]; e.Got != f.got && e.GotDecimal != f.got || e.Want != f.want {
				t.Errorf("%s, and the known fault is %s for %s", e, f.got, f.want)
			}
			reports(t, f.subtest, finding.Kind)
			if f.suite == suites.Exp {
				expKinds[finding.Kind] = true
			}
		})
	}
	if len(expKinds) != 4 {
		t.Errorf("Exp's four faults have the kinds %v", expKinds)
	}
	t.Run("recipf/position", func(t *testing.T) {
		if !vek32.Info().Acceleration {
			t.Skip("vek uses no vectors on this CPU")
		}
		if y := vek32.Inv(vek32.Ones(33)); y[0] == y[32] {
			t.Errorf("Inv of 1 is %g at both ends of the slice, so the known fault is gone", y[0])
		}
		reports(t, "TestInv/nearest/core", results.Position)
	})
	if !slices.Contains(passed, "TestSqrt") {
		t.Errorf("a sound function did not pass; these did: %v", passed)
	}
}

// judgeAlone returns the mismatch of one call.
func judgeAlone(t *testing.T, suite *suites.Suite, function any, input string) results.Finding {
	t.Helper()
	one, err := suite.List(input)
	if err != nil {
		t.Fatal(err)
	}
	result, err := runner.Sweep(t.Context(), runner.Plan{Suite: one, Candidate: source.Func(function), Modes: []ranges.Mode{ranges.Nearest}})
	if err != nil {
		t.Fatal(err)
	}
	if result.Conforms() {
		t.Fatal("the result is right, so the known fault is gone")
	}
	return result.Modes[0].Kinds[0]
}

// runAtDefaultDepth runs the tests in libraries_test.go, and returns what each that failed printed.
func runAtDefaultDepth(t *testing.T) (failures map[string]string, passed []string) {
	t.Helper()
	t.Setenv("EVERYFLOAT", "")
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "go", "test", "-tags", "faults", "-json", ".")
	cmd.Stderr = &stderr
	stdout, status := cmd.Output()
	printed, failures := map[string]string{}, map[string]string{}
	for events := json.NewDecoder(bytes.NewReader(stdout)); events.More(); {
		var e struct{ Action, Test, Output string }
		if err := events.Decode(&e); err != nil {
			t.Fatal(err)
		}
		switch printed[e.Test] += e.Output; {
		case e.Action == "pass":
			passed = append(passed, e.Test)
		case e.Action == "fail" && e.Test != "":
			failures[e.Test] = printed[e.Test]
		}
	}
	if len(failures) == 0 {
		t.Fatalf("no test failed (%v):\n%s%s", status, printed[""], &stderr)
	}
	return failures, passed
}
