package everyfloat_test

import (
	"bytes"
	"cmp"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"everyfloat.example/everyfloat"
	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/source/library"
	"everyfloat.example/everyfloat/suites"
)

func correct(x float32) float32 { return oracle.Asin.Round(x, ranges.Nearest) }

func goAsin(x float32) float32 { return float32(math.Asin(float64(x))) }

// except is goAsin, but for one input.
func except(at uint32, instead func() float32) func(float32) float32 {
	return func(x float32) float32 {
		if math.Float32bits(x) == at {
			return instead()
		}
		return goAsin(x)
	}
}

var wrongAtHalf = except(0x3f000000, func() float32 { return math.Float32frombits(0x3f060a93) })

// scenarios are a user's tests. Each runs in a process of its own, so that it can really fail.
var scenarios = map[string]func(t *testing.T){
	"correct":   func(t *testing.T) { everyfloat.Test(t, suites.Asin, correct) },
	"wrong":     func(t *testing.T) { everyfloat.Test(t, suites.Asin, wrongAtHalf) },
	"tolerated": func(t *testing.T) { everyfloat.Test(t, suites.Asin, wrongAtHalf, everyfloat.MaxULP(2)) },
	"absolute": func(t *testing.T) {
		everyfloat.Test(t, suites.Asin, wrongAtHalf, everyfloat.MaxAbs(1e-7), everyfloat.MaxRel(1e-9))
	},
	"relative":  func(t *testing.T) { everyfloat.Test(t, suites.Asin, wrongAtHalf, everyfloat.MaxRel(1e-7)) },
	"elsewhere": func(t *testing.T) { everyfloat.Test(t, suites.Asin, wrongAtHalf, everyfloat.Ranges("tiny", "0.75..1")) },
	"hidden": func(t *testing.T) {
		everyfloat.Test(t, suites.Asin, except(0x3f123457, func() float32 { return 0 }), everyfloat.Ranges("0.5..0.6"))
	},
	"panic": func(t *testing.T) {
		everyfloat.Test(t, suites.Asin, except(0xbf000000, func() float32 { panic("boom") }))
	},
	"fatal": func(t *testing.T) {
		everyfloat.Test(t, suites.Asin, except(0x3f000000, func() float32 { t.SkipNow(); return 0 }))
	},
	"slow": func(t *testing.T) {
		everyfloat.Test(t, suites.Asin, except(0x3f000000, func() float32 { time.Sleep(time.Hour); return 0 }))
	},
	"modes": func(t *testing.T) {
		everyfloat.Test(t, suites.Asin, goAsin, everyfloat.AllModes(), everyfloat.Ranges("tiny"))
	},
	"nanbits": func(t *testing.T) { everyfloat.Test(t, suites.Asin, goAsin, everyfloat.Against(negativeNaNs)) },
	"anynan": func(t *testing.T) {
		everyfloat.Test(t, suites.Asin, goAsin, everyfloat.Against(negativeNaNs), everyfloat.AnyNaN())
	},
	"ownnan": func(t *testing.T) { everyfloat.Test(t, suites.Asin, negativeNaNs, everyfloat.NaNBits()) },
	"dips": func(t *testing.T) {
		dips := except(0x3f000010, func() float32 { return goAsin(0.5) })
		everyfloat.Test(t, suites.Asin, dips, everyfloat.MaxULP(100), everyfloat.Monotonic(), everyfloat.Ranges("3f000000:3f000100"))
	},
	"type":  func(t *testing.T) { everyfloat.Test(t, suites.Asin, math.Asin) },
	"range": func(t *testing.T) { everyfloat.Test(t, suites.Asin, goAsin, everyfloat.Ranges("coer")) },
	"digests": func(t *testing.T) {
		everyfloat.Test(t, suites.Asin, source.Exact(), everyfloat.Against(source.Shipped("exact")))
	},
	"baddigests": func(t *testing.T) {
		everyfloat.Test(t, suites.Asin, except(0x3f7fff00, func() float32 { return 0 }), everyfloat.Against(source.Shipped("exact")))
	},
	"library": func(t *testing.T) {
		everyfloat.Test(t, suites.Asin, library.Open(os.Getenv("LIBRARY"), ""), everyfloat.MaxULP(2), everyfloat.AllModes())
	},
	"quarter": func(t *testing.T) {
		wrong := except(math.Float32bits(0.3), func() float32 { return 0 })
		everyfloat.Test(t, suites.Asin, wrong, everyfloat.Golden(os.Getenv("GOLDEN"), false), everyfloat.Ranges("0.25..0.5"))
	},
	"alllanes": func(t *testing.T) {
		everyfloat.Test(t, suites.Asin, goAsin, everyfloat.AllLanes(), everyfloat.Ranges("one"))
	},
	"sumlanes": func(t *testing.T) {
		everyfloat.Test(t, suites.Add, func(dst, x, y []float32) {
			for i := range x {
				if dst[i] = x[i] + y[i]; i > 0 && x[i-1] == 1e20 && y[i-1] == 2.5 && x[i] != 1e20 {
					dst[i] = 7
				}
			}
		})
	},
	// Go's NaN is another on other CPUs.
	"goldenanynan": func(t *testing.T) {
		everyfloat.Test(t, suites.Asin, goAsin, everyfloat.Golden(os.Getenv("GOLDEN"), false), everyfloat.AnyNaN())
	},
	"golden": func(t *testing.T) {
		f := goAsin
		if os.Getenv("CHANGED") != "" {
			f = wrongAtHalf
		}
		everyfloat.Test(t, suites.Asin, f, everyfloat.Golden(os.Getenv("GOLDEN"), os.Getenv("UPDATE") != ""))
	},
}

