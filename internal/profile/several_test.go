package profile

import (
	"errors"
	"math"
	"testing"

	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

func fix(t *testing.T, s *suites.Suite, held ...string) *suites.Suite {
	t.Helper()
	fixed, err := s.Fix(held...)
	if err != nil {
		t.Fatal(err)
	}
	return fixed
}

func TestOneWrongCallOfTwoArguments(t *testing.T) {
	for _, c := range []struct {
		profile string
		suite   *suites.Suite
		f       *oracle.Binary
		x, y    float32
		steps   uint32
		found   bool
	}{
		{"opencl", suites.Pow, oracle.Pow, 3, 2, 16, false},
		{"opencl", suites.Pow, oracle.Pow, 3, 2, 17, true},
		{"opencl", suites.Pow, oracle.Pow, 3, 0, 1, true},
		{"opencl", fix(t, suites.Pow, "y=2.4"), oracle.Pow, 1, 2.4, 1, true},
		{"opencl", fix(t, suites.Pow, "y=2.4"), oracle.Pow, 2, 2.4, 1, false},
		{"opencl", suites.Add, oracle.Add, 3, 2, 1, true},
		{"c-annex-f", suites.Pow, oracle.Pow, 3, 2, 99, false},
		{"c-annex-f", suites.Pow, oracle.Pow, 1, 2.5, 1, true},
		{"c-annex-f", suites.Hypot, oracle.Hypot, 0, 3, 1, true},
		{"c-annex-f", fix(t, suites.Pow, "y=0"), oracle.Pow, 2, 0, 1, true},
		{"wgsl", suites.Div, oracle.Div, 3, 2, 2, false},
		{"wgsl", suites.Div, oracle.Div, 3, 2, 3, true},
		{"wgsl", suites.Div, oracle.Div, 0x1p126, 0x1p126, 3, true},
		{"wgsl", suites.Div, oracle.Div, 0x1p126, 0x1p127, 99, false},
		{"wgsl", suites.Mul, oracle.Mul, 0x1p-149, 0x1p127, 99, true},
		{"wgsl", suites.Mul, oracle.Mul, 0x1p-126, 0x1p127, 1, true},
	} {
		faulty := source.Func(func(x, y float32) float32 {
			bits := math.Float32bits(c.f.Round(x, y, ranges.Nearest))
			if x == c.x && y == c.y {
				bits += c.steps
			}
			return math.Float32frombits(bits)
		})
		result := sweep(t, c.profile, runner.Plan{Suite: c.suite, Candidate: faulty, Depth: suites.Short, Modes: nearest})
		if result.Conforms() == c.found {
			t.Errorf("%s, %s at %g and %g, %d steps off: %s", c.profile, c.suite.Spec(), c.x, c.y, c.steps, result.Verdict())
		}
	}
}

func TestWGSLRefusesAFixedArgumentOutsideItsDomain(t *testing.T) {
	if err := apply(t, "wgsl", &runner.Plan{Suite: fix(t, suites.Div, "y=0x1p127"), Candidate: source.Exact()}); !errors.Is(err, ErrNotCovered) {
		t.Errorf("got %v", err)
	}
}
