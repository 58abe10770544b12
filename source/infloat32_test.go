package source_test

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/source/library"
	"everyfloat.example/everyfloat/suites"
)

var (
	nearest  = []ranges.Mode{ranges.Nearest}
	directed = []ranges.Mode{ranges.Zero, ranges.Up, ranges.Down}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func lookUp(name string) *suites.Suite { return must(suites.Lookup(name)) }

func sweep(t testing.TB, plan runner.Plan) *results.Result {
	t.Helper()
	result, err := runner.Sweep(t.Context(), plan)
	if err != nil {
		t.Fatalf("%s: %v", plan.Suite.Name(), err)
	}
	return result
}

// examples returns the inputs that a result shows as mismatches, each with its kind and the result that it wanted.
func examples(result *results.Result) (list []string) {
	for _, finding := range result.Modes[0].Kinds {
		for _, e := range finding.Examples {
			list = append(list, e.Input+" wants "+e.Want, string(finding.Kind))
		}
	}
	return list
}

func TestGlibcRoundedToFloat16HasTheKnownFaults(t *testing.T) {
	t.Parallel()
	testkit.NeedVersion(t, library.Host(), "glibc 2.36 amd64")
	for name, want := range map[string]struct {
		count   uint64
		example string
	}{"asinf16": {}, "expf16": {2, "1f79 wants 3c07"}, "logf16": {1, "1d78 wants c53b"}, "sinf16": {count: 4}, "tanf16": {count: 6}} {
		result := sweep(t, runner.Plan{Suite: lookUp(name), Candidate: source.InFloat32(library.Host()), Modes: nearest})
		if result.Inputs != 1<<16 || result.Mismatches != want.count || want.example != "" && !slices.Contains(examples(result), want.example) {
			t.Errorf("%s has %d mismatches in %d inputs: %q", name, result.Mismatches, result.Inputs, examples(result))
		}
		if origin := result.Candidate.Origin; origin.Symbol != strings.TrimSuffix(name, "16") || origin.Details["computed in"] != "float32" {
			t.Errorf("the origin of %s is %+v", name, origin)
		}
	}
}

// Rounding twice in one direction is rounding once. In nearest that holds only for exact results and the basic operations.
func TestRoundingTheCorrectFloat32IsCorrect(t *testing.T) {
	t.Parallel()
	for names, modes := range map[string][]ranges.Mode{
		"sincosf16 lgammabf16_r powbf16 fmaf16 f64_to_f16":                                 directed,
		"sqrtbf16 divf16 frexpf16 modfbf16 ilogbf16 lrintf16 rintbf16 remquof16 ldexpbf16": ranges.AllModes(),
	} {
		for name := range strings.FieldsSeq(names) {
			for _, part := range lookUp(name).Parts() {
				result := sweep(t, runner.Plan{Suite: part, Candidate: source.InFloat32(source.Exact()), Modes: modes, Depth: suites.Short})
				if !result.Conforms() || result.Inputs == 0 {
					t.Errorf("%s has %d mismatches in %d inputs: %q", part.Name(), result.Mismatches, result.Inputs, examples(result))
				}
			}
		}
	}
	if sweep(t, runner.Plan{Suite: lookUp("f64_to_f16"), Candidate: source.InFloat32(source.Go()), Modes: nearest, Depth: suites.Short}).Conforms() {
		t.Error("a conversion by way of float32 passed")
	}
}

func TestTheFlagsAreThoseOfTheCallAndOfTheRounding(t *testing.T) {
	t.Parallel()
	path := testkit.Library(t, `#include <fenv.h>
float mulf(float x, float y) { return x * y; }
float silent(float x, float y) { volatile float z = x * y; feclearexcept(FE_INVALID); return z; }`, "-lm")
	// A product of float16s is exact in float32. Those with 3c01 come as near to the least normal value as tells the two tininesses apart.
	plan := runner.Plan{
		Suite: lookUp("mulf16"), Candidate: source.InFloat32(library.Open(path, "")), Policy: results.Policy{Flags: true},
		Ranges: ranges.Span(0x3c010000, 0x3c018000).Union(ranges.Span(0xc3ff7000, 0xc3ff8001)).Union(ranges.Span(0x7c000000, 0x7c000010)),
	}
	for _, plan.Environment.Tininess = range []results.Tininess{results.AfterRounding, results.BeforeRounding} {
		if result := sweep(t, plan); !result.Conforms() {
			t.Errorf("with tininess %s: %q", plan.Environment.Tininess, examples(result))
		}
	}
	plan.Candidate = source.InFloat32(library.Open(path, "silent"))
	if found := examples(sweep(t, plan)); !slices.Contains(found, string(results.MissingFlag)) {
		t.Errorf("a call that raises no invalid has the mismatches %q", found)
	}
}

func TestLanesAndPanicsPassThrough(t *testing.T) {
	t.Parallel()
	sqrt := func(fault func(x []float32, i int) bool) runner.Plan {
		return runner.Plan{Suite: lookUp("sqrtf16"), Modes: nearest, Candidate: source.InFloat32(source.Func(func(dst, x []float32) {
			for i := range x {
				if dst[i] = float32(math.Sqrt(float64(x[i]))); fault(x, i) {
					dst[i] = 7
				}
			}
		}))}
	}
	for name, fault := range map[string]func(x []float32, i int) bool{
		"in a tail":    func(x []float32, i int) bool { return i >= len(x)&^15 && x[i] > 1 },
		"beside a NaN": func(x []float32, i int) bool { return i > 0 && x[i] == 1 && x[i-1] != x[i-1] },
	} {
		if found := examples(sweep(t, sqrt(fault))); !slices.Contains(found, string(results.Position)) {
			t.Errorf("a fault %s has the mismatches %q", name, found)
		}
	}
	_, err := runner.Sweep(t.Context(), sqrt(func(x []float32, i int) bool { return x[i] == 0.75 && x[len(x)] == 0 }))
	if fault, ok := errors.AsType[*results.Fault](err); !ok || fault.Kind != results.Panic || !strings.Contains(err.Error(), "3a00") {
		t.Errorf("a panic at 0.75 gave %v", err)
	}
}

func recorded(t *testing.T, record func(*bytes.Buffer) error) source.Source {
	t.Helper()
	var content bytes.Buffer
	path := filepath.Join(t.TempDir(), "one.efr")
	if err := errors.Join(record(&content), os.WriteFile(path, content.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
	return source.InFloat32(source.File(path))
}

func TestARecordingServesTheInputsThatItHas(t *testing.T) {
	t.Parallel()
	of := runner.Plan{Suite: suites.Sqrt, Candidate: source.Go(), Ranges: ranges.Span(0x3f7ff000, 0x3f810001), Modes: nearest}
	plan := runner.Plan{Suite: lookUp("sqrtf16"), Candidate: recorded(t, func(w *bytes.Buffer) error { return runner.Record(t.Context(), of, w) })}
	if _, err := runner.Sweep(t.Context(), plan); err == nil || !strings.Contains(err.Error(), "3c00:00003c09") {
		t.Errorf("a sweep of every input gave %v", err)
	}
	listed := plan
	plan.Ranges, listed.Suite = ranges.Span(0x3c00, 0x3c09), must(plan.Suite.List("3c08", "3c00", "3c04", "3c04"))
	for _, p := range []runner.Plan{plan, listed} {
		if result := sweep(t, p); !result.Conforms() || result.Inputs < 4 {
			t.Errorf("%s has %d inputs and the mismatches %q", p.Suite.Spec(), result.Inputs, examples(result))
		}
	}
}

func TestWhatCannotBeComputedInFloat32IsRefused(t *testing.T) {
	t.Parallel()
	sums := runner.Plan{Suite: suites.Add, Candidate: source.Go(), Ranges: ranges.Span(0, 64), Modes: nearest}
	inGo := source.InFloat32(source.Go())
	for _, c := range []struct {
		function  string
		candidate source.Source
		want      string
		lacks     bool
	}{
		{"nextupf16", inGo, "steps", true},
		{"nextafterbf16", inGo, "steps", true},
		{"f32_to_f16", inGo, "only converts", true},
		{"e4m3_to_f32", inGo, "only converts", true},
		{"asinf", inGo, "such as asinf16", false},
		{"asinf16", source.InFloat32(inGo), "such as asinf16", false},
		{"asinf16", source.InFloat32(nil), "nil", false},
		{"asinf16", source.InFloat32(source.Shipped("exact")), "only digests", false},
		{"addf16", recorded(t, func(w *bytes.Buffer) error { return runner.Record(t.Context(), sums, w) }), "only for the inputs of addf", true},
		{"asinf16", source.Go(), "float32:go", false},
	} {
		_, err := runner.Sweep(t.Context(), runner.Plan{Suite: lookUp(c.function), Candidate: c.candidate, Depth: suites.Short})
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, session.ErrLacks) != c.lacks {
			t.Errorf("%s of %s: got %v, want %q", c.function, c.candidate, err, c.want)
		}
	}
}
