package worker_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/source/process"
	"everyfloat.example/everyfloat/suites"
	"everyfloat.example/everyfloat/worker"
)

// The planted faults are in the second task, beyond the first of the blocks that a request then holds.
const start, culprit = 0x3f0f0000, 0x3f10a123

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

var faults = map[string]func(){
	"none":  func() {},
	"print": func() { fmt.Println("debugging") },
	"exit":  func() { fmt.Fprintln(os.Stderr, "giving up"); os.Exit(0) },
	"panic": func() { panic("out of range") },
	"hang":  func() { time.Sleep(time.Hour) },
}

func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "serve" {
		os.Exit(m.Run())
	}
	var calls float32
	worker.Main(worker.Functions{
		"sqrtf": func(x float32) float32 {
			if math.Float32bits(x) == culprit {
				faults[os.Args[2]]()
			}
			return sqrt(x)
		},
		"fmaf":       func(x, y, z float32) float32 { return float32(x*y) + z },
		"f64_to_f32": func(x float64) float32 { return float32(x) },
		"i32_to_f32": func(x int32) float32 { return float32(x) },
		"truncf": func(x float32) float32 {
			if math.Float32bits(x) == start {
				calls++
				return calls - 1
			}
			return 0
		},
		"fabsf": func(dst, x []float32) {
			for i := range dst {
				dst[i] = float32(math.Abs(float64(x[i&^1])))
			}
		},
	})
}

func serving(t *testing.T, fault string) source.Source {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	return process.Command(self, "serve", fault)
}

func sqrtPlan(s source.Source) runner.Plan {
	return runner.Plan{Suite: suites.Sqrt, Candidate: s, Ranges: ranges.Span(start+5, start+0x30003), Jobs: 2}
}

func TestWorkerGivesWhatTheFunctionDoes(t *testing.T) {
	for _, c := range []struct {
		plan runner.Plan
		f    any
	}{
		{sqrtPlan(nil), sqrt},
		{runner.Plan{Suite: suites.Sqrt, Depth: suites.Quick, Modes: []ranges.Mode{ranges.Up}}, sqrt},
		{runner.Plan{Suite: suites.FMA, Ranges: ranges.Span(100, 20000)}, func(x, y, z float32) float32 { return float32(x*y) + z }},
		{runner.Plan{Suite: suites.FromFloat64, Ranges: ranges.Span(100, 20000)}, func(x float64) float32 { return float32(x) }},
		{runner.Plan{Suite: suites.FromInt32, Depth: suites.Quick}, func(x int32) float32 { return float32(x) }},
	} {
		c.plan.Candidate, c.plan.Reference = serving(t, "print"), source.Func(c.f)
		result, err := runner.Sweep(t.Context(), c.plan)
		if err != nil || !result.Conforms() || result.Differences > 0 {
			t.Fatalf("%s: %v, %+v", c.plan.Suite.Name(), err, result)
		}
		if len(result.Candidate.Origin.SHA256) != 64 || result.Candidate.Origin.GoVersion == "" {
			t.Errorf("the origin is %+v", result.Candidate.Origin)
		}
	}
}

func TestWorkerSetsEachMode(t *testing.T) {
	var dumps [][]byte
	for _, mode := range []ranges.Mode{ranges.Up, ranges.Down} {
		plan := sqrtPlan(serving(t, "none"))
		plan.Modes = []ranges.Mode{mode}
		var got, want bytes.Buffer
		err := runner.Dump(t.Context(), plan, &got)
		plan.Candidate = source.Exact()
		if err := errors.Join(err, runner.Dump(t.Context(), plan, &want)); err != nil || !bytes.Equal(got.Bytes(), want.Bytes()) {
			t.Fatalf("%s: the outputs are not the oracle's; error %v", mode, err)
		}
		dumps = append(dumps, got.Bytes())
	}
	if bytes.Equal(dumps[0], dumps[1]) {
		t.Error("up and down give the same")
	}
}

func TestUnsteadyAnswersCrossThePipe(t *testing.T) {
	for suite, want := range map[*suites.Suite]results.Kind{suites.Fabs: results.Position, suites.Trunc: results.TwoAnswers} {
		plan := runner.Plan{Suite: suite, Candidate: serving(t, "none"), Ranges: ranges.Span(start, start+0x10000), Modes: []ranges.Mode{ranges.Nearest}}
		result, err := runner.Sweep(t.Context(), plan)
		if err != nil {
			t.Fatal(err)
		}
		if kinds := result.Modes[0].Kinds; !slices.ContainsFunc(kinds, func(f results.Finding) bool { return f.Kind == want }) {
			t.Errorf("%s: no %s in %+v", suite.Name(), want, kinds)
		}
	}
}

func TestFaultsAreNarrowed(t *testing.T) {
	for name, want := range map[string]results.Fault{
		"exit":  {Kind: results.Crash, Detail: "exit status 0; it said: giving up"},
		"panic": {Kind: results.Panic, Detail: "out of range"},
		"hang":  {Kind: results.Hang, Detail: "no answer in 1s"},
	} {
		t.Run(name, func(t *testing.T) {
			plan := sqrtPlan(serving(t, name))
			if name == "hang" {
				plan.Patience = time.Second
			}
			result, _ := runner.Sweep(t.Context(), plan)
			if result == nil || result.Fault == nil {
				t.Fatalf("the result is %+v", result)
			}
			if f := result.Fault; f.Kind != want.Kind || f.Detail != want.Detail || f.Input != fmt.Sprintf("%08x", culprit) {
				t.Errorf("the fault is %+v", f)
			}
			if finished := uint64(0x10000-5) * uint64(len(result.Modes)); result.Complete || result.Inputs != finished {
				t.Errorf("%d inputs were kept, not %d", result.Inputs, finished)
			}
		})
	}
}

func TestMissingFunction(t *testing.T) {
	_, err := runner.Sweep(t.Context(), runner.Plan{Suite: suites.Asin, Candidate: serving(t, "none")})
	if !errors.Is(err, session.ErrLacks) || !strings.Contains(err.Error(), "lacks asinf; it has f64_to_f32, fabsf, fmaf, i32_to_f32, sqrtf and truncf") {
		t.Error(err)
	}
}
