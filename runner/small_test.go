package runner_test

import (
	"math"
	"testing"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// toHalf converts by counting steps in float64, and shares nothing with the oracle.
func toHalf(round func(steps float64) float64, overflow float64) func(float32) uint16 {
	return func(x float32) uint16 {
		size, sign := math.Abs(float64(x)), uint16(math.Float32bits(x)>>31)<<15
		if math.IsNaN(size) {
			return 0x7e00
		} else if size >= overflow {
			return sign | 0x7c00
		}
		exponent := max(math.Ilogb(size), -14)
		return sign | uint16((exponent+14)<<10+int(round(math.Ldexp(size, 10-exponent))))
	}
}

func TestTheShallowDepthsCatchFaultyConversions(t *testing.T) {
	t.Parallel()
	suite, _ := suites.Lookup("f32_to_f16")
	oneTie := func(steps float64) float64 {
		if steps == 1500.5 {
			return 1501
		}
		return math.RoundToEven(steps)
	}
	for _, c := range []struct {
		name    string
		convert func(float32) uint16
		depth   suites.Depth
		in      string // a range that must have a mismatch
	}{
		{"right", toHalf(math.RoundToEven, 65520), suites.Quick, ""},
		{"truncating", toHalf(math.Trunc, 65520), suites.Short, "core"},
		{"ties away", toHalf(math.Round, 65520), suites.Short, "tie"},
		{"one tie of a binade away", toHalf(oneTie, 65520), suites.Quick, "tie"},
		{"overflow just above 65504", toHalf(math.RoundToEven, 65504.001), suites.Short, "overflow-edge"},
	} {
		if c.depth == suites.Quick && testing.Short() {
			continue
		}
		result, err := runner.Sweep(t.Context(), runner.Plan{Suite: suite, Candidate: source.Func(c.convert), Depth: c.depth, Modes: []ranges.Mode{ranges.Nearest}})
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range result.Modes[0].Ranges {
			if wrong := r.Mismatches > 0; wrong != (r.Name == c.in) && (c.in != "core" || !wrong) {
				t.Errorf("%s: %s has %d mismatches", c.name, r.Name, r.Mismatches)
			}
		}
	}
	if short := suite.Inputs(suites.Short); len(short.Minus(suite.Inputs(suites.Quick))) > 0 {
		t.Error("the quick depth lacks some of the short one")
	}
}

func TestTheSampleOfDoublesCatchesRoundingTwice(t *testing.T) {
	t.Parallel()
	suite, _ := suites.Lookup("f64_to_f16")
	convert := toHalf(math.RoundToEven, 65520)
	twice := source.Func(func(x float64) uint16 { return convert(float32(x)) })
	result, err := runner.Sweep(t.Context(), runner.Plan{Suite: suite, Candidate: twice, Depth: suites.Short, Modes: []ranges.Mode{ranges.Nearest}})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range result.Modes[0].Ranges {
		if (r.Mismatches > 0) != (r.Name == "below-tie" || r.Name == "above-tie") && r.Name != "exponents" {
			t.Errorf("%s has %d mismatches", r.Name, r.Mismatches)
		}
	}
}
