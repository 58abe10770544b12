package podclock

import (
	_ "embed"
	"fmt"
	"slices"
	"testing"

	"everyfloat.example/everyfloat"
	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/rounding"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/source/library"
	"everyfloat.example/everyfloat/suites"
)

//go:embed c/pod.c
var code string

const second, minute = 1 << 16, 60 << 16

var precisions = []int{24, 53, 64}

func showReading(bits uint32) string {
	if int32(bits) < 0 {
		return "refused"
	}
	return fmt.Sprintf(`%d'%02d"%02d`, bits/10000, bits/100%100, bits%100)
}

// clock returns the suite of 16.16 times and their readings, and a way to get the functions of pod.c.
func clock(t *testing.T) (*suites.Suite, func(symbol string) source.Source) {
	t.Helper()
	suite, err := suites.Own("clock", suites.Fixed, suites.Int32, ranges.Range{Name: "negative", Set: ranges.Span(1<<31, 1<<32)})
	if err != nil {
		t.Fatal(err)
	}
	path := testkit.Library(t, code)
	return suite.PrintedAs(nil, showReading), func(symbol string) source.Source { return library.Open(path, symbol) }
}

// With EVERYFLOAT=full this runs every time.
func TestExactConstantsMatchTheIntegerForm(t *testing.T) {
	suite, pod := clock(t)
	for _, bits := range precisions {
		t.Run(fmt.Sprint(bits, "-bit"), func(t *testing.T) {
			everyfloat.Test(t, suite, pod("exact"), everyfloat.Against(pod("integer")), everyfloat.AllModes(),
				everyfloat.Environment(results.Environment{X87Precision: bits}))
		})
	}
}

func TestReadings(t *testing.T) {
	suite, pod := clock(t)
	for _, c := range []struct {
		symbols []string
		time    uint64
		want    string
	}{
		{[]string{"integer", "exact", "printed"}, 83*second + second/4, `1'23"25`},
		{[]string{"integer", "exact", "printed"}, 5*second - 1, `0'05"00`}, // one carry
		{[]string{"integer", "exact", "printed"}, minute - 1, `1'00"00`},   // both
		{[]string{"integer", "exact", "printed"}, 1<<31 - 1, `546'08"00`},
		{[]string{"integer", "exact", "printed"}, 1<<32 - 1, "refused"},
		{[]string{"integer", "exact"}, 1557463, `0'23"76`},
		{[]string{"printed"}, 1557463, `0'23"77`},
		{[]string{"raw_gap"}, 83*second + 207*second/1000, `0'23"20`},
		{[]string{"printed_gap"}, 83*second + 207*second/1000, `0'23"21`},
	} {
		for _, symbol := range c.symbols {
			_, outputs, err := runner.Outputs(t.Context(), runner.Plan{Suite: suite, Candidate: pod(symbol), Ranges: ranges.Span(c.time, c.time+1)})
			if err != nil {
				t.Fatal(err)
			}
			for m, output := range outputs {
				if _, got := suite.Output(output[0]); got != c.want {
					t.Errorf("%s(%d) in %s reads %s, want %s", symbol, c.time, ranges.Mode(m), got, c.want)
				}
			}
		}
	}
}

// Km decides only the minutes, and its error is too small to change them more than 512 ticks from a whole minute.
func TestAFloat32KmFailsUnderOneControlWord(t *testing.T) {
	suite, pod := clock(t)
	plan := runner.Plan{Suite: suite, Candidate: pod("exact_float32"), Reference: pod("integer")}
	for whole := uint64(minute); whole < 1<<31; whole += minute {
		plan.Ranges = append(plan.Ranges, ranges.Interval{Lo: whole - 512, Hi: whole + 512})
	}
	var failures []string
	for _, plan.Environment.X87Precision = range precisions {
		result, err := runner.Sweep(t.Context(), plan)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range result.Modes {
			for _, f := range m.Kinds {
				failures = append(failures, fmt.Sprintf("%s, %s: %d from %s", plan.Environment, m.Mode, f.Count, f.Examples[0]))
			}
		}
	}
	const want = `x87 precision 24, up: 717 from 783bfea7 (30779.994735717773) gave 004e4710 (513'00"00), want 004e376f (512'59"99)`
	if !slices.Equal(failures, []string{want}) {
		t.Errorf("got %q", failures)
	}
}

// Were the control word not really set, every sweep here would pass for the wrong reason.
func TestControlWordReachesTheX87(t *testing.T) {
	_, pod := clock(t)
	suite, err := suites.Own("add_magic", suites.Float32, suites.Float32)
	if err != nil {
		t.Fatal(err)
	}
	const one = 0x3f800000
	for i, spacing := range []float64{0x1p45, 0x1p16, 0x1p5} {
		_, outputs, err := runner.Outputs(t.Context(), runner.Plan{
			Suite: suite, Candidate: pod("add_magic"), Ranges: ranges.Span(one, one+1), Environment: results.Environment{X87Precision: precisions[i]},
		})
		if err != nil {
			t.Fatal(err)
		}
		if up := suites.Float32.Value(uint64(outputs[ranges.Up][0])); up != spacing || outputs[ranges.Nearest][0] != 0 {
			t.Errorf("at %d bits 1 rounds up to %g, want %g", precisions[i], up, spacing)
		}
	}
}

func TestReadingsHideTheModeAndTheMagicSumRevealsIt(t *testing.T) {
	suite, pod := clock(t)
	times, err := rounding.Detect(t.Context(), runner.Plan{Suite: suite, Candidate: pod("exact"), Depth: suites.Quick})
	if err != nil || times.Verdict != rounding.Hidden || len(times.Probes) > 0 {
		t.Errorf("%+v, %v", times, err)
	}
	if suite, err = suites.Own("add_magic", suites.Float32, suites.Float32); err != nil {
		t.Fatal(err)
	}
	// -20 rounds to -32 and 20 to 32 only in nearest.
	seen := []rounding.Observation{{Args: [3]uint64{0xc1a00000}, Output: 0xc2000000}, {Args: [3]uint64{0x41a00000}, Output: 0x42000000}}
	sums, err := rounding.Fit(t.Context(), runner.Plan{Suite: suite, Candidate: pod("add_magic")}, seen)
	if err != nil || !slices.Equal(sums.Consistent, []ranges.Mode{ranges.Nearest}) {
		t.Errorf("%+v, %v", sums, err)
	}
}
