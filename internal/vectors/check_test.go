package vectors

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
)

func check(t *testing.T, name, text string, plan runner.Plan) *Report {
	t.Helper()
	file, err := Parse(name, text, nil, "")
	if err != nil {
		t.Fatal(err)
	}
	return Check(t.Context(), []*File{file}, plan)
}

func constant(bits uint32) source.Source {
	return source.Func(func(float32) float32 { return math.Float32frombits(bits) })
}

func TestTheOracleAgreesWithEachSample(t *testing.T) {
	want := map[string][3]any{
		"asinf.csv": {listFormat, 9, 1}, "asinf.h": {"libc-test", 6, 0}, "auto-libm-test-out": {"glibc auto-libm-test-out", 7, 3},
		"f32_sqrt.txt": {testFloatFormat, 4, 0}, "hypotf.wc": {coreMathFormat, 16, 1}, "mixed.tst": {"Arm .tst", 7, 1},
		"umath-validation-set-arcsin.csv": {numPyFormat, 4, 2},
	}
	for name, text := range samples(t) {
		r := check(t, name, text, runner.Plan{Candidate: source.Exact()})
		if got := [3]any{r.Files[0].Format, int(r.Inputs), int(r.Skipped)}; got != want[name] || !r.Complete || r.Mismatches > 0 {
			t.Errorf("%s: format, inputs and skipped lines are %v, want %v: %+v", name, got, want[name], r.Files[0])
		}
	}
}

func TestErrorsAreMeasuredFromWhatTheFileGives(t *testing.T) {
	for _, c := range []struct {
		text string
		got  uint32
		want float64
	}{
		{"func=sinf op1=3f800000 result=3f000000.400", 0x3f000001, 0.75},
		{"func=sinf op1=3f800000 result=bf000000.c00", 0xbf000000, 0.75},
		{"T(RN, 1, 0x1.8p0, 0x1p-2, 0)", 0x3fc00001, 1.25},
		{"T(RN, 1, -0x1.8p0, 0x1p-2, 0)", 0xbfc00001, 0.75},
		{"T(RN, 1, 0x1p0, 0x1p-3, 0)", 0x3f7fffff, 0.75}, // in the smaller ULP of the true value
		{"1.0 0x1p0", 0x3f7ffffd, 3},
		{"0.0", 0x00000002, 2},
	} {
		for limit, mismatches := range map[float64]uint64{c.want: 0, c.want - 0.01: 1} {
			plan := runner.Plan{Candidate: constant(c.got), Modes: allModes[:1], Policy: results.Policy{Limits: []results.Limit{{ULP: limit}}}}
			if r := check(t, "sinf", c.text, plan); r.Mismatches != mismatches || r.Modes[0].MaxError != c.want {
				t.Errorf("%s, within %g: %d mismatches, and an error of %g", c.text, limit, r.Mismatches, r.Modes[0].MaxError)
			}
		}
	}
}

func TestEachRowHasItsOwnTolerance(t *testing.T) {
	const text = "dtype,input,output,ulperrortol\nnp.float32,0x1,0x3f800002,3\nnp.float32,0x2,0x3f800002,2\nnp.float32,0x3,0x3f800002,4"
	plan := runner.Plan{Candidate: constant(0x3f7fffff)} // three steps off, and across a power of two
	if r := check(t, "cos", text, plan); r.Mismatches != 1 || r.Files[0].Examples[0].Line != 3 || r.RowTolerances != 3 {
		t.Errorf("got %+v", r.Files[0])
	}
	plan.Policy.Limits = []results.Limit{{ULP: 1}}
	if r := check(t, "cos", text, plan); r.Mismatches != 3 || r.RowTolerances != 0 || len(r.Files[0].Notes) != 1 {
		t.Errorf("with a limit of the user's, got %+v", r.Files[0])
	}
}

