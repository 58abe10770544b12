package profile

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

const fixture = "testdata/format1.toml"

func TestFileGivesEachInputItsLimit(t *testing.T) {
	for _, c := range []struct {
		suite *suites.Suite
		x     float32
		most  int32
	}{
		{suites.Exp2, 10, 6}, {suites.Cos, 0, 8}, {suites.Log2, 8, 1}, {suites.Log2, 0x1p-140, 5}, {suites.Cbrt, 27, 2}, {suites.Sqrt, 4, 0},
	} {
		for _, steps := range []int32{c.most, c.most + 1} {
			plan := runner.Plan{Suite: c.suite, Candidate: stepped(c.suite.Unary(), steps), Ranges: point(c.x), Modes: nearest}
			if got := sweep(t, fixture, plan).Conforms(); got != (steps == c.most) {
				t.Errorf("%s(%g), %d steps off: conforms is %t", c.suite.Name(), c.x, steps, got)
			}
		}
	}
	if err := apply(t, fixture, &runner.Plan{Suite: suites.Exp2m1, Candidate: source.Exact()}); !errors.Is(err, ErrNotCovered) {
		t.Errorf("a function with no rule gave %v", err)
	}
}

func TestKnownFaultsAcceptOnlyTheirKind(t *testing.T) {
	for output, accepted := range map[float32]uint64{0: 1, 1: 0} {
		constant := source.Func(func(float32) float32 { return output })
		result := sweep(t, fixture, runner.Plan{Suite: suites.Exp2, Candidate: constant, Ranges: point(-130), Modes: nearest})
		if result.Modes[0].Accepted != accepted || result.Mismatches != 1-accepted {
			t.Errorf("output %g: %s, with %d accepted", output, result.Verdict(), result.Modes[0].Accepted)
		}
	}
}

func TestALimitCannotJudgeWindowsCoreAgainstItself(t *testing.T) {
	f, err := parseFile("p.toml", "extends = 'windows'\n[[limit]]\nulp = 1")
	if err != nil {
		t.Fatal(err)
	}
	plan := runner.Plan{Suite: suites.Asin, Candidate: source.Go(), Ranges: ranges.Values(0.5, 0.6)}
	if err := (&Profile{f.name, f.adjust}).Apply(t.Context(), &plan); !errors.Is(err, ErrNotCovered) {
		t.Errorf("got %v", err)
	}
}

func TestBitsInARuleForAllPassOverStreams(t *testing.T) {
	f, err := parseFile("p.toml", "[[known]]\nrange = '00000000:00800000'")
	if err != nil {
		t.Fatal(err)
	}
	for suite, want := range map[*suites.Suite]int{suites.Sin: 1, suites.Pow: 0} {
		plan := runner.Plan{Suite: suite}
		if err := f.adjust(t.Context(), &plan); err != nil || len(plan.Policy.Known) != want {
			t.Errorf("%s has the known faults %v: %v", suite.Name(), plan.Policy.Known, err)
		}
	}
}

func TestBitsInARuleForAllAreFloat32s(t *testing.T) {
	half, err := suites.Lookup("sqrtf16")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		suite      *suites.Suite
		text, want string
	}{
		{half, "3f800000:40000000", "00003c00:00004000"},
		{half, "3c00:4000", "looks like those of a float16"},
		// The first release took these two.
		{suites.FromInt32, "01000000:02000000", "01000000:02000000"},
		{suites.Sin, "ff800000:100000001", "ff800000:100000001"},
	} {
		f, err := parseFile("p.toml", "[[known]]\nrange = '"+c.text+"'")
		if err != nil {
			t.Fatal(err)
		}
		scope, _, err := f.known[0].scope(c.suite)
		if scope.Inputs.String() != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s is %s in %s, want %s: %v", c.text, scope.Inputs, c.suite.Name(), c.want, err)
		}
	}
}