func negativeNaNs(x float32) float32 {
	if y := goAsin(x); y == y {
		return y
	}
	return math.Float32frombits(0xffc00001)
}

func TestScenario(t *testing.T) {
	name := os.Getenv("SCENARIO")
	if name == "" {
		name = "correct"
	}
	scenarios[name](t)
}

// play runs a scenario with the settings and flags in words, and checks whether it passed and what it printed.
func play(t *testing.T, words string, pass bool, patterns ...string) string {
	t.Helper()
	cmd := exec.Command(os.Args[0], "-test.run=^TestScenario$", "-test.v")
	cmd.Env = append(os.Environ(), "EVERYFLOAT=", "GORACE=atexit_sleep_ms=0")
	for i, word := range strings.Fields(words) {
		switch {
		case i == 0:
			cmd.Env = append(cmd.Env, "SCENARIO="+word)
		case word[0] == '-':
			cmd.Args = append(cmd.Args, word)
		default:
			cmd.Env = append(cmd.Env, word)
		}
	}
	said, err := cmd.CombinedOutput()
	if (err == nil) != pass {
		t.Fatalf("%s: passed is %v, want %v\n%s", words, err == nil, pass, said)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).Match(said) {
			t.Errorf("%s: no %q in\n%s", words, pattern, said)
		}
	}
	return string(said)
}

func TestAlwaysLogsWhatItCovered(t *testing.T) {
	play(t, "correct", true, `ran 2\d\d,\d{3} of 4,294,967,296 inputs .* in nearest at depth quick; EVERYFLOAT=full`, `PASS: TestScenario/nearest/sign`)
	play(t, "correct -test.short", true, `ran \d,\d{3} of .* at depth short`)
	play(t, "correct -test.run=TestScenario/nearest/one", true, `ran 2 of`)
}

func TestStricterOptionsFailWhatWouldPass(t *testing.T) {
	play(t, "ownnan -test.short", false, `nan-bits`)
	play(t, "dips EVERYFLOAT=full", false, `not-monotonic`, `3f000010`)
}

func TestFailureNamesTheInputAndHowToRerun(t *testing.T) {
	play(t, "wrong -test.short", false, `FAIL: TestScenario/nearest/core`, `PASS: TestScenario/nearest/sign`,
		`3f000000 \(0.5\) gave 3f060a93 \(0.52359885\), want 3f060a92`,
		`rerun: EVERYFLOAT=short go test -run '\^TestScenario\$/\^nearest\$/\^core\$'`)
}

func TestOptions(t *testing.T) {
	play(t, "tolerated", true)
	play(t, "absolute -test.short", true)
	play(t, "relative -test.short", false, `largest absolute error: 7.4\d+e-08 at 3f000000`, `largest relative error: 1.4\d+e-07 at 3f000000`)
	play(t, "elsewhere", true)
	play(t, "modes -test.short", false, `PASS: TestScenario/nearest/tiny`, `FAIL: TestScenario/up/tiny`)
	play(t, "nanbits -test.short", false, `nan-bits`)
	play(t, "anynan -test.short", true)
}

func TestFullDepthFindsWhatTheSampleMisses(t *testing.T) {
	play(t, "hidden", true)
	play(t, "hidden EVERYFLOAT=full", false, `3f123457`, `ran 1,677,723 of`)
}

