package runner_test

import (
	"context"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"everyfloat.example/everyfloat/internal/session"
	job "everyfloat.example/everyfloat/internal/sweep"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// slowSize returns a number that grows with the error of a wrong output.
func slowSize(got, want uint32, truth *big.Float) *big.Float {
	g := float64(math.Float32frombits(got))
	if truth == nil || math.IsNaN(g) {
		return big.NewFloat(math.Inf(1))
	}
	size := new(big.Float).SetPrec(1200)
	if nearest, _ := truth.Float32(); math.IsInf(g, 0) || math.IsInf(float64(nearest), 0) && want&0x7fffffff == 0x7f800000 {
		return size.SetFloat64((1 + math.Abs(float64(order(got)-order(want)))) * 1e60)
	}
	return size.Abs(size.Sub(big.NewFloat(g), truth))
}

func TestComparisonsAgreeWithAPlainLoop(t *testing.T) {
	seeded(t, 150, func(t *rapid.T) {
		plan, limit, wanted := somePlan(t)
		base, candidate := someFaults(t, plan), someFaults(t, plan)
		plan.Candidate = candidate
		c, err := job.Compare(t.Context(), plan, base)
		if err != nil {
			t.Fatal(err)
		}
		var better, worse, fixed, broken, changed uint64
		for i, want := range wanted {
			index := plan.Ranges[0].Lo + uint64(i)
			truth := plan.Suite.TrueValue(plan.Suite.Args(index), 400)
			was, now := base.change(index, 0, want), candidate.change(index, 0, want)
			wasKind, _ := slowVerdict(was, want, truth, limit)
			nowKind, _ := slowVerdict(now, want, truth, limit)
			switch growth := slowSize(now, want, truth).Cmp(slowSize(was, want, truth)); {
			case wasKind == "" && nowKind != "":
				worse, broken = worse+1, broken+1
			case wasKind != "" && nowKind == "":
				better, fixed = better+1, fixed+1
			case nowKind != "" && growth > 0:
				worse++
			case nowKind != "" && growth < 0:
				better++
			}
			if was != now {
				changed++
			}
		}
		if m := c.Modes[0]; c.Better != better || c.Worse != worse || m.Fixed != fixed || m.New != broken || m.Changed != changed {
			t.Fatalf("got %+v\nwant %d better, %d worse, %d fixed, %d broken and %d changed", m, better, worse, fixed, broken, changed)
		}
	})
}

func TestAnOldFaultHidesNoNewOneOfAnotherSort(t *testing.T) {
	const at = 0x3f000100
	offBy := func(steps map[uint64]uint32) altered {
		return altered{source.Exact(), func(index uint64, _ ranges.Mode, bits uint32) uint32 { return bits + steps[index] }}
	}
	plan := runner.Plan{Suite: suites.Asin, Ranges: ranges.Span(at-9, at+9), Modes: []ranges.Mode{ranges.Nearest}, Policy: results.Policy{Monotonic: true}}
	// The second input stays as wrong as it was, and is now out of order too.
	plan.Candidate = offBy(map[uint64]uint32{at: 50, at + 1: 9})
	c, err := job.Compare(t.Context(), plan, offBy(map[uint64]uint32{at - 1: 90, at: 100, at + 1: 9}))
	if err != nil || c.Worse != 0 || c.Better != 2 {
		t.Fatalf("a fault of order that was there gave %+v: %v", c, err)
	}
	plan.Candidate = offBy(map[uint64]uint32{at: 9, at + 1: 1})
	if c, err = job.Compare(t.Context(), plan, offBy(map[uint64]uint32{at: 9, at + 1: 9})); err != nil || c.Worse != 1 || c.Modes[0].New != 0 {
		t.Fatalf("a new fault of order gave %+v: %v", c, err)
	}
}

func TestVectorCodeIsComparedByItsWorstAnswer(t *testing.T) {
	// It is 3 steps off, and further beside a NaN.
	besideNaN := func(steps uint32) source.Source {
		return source.Func(func(dst, x []float32) {
			off := uint32(3)
			for _, v := range x {
				if v != v {
					off = steps
				}
			}
			for i, v := range x {
				dst[i] = math.Float32frombits(math.Float32bits(float32(math.Sqrt(float64(v)))) + off)
			}
		})
	}
	plan := runner.Plan{Suite: suites.Sqrt, Ranges: ranges.Span(0x3f900000, 0x3f900004), Modes: []ranges.Mode{ranges.Nearest}}
	for steps, want := range map[uint32][2]uint64{20: {0, 0}, 21: {0, 4}, 19: {4, 0}} {
		plan.Candidate = besideNaN(steps)
		if c, err := job.Compare(t.Context(), plan, besideNaN(20)); err != nil || [2]uint64{c.Better, c.Worse} != want {
			t.Errorf("%d steps gave %+v, want %d better and worse: %v", steps, c, want, err)
		}
	}
}

// besideValue is a sine that does something else in a vector that holds a value.
func besideValue(value float32, then func() float32) source.Source {
	return sixteenWide(func(v []float32, _ int, y float32) float32 {
		if slices.Contains(v, value) {
			return then()
		}
		return y
	})
}

func spoil() float32 { return 7 }
func crash() float32 { panic("planted") }

func TestANeighbourThatOneSideCannotTakeHidesNoFault(t *testing.T) {
	t.Parallel()
	spoils, crashes := besideValue(1e20, spoil), besideValue(1e20, crash)
	plan := sinePlan(sixteenWide(func(_ []float32, _ int, y float32) float32 { return y }), suites.Full, ranges.Span(0x30000000, 0x30000004))
	for name, c := range map[string]struct {
		base, candidate source.Source
		worse           uint64
		baseNote, note  string
	}{
		"a crash becomes a wrong answer": {crashes, spoils, 4, "fails on (1e+20), so only the candidate", ""},
		"a crash is mended":              {crashes, plan.Candidate, 0, "fails on (1e+20), so only the candidate", ""},
		"a wrong answer becomes a crash": {spoils, crashes, 0, "", "fails on (1e+20), so no input"},
		"both crash":                     {crashes, crashes, 0, "", "fails on (1e+20), so no input"},
		"the candidate is scalar":        {crashes, source.Go(), 0, "fails on (1e+20), so no input", ""},
		"the candidate is a recording":   {spoils, recordTo(t, runner.Record, runner.Plan{Suite: plan.Suite, Candidate: spoils, Ranges: plan.Ranges, Modes: plan.Modes}), 0, "is a recording", ""},
	} {
		plan.Candidate = c.candidate
		got, err := job.Compare(t.Context(), plan, c.base)
		if err != nil {
			t.Fatal(name, err)
		}
		has := func(notes []string, want string) bool {
			return (len(notes) == 0) == (want == "") && strings.Contains(strings.Join(notes, "\n"), want)
		}
		if got.Worse != c.worse || got.Better != 0 || !has(got.Base.Notes, c.baseNote) || !has(got.Candidate.Notes, c.note) {
			t.Errorf("%s: %d worse and %d better, with notes %q on the base and %q", name, got.Worse, got.Better, got.Base.Notes, got.Candidate.Notes)
		}
	}
}

// ofWidth is a source that declares vectors of so many lanes.
type ofWidth struct {
	source.Source
	lanes int
}

type sessionOfWidth struct {
	session.Session
	lanes int
}

func (s ofWidth) Open(ctx context.Context, request *session.Request) (session.Session, error) {
	opened, err := s.Source.Open(ctx, request)
	return sessionOfWidth{opened, s.lanes}, err
}

func (s sessionOfWidth) Info() session.Info {
	info := s.Session.Info()
	info.Lanes = s.lanes
	return info
}

func TestBothSidesMixTheSameInputsWhateverTheirWidths(t *testing.T) {
	t.Parallel()
	narrow := besideValue(1e20, spoil)
	wide := ofWidth{narrow, 32}
	for _, sides := range [][2]source.Source{{narrow, wide}, {wide, narrow}} {
		plan := sinePlan(sides[1], suites.Full, ranges.Span(0x30000000, 0x30000100))
		c, err := job.Compare(t.Context(), plan, sides[0])
		if err != nil {
			t.Fatal(err)
		}
		alone := sweep(t, plan)
		if c.Worse+c.Better != 0 || alone.Mismatches == 0 || c.Candidate.Mismatches != alone.Mismatches || c.Base.Mismatches != alone.Mismatches {
			t.Errorf("%d worse and %d better; mismatches: %d before, %d after and %d in a sweep", c.Worse, c.Better, c.Base.Mismatches, c.Candidate.Mismatches, alone.Mismatches)
		}
		together, errs := runner.SweepEach(t.Context(), plan, source.Go(), sides[0], sides[1])
		if errs[2] != nil || asJSON(t, together[2]) != asJSON(t, alone) {
			t.Errorf("a sweep beside another width differs from one alone: %v", errs)
		}
	}
}
