package rounding_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/rounding"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

func ExampleDetect() {
	plan := runner.Plan{Suite: suites.FromFloat64, Candidate: source.Truncation(), Depth: suites.Quick, Modes: []ranges.Mode{ranges.Nearest}}
	report, err := rounding.Detect(context.Background(), plan)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Summary())
	// Output: It forces its own mode: it rounds toward zero while the CPU is in nearest.
}

func ExampleFit() {
	seen := []rounding.Observation{{Args: [3]uint64{math.Float64bits(0.1)}, Output: math.Float32bits(0.099999994)}}
	report, err := rounding.Fit(context.Background(), runner.Plan{Suite: suites.FromFloat64}, seen)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v fit; try %s\n", report.Consistent, report.Probes[0].Input.Decimal)
	// Output: [zero down] fit; try -1.0000000000000002
}

func detect(t *testing.T, plan runner.Plan) *rounding.Report {
	t.Helper()
	plan.Depth = suites.Short
	r, err := rounding.Detect(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// found is a report in a few words.
func found(r *rounding.Report) string {
	return fmt.Sprintf("%s %v, %d probes, alike %v", r.Verdict, r.Consistent, len(r.Probes), r.Alike)
}

func text(t *testing.T, r *rounding.Report) string {
	t.Helper()
	var b strings.Builder
	if err := r.WriteText(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func own(t *testing.T, arg, result suites.Type) *suites.Suite {
	t.Helper()
	s, err := suites.Own("mine", arg, result)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

//go:noinline
func narrowed(x float64) float32 { return float32(x) }

func TestVerdictsOnSources(t *testing.T) {
	narrow, fixed := suites.FromFloat64, own(t, suites.Fixed, suites.Int32)
	rangeOf := func(text string) ranges.Set {
		set, _ := narrow.ParseRange(text)
		return set
	}
	whole := func(v int32) int32 { return v >> 16 }
	viaFloat := func(v int32) int32 { return int32(float32(v>>2)) >> 14 }
	for name, c := range map[string]struct {
		plan       runner.Plan
		want, says string
	}{
		"the CPU": {
			runner.Plan{Suite: narrow, Candidate: source.Go()}, "follows [], 3 probes, alike []", "It follows the ambient mode",
		},
		"truncation": {
			runner.Plan{Suite: narrow, Candidate: source.Truncation()},
			"forces [zero], 0 probes, alike []", "toward zero while the CPU is in nearest, up and down",
		},
		"truncation of positive numbers": {
			runner.Plan{Suite: narrow, Candidate: source.Truncation(), Ranges: rangeOf("1..2")},
			"forces [zero down], 1 probes, alike []", "To tell zero and down apart, try:\n  bff",
		},
		"truncation with the CPU in zero": {
			runner.Plan{Suite: narrow, Candidate: source.Truncation(), Modes: []ranges.Mode{ranges.Zero}},
			"undecided [zero], 0 probes, alike []", "Only outputs made with the CPU in another mode can tell",
		},
		"exact inputs": {
			runner.Plan{Suite: narrow, Candidate: source.Truncation(), Ranges: rangeOf("exact")},
			"hidden [nearest zero up down], 3 probes, alike []", "cannot reveal the ambient mode",
		},
		"up and down swapped": {
			runner.Plan{Suite: narrow, Candidate: source.Func(func(x float64) float32 { return -narrowed(-x) })},
			"remaps [], 0 probes, alike []", "down with the CPU in up",
		},
		"one wrong output": {
			runner.Plan{Suite: narrow, Candidate: source.Func(func(x float64) float32 {
				if x == 4 {
					return 5
				}
				return float32(x)
			})},
			"no-fit [], 0 probes, alike []", "right in no mode: 1 output\n    4010000000000000 (4) gave 40a00000 (5)",
		},
		"a square root is never negative": {
			runner.Plan{Suite: suites.Sqrt, Candidate: source.Go()}, "follows [], 2 probes, alike [[zero down]]", "Nothing tells zero and down apart",
		},
		"either zero is a minimum": {
			runner.Plan{Suite: suites.Fmin, Candidate: source.Func(func(x, y float32) float32 {
				if x < y || y != y {
					return x
				}
				return y
			})},
			"hidden [nearest zero up down], 0 probes, alike [[nearest zero up down]]", "cannot reveal",
		},
		"integers against themselves": {
			runner.Plan{Suite: fixed, Candidate: source.Func(whole)},
			"hidden [nearest zero up down], 0 probes, alike [[nearest zero up down]]", "against itself in each mode",
		},
		"integers against a model that rounds": {
			runner.Plan{Suite: fixed, Candidate: source.Func(whole), Reference: source.Func(viaFloat)},
			"forces [down], 0 probes, alike []", "it rounds down while",
		},
	} {
		r := detect(t, c.plan)
		if got := found(r); got != c.want || !strings.Contains(text(t, r), c.says) {
			t.Errorf("%s: %s, want %s and %q in\n%s", name, got, c.want, c.says, text(t, r))
		}
	}
}

func TestProbesTellEveryPairApart(t *testing.T) {
	r := detect(t, runner.Plan{Suite: suites.FromFloat64, Candidate: source.Go()})
	for _, m := range ranges.AllModes() {
		var seen []rounding.Observation
		for _, p := range r.Probes {
			input, _ := suites.Float64.Parse(p.Input.Hex)
			output, _ := suites.Float32.Parse(p.Gives[m].Hex)
			seen = append(seen, rounding.Observation{Args: [3]uint64{input}, Output: uint32(output)})
		}
		fit, err := rounding.Fit(t.Context(), runner.Plan{Suite: suites.FromFloat64}, seen)
		if err != nil || !reflect.DeepEqual(fit.Consistent, []ranges.Mode{m}) {
			t.Errorf("the probes' outputs in %s fit %+v, %v", m, fit, err)
		}
	}
}

func TestJobsChangeNothing(t *testing.T) {
	var reports [2]*rounding.Report
	for i := range reports {
		plan := runner.Plan{Suite: suites.FromFloat64, Candidate: source.Truncation(), Ranges: ranges.Span(0x33f7f0000, 0x33fa10000), Jobs: 1 + 2*i}
		var err error
		if reports[i], err = rounding.Detect(t.Context(), plan); err != nil {
			t.Fatal(err)
		}
	}
	if count := reports[0].Runs[0].Against[ranges.Nearest].Count; !reflect.DeepEqual(reports[0], reports[1]) || count != 0x220000/2 {
		t.Errorf("%d odd ties:\n%+v\n%+v", count, reports[0], reports[1])
	}
}

func TestARawDumpHasOneAmbientMode(t *testing.T) {
	path := filepath.Join(t.TempDir(), "sqrtf-40000000-40000001-console.dat")
	if err := os.WriteFile(path, []byte{0xf4, 0x04, 0xb5, 0x3f}, 0o666); err != nil { // the root of 2, rounded up
		t.Fatal(err)
	}
	plan := runner.Plan{Suite: suites.Sqrt, Candidate: source.File(path), Ranges: ranges.Span(0x40000000, 0x40000001)}
	if r := detect(t, plan); len(r.Runs) != 1 || r.Summary() != "It forces its own mode: it rounds up while the CPU is in nearest." {
		t.Error(text(t, r))
	}
	plan.Candidate, plan.Reference = source.Go(), plan.Candidate
	if _, err := rounding.Detect(t.Context(), plan); err == nil {
		t.Error("a dump of one mode served as a model of four")
	}
}

func TestVerdictsOnObservations(t *testing.T) {
	const below, above = 0.099999994, 0.1
	saw := func(x float64, y float32, ambient ...ranges.Mode) rounding.Observation {
		o := rounding.Observation{Args: [3]uint64{math.Float64bits(x)}, Output: math.Float32bits(y)}
		if len(ambient) > 0 {
			o.Ambient = &ambient[0]
		}
		return o
	}
	for _, c := range []struct {
		seen       []rounding.Observation
		want, says string
	}{
		{[]rounding.Observation{saw(0.5, 0.5)}, "hidden [nearest zero up down], 3 probes, alike []", "cannot reveal"},
		{[]rounding.Observation{saw(0.1, below), saw(-0.1, -below)}, "undecided [zero], 0 probes, alike []", "It rounds toward zero."},
		{
			[]rounding.Observation{saw(0.1, below, ranges.Nearest), saw(-0.1, -below)},
			"forces [zero], 0 probes, alike []", "toward zero while the CPU is in nearest",
		},
		{[]rounding.Observation{saw(0.1, below, ranges.Down), saw(0.1, above, ranges.Up)}, "follows [], 3 probes, alike []", "It follows"},
		{
			[]rounding.Observation{saw(0.1, below), saw(0.5, 0.5), saw(0.1, above)},
			"no-fit [], 0 probes, alike []", "against zero: 1 output\n    row 3: 3fb999999999999a (0.1) gave 3dcccccd (0.1), not 3dcccccc",
		},
	} {
		r, err := rounding.Fit(t.Context(), runner.Plan{Suite: suites.FromFloat64, Depth: suites.Quick}, c.seen)
		if err != nil {
			t.Fatal(err)
		}
		if got := found(r); got != c.want || !strings.Contains(text(t, r), c.says) {
			t.Errorf("%s, want %s and %q in\n%s", got, c.want, c.says, text(t, r))
		}
	}
}

func TestFitSearchesBeyondTheSample(t *testing.T) {
	const telling = 0x01234567
	model := func(n uint32) uint32 {
		if n == telling {
			return uint32(narrowed(float64(n)))
		}
		return n
	}
	plan := runner.Plan{Suite: own(t, suites.Uint32, suites.Uint32), Candidate: source.Func(model), Ranges: ranges.Span(0x01200000, 0x01240000)}
	r, err := rounding.Fit(t.Context(), plan, []rounding.Observation{{Args: [3]uint64{7}, Output: 7}})
	if err != nil {
		t.Fatal(err)
	}
	if want := "hidden [nearest zero up down], 1 probes, alike [[nearest up] [zero down]]"; found(r) != want || r.Probes[0].Input.Hex != "01234567" {
		t.Errorf("%s, want %s in\n%s", found(r), want, text(t, r))
	}
}

func TestFitRefuses(t *testing.T) {
	for want, seen := range map[string][]rounding.Observation{
		"from 1 to":           nil,
		"not one of the four": {{Ambient: new(ranges.Mode(4))}},
		"more bits than":      {{Args: [3]uint64{1, 2}}},
	} {
		if _, err := rounding.Fit(t.Context(), runner.Plan{Suite: suites.Sqrt}, seen); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
