package everyfloat_test

import (
	"os"
	"path/filepath"
	"testing"

	"everyfloat.example/everyfloat"
	"everyfloat.example/everyfloat/suites"
)

func init() {
	// WGSL requires nothing of the root of a NaN.
	wgsl := func(options ...everyfloat.Option) func(*testing.T) {
		return func(t *testing.T) {
			offAtFour := func(x float32) float32 {
				if x == 4 && os.Getenv("CHANGED") != "" {
					return 3
				}
				return goSqrt(x)
			}
			everyfloat.Test(t, suites.Sqrt, offAtFour, append(options, everyfloat.Profile("wgsl"))...)
		}
	}
	scenarios["wgsl"], scenarios["wgslnoworse"] = wgsl(), wgsl(noWorse())
	scenarios["undecided"] = func(t *testing.T) {
		suite, err := suites.Formula("a", "where(x<2, sqrt(x), sqrt(x) + 1e-900/(sin(x)^2+cos(x)^2-1+1e-900) - 1)")
		if err != nil {
			t.Fatal(err)
		}
		everyfloat.Test(t, suite, goSqrt, everyfloat.Ranges("3ffffffd:40000002"))
	}
}

func TestOnlyAWholeTestMustJudgeSomething(t *testing.T) {
	t.Parallel()
	play(t, "wgsl -test.short", true, `SKIP: TestScenario/nearest/nan`, `PASS: TestScenario/nearest `, `%; [\d,]+ not judged\)`)
	play(t, "wgsl -test.short CHANGED=1", false, `40800000`)
	play(t, "wgsl -test.short -test.run=TestScenario/nearest/nan", false, `profile wgsl requires nothing of sqrtf`, `SKIP: TestScenario/nearest `)
	recorded := "wgslnoworse -test.short CHANGED=1 GOLDEN=" + filepath.Join(t.TempDir(), "sqrtf.efr")
	play(t, recorded+" UPDATE=1", true, `recorded`, `SKIP: TestScenario/nearest/nan`, `%; [\d,]+ not judged\)`)
}

func TestAPassCountsWhatWasNotJudged(t *testing.T) {
	t.Parallel()
	play(t, "undecided EVERYFLOAT=full", true, `ran 5 of .*; 2 undecided; 2 not judged\)`)
}
