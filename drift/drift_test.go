package drift_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/drift"
	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/ranges"
)

// A game's timer adds a thirtieth of a second each frame.
func Example() {
	timer := func(narrow func(float64) float32) drift.Step {
		return func(y float32, _ uint64) float32 { return narrow(float64(y) + 1.0/30) }
	}
	result, err := drift.Run(context.Background(), drift.Plan{
		Recurrence: timer, Candidate: drift.Truncation(), Period: 30, Cycles: 3600, StepsPerSecond: 30,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("they part at step %d, and are %.2f apart after %s\n", result.Parted.Step, result.Drift, result.End)
	// Output: they part at step 1, and are -11.42 apart after 1.00 hours
}

func platform(t *testing.T, start float32, cycles uint64) drift.Plan {
	t.Helper()
	recurrence, err := drift.Platform(0.58, 256)
	if err != nil {
		t.Fatal(err)
	}
	return drift.Plan{Recurrence: recurrence, Start: start, Candidate: drift.Truncation(), Period: 256, Cycles: cycles, StepsPerSecond: 30}
}

func run(t *testing.T, plan drift.Plan) *drift.Result {
	t.Helper()
	r, err := drift.Run(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	for i, s := range r.Stretches {
		if i == 0 && s.From.Step != 0 || i > 0 && s.From != r.Stretches[i-1].To || i == len(r.Stretches)-1 && s.To != r.End {
			t.Fatalf("the stretches leave a gap: %+v", r.Stretches)
		}
	}
	return r
}

func TestPlatformRisesOnlyUnderTruncation(t *testing.T) {
	r := run(t, platform(t, -3065, 422))
	s := r.Stretches[0]
	if len(r.Stretches) != 1 || !s.Steady || s.PerCycle != 127.0/4096 || math.Abs(s.PerHour-13.0806) > 5e-5 || r.End.Candidate != -3051.9155 {
		t.Errorf("ends at %g by %+v", r.End.Candidate, r.Stretches)
	}
	if slices.ContainsFunc(r.Cycles, func(v drift.Values) bool { return v.Reference != -3065 }) {
		t.Error("it does not return to its start under nearest")
	}
}

func TestRateHalvesAtEachPowerOfTwo(t *testing.T) {
	const swing = 47.26
	for edge, rate := float32(2048), 127.0/4096; edge >= 512; edge, rate = edge/2, rate/2 {
		r := run(t, platform(t, -edge-10, uint64(110/rate)))
		if len(r.Stretches) != 3 {
			t.Fatalf("around %g: %+v", -edge, r.Stretches)
		}
		before, bend, after := r.Stretches[0], r.Stretches[1], r.Stretches[2]
		if before.PerCycle != rate || after.PerCycle != rate/2 || bend.Steady ||
			math.Abs(float64(bend.From.Candidate+edge)) > 0.1 || math.Abs(float64(bend.To.Candidate+edge-swing)) > 0.1 {
			t.Errorf("around %g: %+v", -edge, r.Stretches)
		}
	}
}

func TestPlatformSettlesWhenItSwingsAboutZero(t *testing.T) {
	below, settled, above := run(t, platform(t, 10, 50)), run(t, platform(t, 23.6, 50)), run(t, platform(t, 40, 50))
	if below.Drift <= 0 || settled.Drift != 0 || above.Drift >= 0 {
		t.Errorf("it drifts by %g, %g and %g", below.Drift, settled.Drift, above.Drift)
	}
}

func TestModeGovernsAStepsOwnArithmetic(t *testing.T) {
	plan := drift.Plan{Start: 1, Period: 1, Cycles: 10, StepsPerSecond: 1, Candidate: drift.Arithmetic{Mode: ranges.Up}}
	plan.Recurrence = func(func(float64) float32) drift.Step {
		return func(y float32, n uint64) float32 { return y + float32(n/3)*1e-10 }
	}
	if r := run(t, plan); r.Parted.Step != 4 || r.Drift != 7*0x1p-23 || r.Candidate != "up" {
		t.Errorf("%s parts at %+v, and drifts by %g", r.Candidate, *r.Parted, r.Drift)
	}
}

// byStep is a recurrence whose candidate adds gain(n), and whose reference stays put.
func byStep(cycles, period uint64, gain func(n uint64) float64) drift.Plan {
	return drift.Plan{
		Recurrence: func(narrow func(float64) float32) drift.Step {
			return func(y float32, n uint64) float32 { return y + narrow(gain(n)) }
		},
		Reference: drift.Arithmetic{Name: "still", Narrow: func(float64) float32 { return 0 }},
		Period:    period, Cycles: cycles, StepsPerSecond: 10,
	}
}

func TestFindsABendInANoisyRate(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	r := run(t, byStep(5000, 3, func(n uint64) float64 {
		if n < 3*1500 {
			return 2 * random.Float64()
		}
		return random.Float64()
	}))
	if s := r.Stretches; len(s) != 2 || math.Abs(float64(s[0].To.Step)/3-1500) > 20 || math.Abs(s[0].PerCycle-3) > 0.1 || math.Abs(s[1].PerCycle-1.5) > 0.1 {
		t.Errorf("%+v", s)
	}
}

func TestTimeToReach(t *testing.T) {
	plan := byStep(10000, 7, func(uint64) float64 { return 1 })
	plan.Reach = []float64{4096.5, 0, -1}
	r := run(t, plan)
	if a := r.Arrivals; a[0].Candidate.Step != 4097 || a[0].Candidate.Seconds != 409.7 || a[0].Reference != nil ||
		a[1].Reference.Step != 0 || a[2].Candidate != nil || r.End.Step != 70000 {
		t.Errorf("%+v", a)
	}
	for target, end := range map[float64]uint64{0: 7, 14: 14, 15: 21, 4096: 4102} {
		plan.Reach, plan.StopOnceReached = []float64{target}, true
		if r := run(t, plan); r.End.Step != end || r.End.Candidate != float32(end) || !r.Complete {
			t.Errorf("for %g it stops at %+v, want step %d", target, r.End, end)
		}
	}
}

func TestStopsAtNaNOrInfinity(t *testing.T) {
	for _, step := range []uint64{1, 4096, 4097, 9000} {
		for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
			r, err := drift.Run(t.Context(), byStep(5000, 2, func(n uint64) float64 {
				if n+1 >= step {
					return bad
				}
				return 1
			}))
			stop, ok := errors.AsType[*drift.NotFiniteError](err)
			if !ok || stop.Step != step || stop.From != float32(step-1) || r.Complete || r.End.Step != (step-1)/2*2 {
				t.Errorf("%g at step %d: %v, after %+v", bad, step, err, r.End)
			}
		}
	}
}

func TestStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	plan := platform(t, -3065, drift.MaxCycles)
	plan.Progress = func(uint64, uint64) { cancel() }
	if r, err := drift.Run(ctx, plan); !errors.Is(err, context.Canceled) || r.Complete || r.End.Step != 4096 {
		t.Errorf("%v, after %+v", err, r.End)
	}
}

func TestRefusesBadPlans(t *testing.T) {
	for want, spoil := range map[string]func(*drift.Plan){
		"needs a recurrence": func(p *drift.Plan) { p.Recurrence = nil },
		"at least 1":         func(p *drift.Plan) { p.Period = 0 },
		"2^40":               func(p *drift.Plan) { p.Period = 1 << 63 },
		"steps in a second":  func(p *drift.Plan) { p.StepsPerSecond = 0 },
		"none to stop at":    func(p *drift.Plan) { p.StopOnceReached = true },
		"mode(7)":            func(p *drift.Plan) { p.Reference.Mode = 7 },
	} {
		plan := platform(t, 0, 2)
		spoil(&plan)
		if r, err := drift.Run(t.Context(), plan); r != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLinksNoHeavyLibrary(t *testing.T) {
	listed, err := exec.Command(testkit.Need(t, "go"), "list", "-deps", ".", "../rounding").Output()
	if heavy := regexp.MustCompile(`.*(gonum|cobra|wazero|purego).*`).FindAll(listed, -1); err != nil || len(listed) == 0 || heavy != nil {
		t.Errorf("drift and rounding link %s; %v", heavy, err)
	}
}