func TestWhichResultsPass(t *testing.T) {
	for _, c := range []struct {
		text string
		nan  results.NaNPolicy
		got  uint32
		kind results.Kind
	}{
		{"inf nan", results.NaNBits, 0xffc00001, ""},
		{"7f800000 7fc00000", "", 0xffc00000, results.OtherNaN},
		{"7f800000 7fc00000", results.AnyNaN, 0xffc00000, ""},
		{"7f800000 7fc00000 10", "", 0xffc00000, ""},
		{"inf", "", 0xffc00001, ""},
		{"inf", "", 0, results.NumberForNaN},
		{"-0.0 -0.0", "", 0, results.ZeroSign},
		{"= sin tonearest binary32 0x0p0 : -0x0p0 : ignore-zero-inf-sign", "", 0, ""},
		{"= sin tonearest binary32 0x1p0 : -0x1p0 : ignore-zero-inf-sign", "", 0x3f800000, "wrong-sign"},
		{"func=sinf op1=3f800000 result=3f000000.800", "", 0x3f000000, ""},
		{"func=sinf op1=3f800000 result=3f000000.801", "", 0x3f000000, results.OneLow},
	} {
		r := check(t, "sinf", c.text, runner.Plan{Candidate: constant(c.got), Policy: results.Policy{NaN: c.nan}})
		if kinds := r.Files[0].Kinds; c.kind == "" && r.Mismatches > 0 || c.kind != "" && kinds[c.kind] == 0 {
			t.Errorf("%s, given %08x: got %v, want %q", c.text, c.got, kinds, c.kind)
		}
	}
}

// The outputs come back in order of input, over many blocks, and must find their way to the right lines.
func TestOneWrongCallIsFoundAtItsLine(t *testing.T) {
	const lines, wrong = 10000, 7777
	random := rand.New(rand.NewPCG(1, 2))
	var unary, binary strings.Builder
	var culprit float32
	for line := 1; line <= lines; line++ {
		x := math.Float32frombits(0xbf000000 + uint32(lines-line)) // a run, and scattered inputs
		if line%2000 > 1000 {
			x = -1 - random.Float32()
		}
		if line == wrong {
			culprit = x
		}
		fmt.Fprintf(&unary, "%x %x\n", x, -x)
		fmt.Fprintf(&binary, "%x 2.0\n", x)
	}
	spoil := func(x, y float32) float32 {
		if x == culprit {
			return 9
		}
		return y
	}
	for name, r := range map[string]*Report{
		"fabs": check(t, "fabs", unary.String(), runner.Plan{Candidate: source.Func(func(x float32) float32 { return spoil(x, -x) })}),
		"mul": check(t, "mul", binary.String(), runner.Plan{
			Candidate: source.Func(func(x, y float32) float32 { return spoil(x, x*y) }), Modes: []ranges.Mode{ranges.Up},
		}),
	} {
		if r.Inputs != lines || r.Mismatches != 1 || r.Files[0].Examples[0].Line != wrong {
			t.Errorf("%s: %d mismatches in %d inputs: %.1v", name, r.Mismatches, r.Inputs, r.Files[0].Examples)
		}
	}
}

func TestAResultThatDependsOnPosition(t *testing.T) {
	tail := source.Func(func(dst, x []float32) {
		if copy(dst, x); len(dst)%8 != 0 {
			dst[len(dst)-1]++
		}
	})
	if r := check(t, "fabs", "1.0 1.0", runner.Plan{Candidate: tail}); r.Files[0].Kinds[results.Position] != 1 {
		t.Errorf("got %v", r.Files[0].Kinds)
	}
}

func TestAFaultKeepsTheOtherCases(t *testing.T) {
	fragile := source.Func(func(x float32) float32 {
		if x == 2 {
			panic("two")
		}
		return x
	})
	r := check(t, "fabs", "1.0 1.0\n2.0 2.0\n3.0 4.0", runner.Plan{Candidate: fragile})
	if r.Complete || r.Inputs != 2 || r.Mismatches != 1 || len(r.Errors) != 1 || !strings.HasPrefix(r.Errors[0], "fabs, line 2: ") {
		t.Errorf("got %+v", r.Tally)
	}
}