var badFiles = map[string]string{
	"\nlimits = 1": `line 2: unknown key "limits"; did you mean "limit"?`,
	"[[limit]]\nulp = 1\n\n[[limit]]\nulps = 2":                   `line 5: unknown key "ulps"`,
	"[[limit]]\nfunction = [\n'sin',\n'sinn',\n]\nulp = 1":        `line 4: unknown function "sinn"`,
	"[[limit]]\nfunction = 'sin'\nrange = 'pole'\nulp = 1":        `line 3: sinf: unknown range "pole"`,
	"[[limit]]\nulp = 1\nrange = 'kore'":                          `line 3: unknown range "kore"`,
	"[[limit]]\nulp = 1\nrange = '0:100000001'\nfunction = 'sin'": "line 3: sinf: range \"0:100000001\" runs past",
	"[[limit]]\nulp = 1\nmode = ['up', 'sideways']":               `line 3: unknown mode "sideways"`,
	"[[limit]]\nulp = 1\nfunction = []":                           "line 3: function is an empty list",
	"[[limit]]\nulp = -1":                                         "line 2: ulp must be finite and not negative",
	"[[limit]]\nabsolute = nan":                                   "line 2: absolute must be finite",
	"[[limit]]\nulp = '1'":                                        "line 2: ulp must be a number",
	"\n[[limit]]\nfunction = 'sin'":                               "line 2: a limit needs",
	"[[limit]]\nulp = 1\nfaithful = true":                         "line 1: faithful and unjudged each stand alone",
	"[[limit]]\nulp = 4\n[[limit]]\nfunction='sin'\nulp=1":        "line 3: this limit never applies",
	"# a\n[limit]\nulp = 1":                                       "line 2: limit must be written [[limit]]",
	"# a\nlimit = [{ulps = 1}]":                                   `line 2: unknown key "ulps"`,
	"[[known]]\nkind = 'flushed'":                                 `line 2: unknown kind of mismatch "flushed"`,
	"[[known]]\nreason = 'all'":                                   "line 1: a known fault needs",
	"format = 2\nnew = 1":                                         "line 1: the format is 2",
	"name = 'opencl'\n[[limit]]\nulp = 99":                        "line 1: \"opencl\" is the name of a built-in",
	"extends = 'opengl'":                                          `did you mean "opencl"`,
	"\n\nulp = = 1":                                               "line 3: toml:",
	"":                                                            "it requires nothing",
}

func TestBadFilesNameTheLine(t *testing.T) {
	for text, want := range badFiles {
		if _, err := parseFile("p.toml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestASetIsHiddenOnlyByTheUnionOfEarlierOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		sets, marks := make([]ranges.Set, 12), make([]bool, 12)
		for i := range sets {
			for range random.IntN(3) {
				lo := random.Uint64N(30)
				sets[i] = sets[i].Union(ranges.Span(lo, lo+random.Uint64N(10)))
			}
		}
		markUnhidden(sets, marks)
		var earlier ranges.Set
		for i, set := range sets {
			if marks[i] != (len(set.Minus(earlier)) > 0) {
				t.Fatalf("%v after %v is marked %t", set, earlier, marks[i])
			}
			earlier = earlier.Union(set)
		}
	}
}

func TestTheCostOfAFileIsInProportionToItsRules(t *testing.T) {
	allocated := func(rules int) uint64 {
		// The first rule is for the last function, so that the order is checked for all of them.
		text := fmt.Sprintf("[[limit]]\nfunction = '%s'\nmode = 'up'\nulp = 1\n", suites.All()[len(suites.All())-1].Name())
		for i := range rules - 1 {
			text += fmt.Sprintf("[[limit]]\nrange = '%08x:%08x'\nulp = 2\n", 4*i, 4*i+1)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if _, err := parseFile("p.toml", text); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if many, few := allocated(maxRules), allocated(maxRules/10); many > 20*few {
		t.Errorf("ten times the rules allocate %d bytes in place of %d", many, few)
	}
}

func FuzzFile(f *testing.F) {
	for text := range badFiles {
		f.Add(text)
	}
	good, err := os.ReadFile(fixture)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(good))
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := parseFile("p.toml", text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "p.toml") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		plan := runner.Plan{Suite: suites.Asin, Candidate: source.Exact()}
		if err := parsed.adjust(t.Context(), &plan); err != nil && !errors.Is(err, ErrNotCovered) {
			t.Errorf("a file that was accepted fails for asinf: %v", err)
		}
	})
}