func TestACandidateThatDoesNotReturnFails(t *testing.T) {
	play(t, "panic -test.short", false, `panicked on input bf000000 in mode nearest: boom`)
	play(t, "fatal -test.short", false, `on input 3f000000`)
	play(t, "slow -test.short -test.timeout=3s", false, `stopped before go test's timeout`, `INCOMPLETE`, `ran [\d,]+ of`)
}

func TestMistakesInTheTestAreNamed(t *testing.T) {
	play(t, "type", false, `needs a func\(float32\) float32 .* this is func\(float64\) float64`)
	play(t, "range", false, `did you mean "core"`)
	play(t, "correct EVERYFLOAT=ful", false, `it may be full, quick or short`)
}

func TestDigestsAreSampledByWholeBlocks(t *testing.T) {
	play(t, "digests", true, `ran \d\d,\d{3},\d{3} of`)
	play(t, "baddigests -test.short", false, `1 block with another digest, in 3f700000:3f800000`)
}

func TestGolden(t *testing.T) {
	path := filepath.Join(t.TempDir(), "testdata", "asinf.efr")
	t.Setenv("GOLDEN", path)
	play(t, "golden", false, `is missing`)
	play(t, "golden UPDATE=1", true, `recorded`)
	recorded, err := os.ReadFile(path)
	if err != nil || len(recorded) > 150<<10 {
		t.Fatalf("the recording has %d bytes, too many to commit: %v", len(recorded), err)
	}
	play(t, "golden", true)
	play(t, "golden -test.short", true)
	play(t, "golden CHANGED=1", false, `3f000000`)
	play(t, "golden EVERYFLOAT=full", false, `was recorded at depth quick, so it does not cover depth full`)
	play(t, "golden UPDATE=1 CHANGED=1 -test.short", false, `holds more than this run would record`)
	if now, err := os.ReadFile(path); err != nil || !bytes.Equal(now, recorded) {
		t.Fatal("a sample replaced a fuller recording", err)
	}
	play(t, "golden UPDATE=1 CHANGED=1", true)
	play(t, "golden", false, `3f000000`)
}

func TestAGoldenOfTheFirstSampleKeepsPassingUntilItIsUpdated(t *testing.T) {
	path := filepath.Join(t.TempDir(), "asinf.efr")
	stored, err := os.ReadFile("testdata/v1-golden.efr")
	if err := cmp.Or(err, os.WriteFile(path, stored, 0o666)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOLDEN", path)
	play(t, "goldenanynan", true, `holds the first version of the quick sample.* update the golden`, `ran 68,504 of`)
	play(t, "golden CHANGED=1", false, `3f000000`)
	play(t, "golden UPDATE=1", true, `ran 2\d\d,\d{3} of`)
}

func TestSlicesMeetUnlikeValuesInEverySubtest(t *testing.T) {
	play(t, "sumlanes -test.run=TestScenario/nearest/random", false, `position: (.*\n)+.* in lane \d+ of \[.*60ad78ec,40200000`)
	play(t, "alllanes", true, `note: --all-lanes has no effect`)
}

func TestDigestsOfASampleAreAllChecked(t *testing.T) {
	path := filepath.Join(t.TempDir(), "asinf.efr")
	var stored bytes.Buffer
	plan := runner.Plan{Suite: suites.Asin, Candidate: source.Func(goAsin), Depth: suites.Quick, Ranges: ranges.Values(0.25, 0.5), Modes: []ranges.Mode{ranges.Nearest}}
	if err := cmp.Or(runner.RecordDigests(t.Context(), plan, &stored), os.WriteFile(path, stored.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOLDEN", path)
	play(t, "quarter", false, `1 block with another digest`, `ran \d\d,\d{3} of`)
	play(t, "quarter -test.short", false, `1 block with another digest`)
}

func TestALibraryIsACandidate(t *testing.T) {
	t.Setenv("LIBRARY", testkit.Library(t, "#include <math.h>\nfloat asinf(float x) { return asin(x); }"))
	play(t, "library", true, `in nearest, zero, up and down`)
}

func TestImportingThisLinksNoHeavyLibrary(t *testing.T) {
	listed, err := exec.Command(testkit.Need(t, "go"), "list", "-deps", ".").Output()
	if err != nil || !bytes.Contains(listed, []byte("everyfloat/runner")) {
		t.Fatalf("go list: %v\n%s", err, listed)
	}
	if heavy := regexp.MustCompile(`.*(gonum|cobra|pflag|wazero|purego).*`).FindAll(listed, -1); heavy != nil {
		t.Errorf("the root package links %s", heavy)
	}
}
