package everyfloat_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"everyfloat.example/everyfloat"
	"everyfloat.example/everyfloat/suites"
)

func goSqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// offAtHalf is wrong at 0.5 by as many steps as $OFF has letters, and at 1 if $ALSO is set.
func offAtHalf(x float32) float32 {
	if x == 1 && os.Getenv("ALSO") != "" {
		return 0
	}
	return except(0x3f000000, func() float32 { return math.Float32frombits(0x3f060a92 + uint32(len(os.Getenv("OFF")))) })(x)
}

func all(options ...everyfloat.Option) func(*testing.T) {
	return func(t *testing.T) {
		everyfloat.TestAll(t, everyfloat.Table{"Asin": offAtHalf, "Sqrt": goSqrt}, options...)
	}
}

func noWorse() everyfloat.Option {
	return everyfloat.NoWorseThan(os.Getenv("GOLDEN"), os.Getenv("UPDATE") != "")
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func init() {
	for name, scenario := range map[string]func(*testing.T){
		"all":        all(),
		"allnoworse": all(noWorse()),
		"noworse":    func(t *testing.T) { everyfloat.Test(t, suites.Asin, offAtHalf, noWorse()) },
		"known":      all(everyfloat.Known("at a half", "1-ulp-high", "0.5..0.5")),
		"oneknown": func(t *testing.T) {
			everyfloat.Test(t, suites.Asin, offAtHalf, everyfloat.Known("at a half", "", "core"))
		},
		"exclude":  all(everyfloat.Exclude("0.5..0.5", "one")),
		"misspelt": all(everyfloat.Exclude("coer")),
		"opencl":   all(everyfloat.Profile("opencl")),
		"profile":  all(everyfloat.Profile(os.Getenv("PROFILE"))),
		"rows": func(t *testing.T) {
			everyfloat.TestAll(t, everyfloat.Table{
				"Narrower": everyfloat.Row(suites.Asin, offAtHalf, everyfloat.Ranges("0.75..1")),
				"Looser":   everyfloat.Row(suites.Asin, offAtHalf, everyfloat.MaxULP(3)),
				"Product":  everyfloat.Row(suites.Mul, func(x, y float32) float32 { return x * y }, everyfloat.Ranges("grid")),
			}, everyfloat.Ranges("0.5..1"), everyfloat.Profile("faithful"), everyfloat.Monotonic())
		},
		"mistakes": func(t *testing.T) {
			everyfloat.TestAll(t, everyfloat.Table{"Asin": math.Asin, "Sqrt": goSqrt})
		},
		"float64": func(t *testing.T) {
			own, err := suites.Own("sigmoid", suites.Float32, suites.Float32)
			if err != nil {
				t.Fatal(err)
			}
			rounded := func(x float32) float32 { return float32(sigmoid(float64(x))) }
			everyfloat.TestAll(t, everyfloat.Table{
				"Sigmoid": everyfloat.Row(own, rounded, everyfloat.Against(sigmoid)),
				"Asin":    everyfloat.Row(suites.Asin, offAtHalf, everyfloat.Against(math.Asin), everyfloat.MaxULP(1.2)),
			})
		},
		"search": func(t *testing.T) {
			suite, err := suites.Mul.Search(1<<20, 0)
			if err != nil {
				t.Fatal(err)
			}
			everyfloat.Test(t, suite, func(x, y float32) float32 { return x * y })
			everyfloat.TestAll(t, everyfloat.Table{"Rough": everyfloat.Row(suite, func(x, y float32) float32 { return x * y / 3 * 3 })})
		},
		"slices": func(t *testing.T) {
			everyfloat.Test(t, suites.Sqrt, func(dst, x []float32) {
				for i, v := range x {
					if dst[i] = goSqrt(v); v == 4 {
						dst[i] = 3 - float32(len(x)%2)/2
					}
				}
			}, noWorse(), everyfloat.Ranges("4..4"))
		},
	} {
		scenarios[name] = scenario
	}
}

func TestATableEndsWithOneSummary(t *testing.T) {
	play(t, "all -test.short", true, `Asin +nearest +[\d,]+ +0\.5\d* +PASS\n +Sqrt `, `PASS: 2 functions passed; 2 on a sample`)
	play(t, "all -test.short OFF=xx", false, `1 mismatch, such as 3f000000 \(0.5\) gave 3f060a94`, `FAIL  1 mismatch: 2-3-ulp`, `PASS: TestScenario/Sqrt`,
		`rerun: EVERYFLOAT=short go test -run '\^TestScenario\$/\^Asin\$'`, `FAIL: 1 of 2 functions failed`)
	play(t, "all -test.short OFF=xx -test.run=TestScenario/Sqrt", true, `PASS: 1 function passed; 1 on a sample; 1 not run`)
}

func TestNoWorseThanARecording(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("GOLDEN", folder)
	t.Setenv("OFF", "xx")
	play(t, "allnoworse -test.short", false, `with no recording must conform`)
	play(t, "allnoworse -test.short UPDATE=1", true, `recorded .*asinf.efr \(1 mismatch: 2-3-ulp\)`)
	if files, _ := filepath.Glob(filepath.Join(folder, "*")); len(files) != 1 {
		t.Errorf("only the faulty function needs a recording, and there are %q", files)
	}
	play(t, "allnoworse -test.short", true, `PASS  1 mismatch, as recorded`)
	play(t, "allnoworse -test.short OFF=xxx", false, `1 input worse than in file:.*; the largest error was 2.24\d+ and is 3.24`, `still a fault, and worse`)
	play(t, "allnoworse -test.short OFF= ALSO=1", false, `3f800000 \(1\) gave 3fc90fdb and now gives 00000000.*new fault`, `1 worse, 1 better`)
	play(t, "allnoworse -test.short OFF=", true, `Asin is better than its recording on 1 input`)
	play(t, "allnoworse", false, `was recorded at depth short, so it does not cover depth quick`)
	t.Setenv("GOLDEN", filepath.Join(folder, "asinf.efr"))
	play(t, "noworse -test.short OFF=x", true, `is better than its recording`)
	play(t, "noworse -test.short OFF=xxx", false, `FAIL: TestScenario/nearest/core`, `PASS: TestScenario/nearest/sign`)
	play(t, "noworse -test.short OFF=xxx UPDATE=1", true, `recorded .* \(1 worse, 0 better\)`)
}

func TestCodeThatDependsOnItsPlaceCanBeRecordedToBeNoWorse(t *testing.T) {
	t.Setenv("GOLDEN", filepath.Join(t.TempDir(), "sqrtf.efr"))
	play(t, "slices", false, `position`)
	play(t, "slices UPDATE=1", true)
}

func TestKnownFaultsAreAcceptedAndMissed(t *testing.T) {
	play(t, "known -test.short OFF=x", true, `the known fault "at a half" no longer occurs at depth short in Sqrt\.`)
	play(t, "known -test.short", true, `no longer occurs at depth short in Asin and Sqrt\.`)
	play(t, "known -test.short OFF=xx", false)
	play(t, "oneknown -test.short", true, `the known fault "at a half" no longer occurs`)
	if said := play(t, "oneknown -test.short OFF=xx", true) + play(t, "oneknown -test.short OFF=xx -test.run=TestScenario/nearest/tiny", true); strings.Contains(said, "no longer") {
		t.Errorf("a fault that is there was said to be gone:\n%s", said)
	}
}

func TestProfilesAndExclusionsFromGo(t *testing.T) {
	play(t, "exclude -test.short OFF=xx ALSO=1", true, `2 on part of the range`)
	play(t, "misspelt", false, `did you mean "core"`)
	play(t, "opencl -test.short OFF=xxx", true)
	play(t, "opencl -test.short OFF=xxxx", false, `profile opencl: .* within 4 ULP`)
	path := filepath.Join(t.TempDir(), "ours.toml")
	if err := os.WriteFile(path, []byte("[[known]]\nfunction = 'asinf'\nkind = '2-3-ulp'\nreason = 'old'\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PROFILE", path)
	play(t, "profile -test.short OFF=xx", true)
	play(t, "profile -test.short OFF=x", false, `the known fault "old" no longer occurs at depth short in Asin`)
}

func TestARowsRangesAndLimitsReplaceItsTables(t *testing.T) {
	play(t, "rows -test.short OFF=x", true, `the order of mulf was not checked`)
	play(t, "rows -test.short OFF=xxx", false, `FAIL: TestScenario/Looser`, `PASS: TestScenario/Narrower`)
}

func TestAFloat64ReferenceMeasuresFractionsOfAULP(t *testing.T) {
	play(t, "float64 -test.short", true, `Sigmoid +nearest +[\d,]+ +0\.[45]\d+ +PASS`)
	play(t, "float64 -test.short OFF=x", false, `Asin +nearest +[\d,]+ +1\.244\d+ +FAIL`)
}

func TestASearchRunsWholeAtAnyDepth(t *testing.T) {
	play(t, "search -test.short", false, `PASS: TestScenario/nearest/search`, `only a lower bound`, `ran 1,048,576 inputs in nearest`,
		`Rough +nearest +1,048,576 .* FAIL`, `1 by a search`)
}

func TestAWrongSignatureIsReportedOnce(t *testing.T) {
	for _, scenario := range []string{"type", "mistakes -test.short"} {
		if said := play(t, scenario, false); strings.Count(said, "asinf needs a func(float32) float32") != 1 {
			t.Errorf("%s printed\n%s", scenario, said)
		}
	}
}
