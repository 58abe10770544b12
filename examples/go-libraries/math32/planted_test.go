//go:build amd64 && !amd64.v3

package math32_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	m "github.com/chewxy/math32"
)

// plants are changes to the library's Acos, which is 1,267 ULP off just under 1.
var plants = map[string]struct{ x, y float32 }{
	"new":    {0.5, 1},
	"worse":  {0.99999994, 0.0003452},
	"mended": {0.99999994, 0.00034526698},
}

func init() {
	if plant, ok := plants[os.Getenv("PLANT")]; ok {
		functions["Acos"] = func(x float32) float32 {
			if x == plant.x {
				return plant.y
			}
			return m.Acos(x)
		}
	}
}

// run runs TestMath32 in a folder, and returns what it printed.
func run(t *testing.T, folder, plant string, pass bool, flags ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0], flags...)
	cmd.Dir, cmd.Env = folder, append(os.Environ(), "EVERYFLOAT=", "PLANT="+plant)
	said, err := cmd.CombinedOutput()
	if (err == nil) != pass {
		t.Fatalf("%q: passed is %v\n%s", plant, err == nil, said)
	}
	return string(said)
}

func TestOnlyAWorseResultTurnsItRed(t *testing.T) {
	for plant, want := range map[string]string{"new": ": new fault", "worse": "still a fault, and worse", "mended": "Acos is better than its recording on 1 input"} {
		if said := run(t, ".", plant, plant == "mended", "-test.v", "-test.run=TestMath32/^Acos$"); !strings.Contains(said, want) {
			t.Errorf("%s: no %q in\n%s", plant, want, said)
		}
	}
}

func TestTheFirstRedRunIsBrief(t *testing.T) {
	if said := run(t, t.TempDir(), "", false, "-test.run=TestMath32"); strings.Count(said, "\n") >= 200 || !strings.Contains(said, "FAIL: 17 of 41 functions failed") {
		t.Errorf("it printed\n%s", said)
	}
}
