package profile

import (
	"math"
	"testing"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

func TestWhatTheStandardsAllowBesidesTheirLimits(t *testing.T) {
	const most, least = math.MaxFloat32, 0x1p-126
	nan, minusZero := float32(math.NaN()), float32(math.Copysign(0, -1))
	for _, c := range []struct {
		profile  string
		suite    *suites.Suite
		x, got   float32
		mode     ranges.Mode
		conforms bool
	}{
		{"faithful", suites.Exp, 1000, most, ranges.Nearest, false},
		{"faithful", suites.Exp, 1000, inf, ranges.Zero, false},

		{"opencl", suites.Exp2, 128, most, ranges.Nearest, true},
		{"opencl", suites.Exp2, 128, most - 0x3p104, ranges.Nearest, false},
		{"opencl", suites.Exp2, 128.00002, most, ranges.Nearest, false},
		{"opencl", suites.Exp2, 1000, most, ranges.Nearest, false},
		{"opencl", suites.Exp2, inf, most, ranges.Nearest, false},
		{"opencl", suites.Exp2, 127.99999, inf, ranges.Nearest, false},
		{"opencl", fix(t, suites.Hypot, "y=1"), most - 0x3p104, inf, ranges.Nearest, true},
		{"opencl", fix(t, suites.Hypot, "y=1"), most - 0x4p104, inf, ranges.Nearest, false},
		{"opencl", fix(t, suites.Div, "y=1"), most, inf, ranges.Nearest, true},
		{"opencl", fix(t, suites.Div, "y=1"), most, -inf, ranges.Nearest, false},
		{"opencl", fix(t, suites.Mul, "y=1"), most, inf, ranges.Nearest, false},
		{"opencl", suites.Exp2, -130, 0, ranges.Nearest, true},
		{"opencl", suites.Exp2, -130, minusZero, ranges.Nearest, true},
		{"opencl", suites.Exp2, -125, 0, ranges.Nearest, false},
		{"opencl", suites.Log, 1e-40, -inf, ranges.Nearest, true},
		{"opencl", suites.Log, least, -inf, ranges.Nearest, false},
		{"opencl", suites.Sqrt, -1e-40, minusZero, ranges.Nearest, true},
		{"opencl", suites.Ceil, 1e-40, 0, ranges.Nearest, true},
		{"opencl", suites.Ceil, -0.5, 0, ranges.Nearest, false},
		{"opencl", suites.Sin, 0, minusZero, ranges.Nearest, false},
		{"opencl", suites.Rint, 2.5, 2, ranges.Up, true},
		{"opencl", suites.Rint, 2.5, 3, ranges.Up, false},
		{"opencl", fix(t, suites.Add, "y=1e-20"), 1, 1, ranges.Up, true},

		{"wgsl", fix(t, suites.Mul, "y=1e30"), 1e30, nan, ranges.Nearest, true},
		{"wgsl", fix(t, suites.Mul, "y=1e30"), 1e8, nan, ranges.Nearest, false},
		{"wgsl", fix(t, suites.Div, "y=1"), most - 0x2p104, nan, ranges.Nearest, true},
		{"wgsl", fix(t, suites.Div, "y=1"), most - 0x3p104, nan, ranges.Nearest, false},
		{"wgsl", fix(t, suites.Mul, "y=0x1.fffffep-1"), least, 0, ranges.Nearest, true},
		{"wgsl", fix(t, suites.Mul, "y=1"), least, 0, ranges.Nearest, false},
		{"wgsl", fix(t, suites.Mul, "y=1e30"), 1e-40, 0, ranges.Nearest, true},
		{"wgsl", fix(t, suites.Mul, "y=1e30"), 1e-40, 1, ranges.Nearest, false},
		{"wgsl", fix(t, suites.Fmin, "y=1e-41"), 1e-40, 1e-40, ranges.Nearest, true},
		{"wgsl", suites.Recip, 0x1p126, 0, ranges.Nearest, true},
		{"wgsl", suites.Trunc, -0.5, 0, ranges.Nearest, true},
	} {
		candidate := source.Func(func(float32) float32 { return c.got })
		if len(c.suite.Spec().Args) == 2 {
			candidate = source.Func(func(_, _ float32) float32 { return c.got })
		}
		bits := uint64(math.Float32bits(c.x))
		plan := runner.Plan{Suite: c.suite, Candidate: candidate, Ranges: ranges.Span(bits, bits+1), Modes: []ranges.Mode{c.mode}}
		if err := apply(t, c.profile, &plan); err != nil {
			t.Fatal(err)
		}
		result, err := runner.Sweep(t.Context(), plan)
		// Where even a NaN conforms nothing is judged, which a sweep of that input alone refuses.
		if anything := c.conforms && c.got != c.got; anything != (err != nil) {
			t.Errorf("%s, %s at %g: %v", c.profile, c.suite.Spec(), c.x, err)
		} else if anything {
			continue
		} else if m := result.Modes[0]; result.Conforms() != c.conforms || c.conforms && (m.MaxError > 4 || m.NonFinite > 0) {
			t.Errorf("%s, %s at %g in %s gave %g: %s, with the error %g", c.profile, c.suite.Spec(), c.x, c.mode, c.got, result.Verdict(), m.MaxError)
		}
	}
}

func TestTheLargestErrorIsOfJudgedInputs(t *testing.T) {
	sine := source.Func(func(x float32) float32 {
		if x > 4 || x < -4 {
			return 1e9
		}
		return float32(math.Sin(float64(x)))
	})
	quotient := source.Func(func(x, y float32) float32 {
		if y > 0x1p126 {
			return 1e9
		}
		return x / y
	})
	for suite, candidate := range map[*suites.Suite]source.Source{suites.Sin: sine, suites.Div: quotient} {
		result := sweep(t, "wgsl", runner.Plan{Suite: suite, Candidate: candidate, Depth: suites.Short, Modes: nearest})
		if m := result.Modes[0]; !result.Conforms() || m.Unjudged == 0 || m.MaxError > 1 || m.NonFinite > 0 {
			t.Errorf("%s: %s, with the error %g", suite.Name(), result.Verdict(), m.MaxError)
		}
	}
}

func TestOpenCLsConversionsMustFollowTheMode(t *testing.T) {
	ignoresMode := source.Func(func(int32) float32 { return 16777220 })
	for mode, conforms := range map[ranges.Mode]bool{ranges.Nearest: true, ranges.Zero: false} {
		plan := runner.Plan{Suite: suites.FromInt32, Candidate: ignoresMode, Ranges: ranges.Span(16777219, 16777220), Modes: []ranges.Mode{mode}}
		if result := sweep(t, "opencl", plan); result.Conforms() != conforms {
			t.Errorf("%s: %s", mode, result.Verdict())
		}
	}
}
