package profile

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

var nearest = []ranges.Mode{ranges.Nearest}

func apply(t *testing.T, name string, plan *runner.Plan) error {
	t.Helper()
	p, err := Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return p.Apply(t.Context(), plan)
}

func sweep(t *testing.T, name string, plan runner.Plan) *results.Result {
	t.Helper()
	if err := apply(t, name, &plan); err != nil {
		t.Fatal(err)
	}
	result, err := runner.Sweep(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// stepped is a function whose results are a number of steps further from zero than the nearest ones.
func stepped(f *oracle.Unary, steps int32) source.Source {
	return source.Func(func(x float32) float32 {
		var bits [1]uint32
		f.Fill(math.Float32bits(x), bits[:], make([]float32, 1))
		return math.Float32frombits(bits[0] + uint32(steps))
	})
}

func TestLimitsDecideAtTheirEdge(t *testing.T) {
	for _, c := range []struct {
		profile, function string
		x                 float32
		most              int32 // the most steps beyond the nearest result that pass
	}{
		{"correctly-rounded", "exp", 1, 0},
		{"faithful", "exp", 1, 1}, // e is 0.35 ULP above its nearest float32
		{"faithful", "sqrt", 4, 0},
		{"opencl", "exp", 1, 3},
		{"opencl", "exp", 0, 0},
		{"opencl", "log", 1, 0},
		{"opencl", "cbrt", 27, 2},
		{"opencl", "tgamma", 4, 16},
		{"wgsl", "exp2", 10, 11}, // at a power of two a step up is 2 ULP
		{"wgsl", "exp2", 1, 2},
		{"opencl", "exp2", 1, 1},
		{"wgsl", "exp2", -100, 101},
		{"wgsl", "cos", 0, 1 << 12},
		{"wgsl", "log2", 2, 4},
		{"wgsl", "log2", 8, 3},
		{"wgsl", "rsqrt", 4, 1},
		{"c-annex-f", "cos", 0, 0},
		{"c-annex-f", "lgamma", 2, 0},
	} {
		suite, err := suites.Lookup(c.function)
		if err != nil {
			t.Fatal(err)
		}
		for _, steps := range []int32{c.most, c.most + 1} {
			plan := runner.Plan{Suite: suite, Candidate: stepped(suite.Unary(), steps), Ranges: point(c.x), Modes: nearest}
			if got := sweep(t, c.profile, plan).Conforms(); got != (steps == c.most) {
				t.Errorf("%s, %s(%g), %d steps off: conforms is %t", c.profile, c.function, c.x, steps, got)
			}
		}
	}
}

func TestTheOracleMeetsEveryStandard(t *testing.T) {
	for _, name := range []string{"faithful", "opencl", "wgsl", "c-annex-f"} {
		covered := 0
		for _, suite := range suites.All() {
			plan := runner.Plan{Suite: suite, Candidate: source.Exact(), Depth: suites.Short, Modes: []ranges.Mode{ranges.Down}, Jobs: 1}
			if err := apply(t, name, &plan); errors.Is(err, ErrNotCovered) {
				continue
			} else if err != nil {
				t.Fatal(err)
			}
			if covered++; testing.Short() && covered > 2 {
				continue
			}
			// OpenCL's rint ignores the mode, and C's does not.
			if result, err := runner.Sweep(t.Context(), plan); err != nil || result.Conforms() == (name == "opencl" && suite == suites.Rint) {
				t.Errorf("%s, %s: %v, %+v", name, suite.Name(), err, result)
			}
		}
		if covered < 19 {
			t.Errorf("%s covers only %d functions", name, covered)
		}
	}
}

func TestWGSLLeavesOutWhatItDoesNotDefine(t *testing.T) {
	wild := source.Func(func(float32) float32 { return 7 })
	result := sweep(t, "wgsl", runner.Plan{Suite: suites.Sin, Candidate: wild, Ranges: ranges.Span(0x40490fd0, 0x40490fe0), Modes: nearest})
	if m := result.Modes[0]; m.Mismatches != 11 || m.Unjudged != 5 {
		t.Errorf("around π: %d mismatches and %d unjudged, want 11 and 5", m.Mismatches, m.Unjudged)
	}
	if err := apply(t, "wgsl", &runner.Plan{Suite: suites.Sin, Candidate: wild, Ranges: ranges.Values(4, 5)}); !errors.Is(err, ErrNotCovered) {
		t.Errorf("a sweep that judges nothing gave %v", err)
	}
	zero := source.Func(func(float32) float32 { return 0 })
	for x, conforms := range map[float32]bool{-126.5: true, -125.5: false} {
		if got := sweep(t, "wgsl", runner.Plan{Suite: suites.Exp2, Candidate: zero, Ranges: point(x), Modes: nearest}).Conforms(); got != conforms {
			t.Errorf("exp2(%g) flushed: conforms is %t", x, got)
		}
	}
}

func TestAnnexFRunsOnlySpecialValues(t *testing.T) {
	sloppy := source.Func(func(x float32) float32 { return float32(math.Atan(float64(x))) * 1.001 })
	result := sweep(t, "c-annex-f", runner.Plan{Suite: suites.Atan, Candidate: sloppy, Modes: nearest})
	if result.Inputs != 1<<23+4 || result.Mismatches != 2 || result.Exhaustive || strings.Contains(result.Verdict(), "every input") {
		t.Errorf("want only the two infinities wrong, of the quiet NaNs, zeros and infinities: %s", result.Verdict())
	}
	for suite, inputs := range map[*suites.Suite][]float32{
		suites.Acos: {1, -2}, suites.Atanh: {1, -1}, suites.Log1p: {-1, -3}, suites.Tgamma: {-3, -0x1p30}, suites.Tanpi: {2.5, -7, 0x1p40},
	} {
		for _, x := range append(inputs, 0.3) {
			if got := specialInputs(suite).Contains(uint64(math.Float32bits(x))); got != (x != 0.3) {
				t.Errorf("%s(%g): special is %t", suite.Name(), x, got)
			}
		}
	}
}

// windowsAsin follows the rules, with Go's arc sine in core.
func windowsAsin(x float32) float32 {
	bits := math.Float32bits(x)
	switch magnitude := bits &^ number.SignBit; {
	case magnitude > number.Infinity:
		return math.Float32frombits(bits | number.QuietBit)
	case magnitude > 0x3f800000:
		return math.Float32frombits(0xffc00000)
	case magnitude == 0x3f800000:
		return math.Float32frombits(bits&number.SignBit | 0x3fc90fdb)
	case magnitude < 0x38800000:
		return x
	default:
		return math.Float32frombits(bits&number.SignBit | math.Float32bits(float32(math.Asin(float64(math.Float32frombits(magnitude))))))
	}
}

func TestWindowsFindsAFaultInEachRange(t *testing.T) {
	for _, c := range []struct {
		input          uint32
		alone, withRef int // the modes in which a fault there is found
	}{
		{0x7f800001, 1, 1}, {0xff800000, 1, 1}, {0x80000001, 1, 1}, {0xbf800000, 4, 4}, {0xbf000000, 1, 4},
		{0x3f000000, 1, 4}, // alone, it shows in sign
	} {
		faulty := source.Func(func(x float32) float32 {
			if math.Float32bits(x) == c.input {
				return math.Float32frombits(math.Float32bits(windowsAsin(x)) + 1)
			}
			return windowsAsin(x)
		})
		for _, reference := range []source.Source{nil, source.Func(windowsAsin)} {
			want := c.withRef
			if reference == nil {
				want = c.alone
			}
			result := sweep(t, "windows", runner.Plan{Suite: suites.Asin, Candidate: faulty, Reference: reference, Depth: suites.Short, Symmetry: true})
			if result.Mismatches != uint64(want) {
				t.Errorf("%08x with reference %v: %s, want %d", c.input, reference, result.Verdict(), want)
			}
			if says := slices.ContainsFunc(result.Notes, func(n string) bool { return strings.HasPrefix(n, "not judged: core") }); says != (reference == nil) {
				t.Errorf("with reference %v the notes are %q", reference, result.Notes)
			}
		}
	}
}

func TestWindowsRulesCrossRangesInOneBlock(t *testing.T) {
	run := func(s source.Source) []uint32 {
		_, outputs, err := runner.Outputs(t.Context(), runner.Plan{Suite: suites.Asin, Candidate: s, Depth: suites.Short, Modes: nearest})
		if err != nil {
			t.Fatal(err)
		}
		return outputs[0]
	}
	if model := source.Func(windowsAsin); !slices.Equal(run(windowsRules{model, true}), run(model)) {
		t.Error("the rules and their plain model differ")
	}
}

func TestAnnexFFindsTheSpecialValuesOfSmallFormats(t *testing.T) {
	for _, c := range []struct {
		function, fixed string
		special, other  []uint64
	}{
		{"logf16", "", []uint64{0, 0x3c00, 0x7c00, 0x7e00, 0xc000}, []uint64{1, 0x3c01, 0x7c01}},
		{"log_bf16", "", []uint64{0x3f80, 0x7f80, 0x7fc0}, []uint64{0x3c00, 0x7c00, 0x7f81}},
		{"powf16", "", []uint64{0x3c00_4200, 0xc000_3800, 0x4000_fc00}, []uint64{0x4000_4200, 0xc000_4200, 0x7c01_0000}},
		{"powf16", "y=0.5", []uint64{0x3c00, 0xc000, 0x8000}, []uint64{0x4000, 0xfc01}},
	} {
		suite, _ := suites.Lookup(c.function)
		if c.fixed != "" {
			suite, _ = suite.Fix(c.fixed)
		}
		found := specialInputs(suite)
		for _, index := range slices.Concat(c.special, c.other) {
			if found.Contains(index) != slices.Contains(c.special, index) {
				t.Errorf("%s: %04x is special: %t", suite.Spec(), index, found.Contains(index))
			}
		}
	}
}
