package runner_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// sixteenWide is a sine of slices whose full vectors have a fault.
func sixteenWide(fault func(vector []float32, lane int, y float32) float32) source.Source {
	return source.Func(func(dst, x []float32) {
		for i := range x {
			if dst[i] = x[i]; !(-0x1p-12 < x[i] && x[i] < 0x1p-12) {
				dst[i] = float32(math.Sin(float64(x[i])))
			}
			if start := i &^ 15; start+16 <= len(x) {
				dst[i] = fault(x[start:start+16], i%16, dst[i])
			}
		}
	})
}

func isNaN(x float32) bool  { return x != x }
func isHuge(x float32) bool { return x >= 0x1p23 || x <= -0x1p23 }

func sinePlan(candidate source.Source, depth suites.Depth, inputs ranges.Set) runner.Plan {
	return runner.Plan{
		Suite: suites.Sin, Candidate: candidate, Depth: depth, Ranges: inputs, Modes: []ranges.Mode{ranges.Nearest},
		Policy: results.Policy{Limits: []results.Limit{{ULP: 2}}},
	}
}

func TestFaultsThatNeedUnlikeNeighboursAreFound(t *testing.T) {
	t.Parallel()
	narrow := ranges.Values(1e-6, 1.1e-6)
	for name, c := range map[string]struct {
		fault     func(vector []float32, lane int, y float32) float32
		neighbour string
	}{
		"none": {func(_ []float32, _ int, y float32) float32 { return y }, ""},
		"huge spoils tiny": {func(v []float32, lane int, y float32) float32 {
			if 0 < v[lane] && v[lane] <= 1e-5 && slices.ContainsFunc(v, isHuge) {
				return 0.0078124204
			}
			return y
		}, "60ad78ec"},
		"NaN spoils the others": {func(v []float32, lane int, y float32) float32 {
			if 0 < v[lane] && v[lane] < 1 && slices.ContainsFunc(v, isNaN) {
				return float32(math.NaN())
			}
			return y
		}, "7fc00000"},
		"only the last lane, beside a subnormal": {func(v []float32, lane int, y float32) float32 {
			if lane == 15 && 0 < v[0] && v[0] < 0x1p-126 && 1e-7 < v[15] && v[15] < 1 {
				return 2 * y
			}
			return y
		}, "000116c2"},
	} {
		for _, plan := range []runner.Plan{
			sinePlan(sixteenWide(c.fault), suites.Quick, nil), sinePlan(sixteenWide(c.fault), suites.Full, narrow), sinePlan(sixteenWide(c.fault), suites.Short, narrow.Union(ranges.Values(0x1p-20, 0x1p-20))),
		} {
			result := sweep(t, plan)
			m := result.Modes[0]
			if m.Mixed == 0 || result.Conforms() != (c.neighbour == "") {
				t.Fatalf("%s: %s", name, result.Verdict())
			}
			if c.neighbour == "" {
				continue
			}
			e := m.Finding(results.Position).Examples[0]
			lanes := strings.Fields(e.Vector)
			if len(lanes) != 16 || lanes[e.Lane] != e.Input || strings.Count(e.Vector, c.neighbour) != 15 || e.Other == e.Got || e.Got == e.Want {
				t.Errorf("%s: %s", name, e)
			}
			if plan.Ranges = (ranges.Set{e.Rerun}); e.Rerun.Count() != 1 || sweep(t, plan).Conforms() {
				t.Errorf("%s: %s passes", name, e.Rerun)
			}
		}
	}
}

func TestEveryBinadeIsMixedAndAnOptionMixesEveryInput(t *testing.T) {
	t.Parallel()
	besideNaN := func(wrong func(x float32) bool) source.Source {
		return sixteenWide(func(v []float32, lane int, y float32) float32 {
			if wrong(v[lane]) && slices.ContainsFunc(v, isNaN) {
				return 7
			}
			return y
		})
	}
	for _, low := range []float32{0x1p-100, 0x1p-99} {
		if sweep(t, sinePlan(besideNaN(func(x float32) bool { return low <= -x && -x < 2*low }), suites.Short, nil)).Conforms() {
			t.Errorf("a fault in the binade of %g passes", -low)
		}
	}
	plan := sinePlan(besideNaN(func(x float32) bool { return math.Float32bits(x) == 0x30000005 }), suites.Full, ranges.Span(0x30000000, 0x30001000))
	if result := sweep(t, plan); !result.Conforms() || result.Modes[0].Mixed < 16 {
		t.Errorf("the default share was to miss this input: %s", result.Verdict())
	}
	plan.Policy.AllLanes = true
	if result := sweep(t, plan); result.Mismatches != 1 || result.Modes[0].Mixed != result.Inputs {
		t.Errorf("with all lanes: %s", result.Verdict())
	}
}

func TestAResultThatMovesWithinTheLimitIsToldApart(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		steps       uint32
		besideHuge  bool
		limit       float64
		kind, label results.Kind
	}{{1, true, 2, "", results.Moved}, {3, true, 2, results.Position, ""}, {1, true, 0.5, results.Position, ""}, {3, false, 2, results.Position, ""}} {
		plan := sinePlan(sixteenWide(func(v []float32, _ int, y float32) float32 {
			if slices.ContainsFunc(v, isHuge) == c.besideHuge {
				return math.Float32frombits(math.Float32bits(y) + c.steps)
			}
			return y
		}), suites.Full, ranges.Span(0x30000010, 0x30000020))
		plan.Policy.Limits[0].ULP = c.limit
		result := sweep(t, plan)
		m := result.Modes[0]
		if result.Conforms() != (c.kind == "") || c.kind != "" && m.Finding(c.kind).Count != m.Inputs || (len(m.Remarks) > 0) != (c.label != "") ||
			math.Round(m.MaxError) != float64(c.steps) || !strings.Contains(result.Findings(m), fmt.Sprint(cmp.Or(c.kind, c.label))) {
			t.Errorf("%+v: %s\n%s", c, result.Verdict(), result.Findings(m))
		}
	}
}

func TestASlicesEndAndFirstElementAndFixedArgumentsMeetNeighbours(t *testing.T) {
	t.Parallel()
	power, err := suites.Pow.Fix("y=1")
	if err != nil {
		t.Fatal(err)
	}
	spoil := func(dst, x []float32, from int, when bool) {
		for i := range x {
			if dst[i] = x[i]; when && i >= from && !isHuge(x[i]) {
				dst[i] = 7
			}
		}
	}
	for name, c := range map[string]struct {
		suite *suites.Suite
		f     any
	}{
		"end":   {suites.Sin, func(dst, x []float32) { spoil(dst, x, len(x)&^7, slices.ContainsFunc(x, isHuge)) }},
		"first": {suites.Sin, func(dst, x []float32) { spoil(dst, x, 0, isHuge(x[0]) && len(x) > 15) }},
		"fixed": {power, func(dst, x, y []float32) {
			spoil(dst, x, 0, slices.ContainsFunc(x, isHuge) && slices.Min(y) == slices.Max(y))
		}},
	} {
		plan := sinePlan(source.Func(c.f), suites.Full, ranges.Span(0x30000010, 0x30000110))
		plan.Suite = c.suite
		if m := sweep(t, plan).Modes[0]; len(m.Kinds) != 1 || m.Kinds[0].Kind != results.Position {
			t.Errorf("%s: %+v", name, m.Kinds)
		}
	}
}

func TestANeighbourThatTheCandidateCannotTakeIsLeftOut(t *testing.T) {
	t.Parallel()
	picky := sixteenWide(func(v []float32, lane int, y float32) float32 {
		if isNaN(v[lane]) {
			panic("not a number")
		}
		return y
	})
	result := sweep(t, sinePlan(picky, suites.Full, ranges.Span(0x30000000, 0x30000100)))
	if !result.Conforms() || result.Modes[0].Mixed == 0 || len(result.Notes) != 1 || !strings.Contains(result.Notes[0], "fails on (NaN), so") {
		t.Errorf("%s %q", result.Verdict(), result.Notes)
	}
}

func TestATasksInputsAreMixedInFewCallsAndKeepTheirOwnAnswers(t *testing.T) {
	t.Parallel()
	for _, spoils := range []bool{false, true} {
		var mixedCalls atomic.Uint64
		plan := runner.Plan{
			Suite: suites.Recip, Ranges: ranges.Span(0x3f000000, 0x3f100000).Union(ranges.Span(0xbf000000, 0xbf100000)), Symmetry: true,
			Candidate: source.Func(func(dst, x []float32) {
				besideHuge := x[0] == 1e20
				if besideHuge && len(x) > 16 {
					mixedCalls.Add(1)
				}
				for i := range x {
					if dst[i] = 1 / x[i]; spoils && besideHuge {
						dst[i] = 0
					}
				}
			}),
		}
		result := sweep(t, plan)
		for _, m := range result.Modes {
			if m.Mixed < 32 || m.Mismatches != map[bool]uint64{true: m.Mixed}[spoils] {
				t.Errorf("%s has %d mismatches in %d mixed inputs", m.Mode, m.Mismatches, m.Mixed)
			}
		}
		if calls := mixedCalls.Load(); !spoils && calls > 3*uint64(len(result.Modes)) {
			t.Errorf("%d calls had the one neighbour", calls)
		}
	}
}
