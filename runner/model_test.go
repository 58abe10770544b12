package runner_test

import (
	"context"
	"flag"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// altered is a source whose outputs are changed after the fact, so that a fault can be planted in one mode.
type altered struct {
	source.Source
	change func(index uint64, mode ranges.Mode, bits uint32) uint32
}

type alteredSession struct {
	session.Session
	altered
}

func (a altered) Open(ctx context.Context, request *session.Request) (session.Session, error) {
	s, err := a.Source.Open(ctx, request)
	return alteredSession{s, a}, err
}

func (a alteredSession) Info() session.Info {
	info := a.Session.Info()
	info.Exact, info.Directs = false, false
	return info
}

func (a alteredSession) Fill(b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	err := a.Session.Fill(b, modes, out)
	out.HasResidual = false
	for _, m := range modes {
		for i, bits := range out.Bits[m] {
			out.Bits[m][i] = a.change(b.Index(i), m, bits)
		}
	}
	return err
}

// slowVerdict judges one output from first principles, sharing no code with the runner.
func slowVerdict(got, want uint32, truth *big.Float, limit float64) (kind results.Kind, err float64) {
	g, w := float64(math.Float32frombits(got)), float64(math.Float32frombits(want))
	err = -1
	within := false
	if truth != nil && !truth.IsInf() && !math.IsNaN(g) && !math.IsInf(g, 0) {
		if nearest, _ := truth.Float32(); !math.IsInf(float64(nearest), 0) {
			exponent := -149
			if truth.Sign() != 0 {
				exponent = max(truth.MantExp(nil)-24, -149)
			}
			d := new(big.Float).SetPrec(1200).Sub(big.NewFloat(g), truth)
			d.Abs(d.SetMantExp(d, -exponent))
			err, _ = d.Float64()
			within = limit >= 0 && d.Cmp(big.NewFloat(limit)) <= 0
		}
	}
	switch {
	case got == want, math.IsNaN(g) && math.IsNaN(w):
	case math.IsNaN(g):
		kind = results.NaNForNumber
	case math.IsNaN(w):
		kind = results.NumberForNaN
	case g == w:
		kind = results.ZeroSign
	case math.IsInf(w, 0):
		kind = results.NumberForInfinity
	case math.IsInf(g, 0):
		kind = results.InfinityForNumber
	case within:
	case g == 0 && math.Abs(w) < 0x1p-126:
		kind = results.Flushed
	case g*w < 0:
		kind = results.WrongSign
	default:
		kind = results.StepsKind(order(got) - order(want))
	}
	return kind, err
}

// Around each of these, results cross a binade, underflow, overflow or leave the domain.
var places = []struct {
	function string
	at       uint64
}{
	{"asinf", 40}, {"asinf", 0x00800000}, {"asinf", 0x80800000}, {"asinf", 0x3ef57744}, {"asinf", 0x3f800000},
	{"asinf", 0xbf800000}, {"asinf", 0x80000000}, {"expf", 0x42b17218}, {"expf", 0xc2cff1b5}, {"expf", 0xb3000000},
	{"asinf", 0x3e800000}, {"asinf", 0xbe900000},
}

// somePlan draws a plan of 80 inputs in one mode, and returns it with its limit and the right results.
func somePlan(t *rapid.T) (plan runner.Plan, limit float64, wanted []uint32) {
	place := rapid.SampledFrom(places).Draw(t, "place")
	suite, err := suites.Lookup(place.function)
	if err != nil {
		t.Fatal(err)
	}
	limit = rapid.SampledFrom([]float64{-1, 0, 0.5, 1, 1.5, 3}).Draw(t, "limit")
	mode := rapid.SampledFrom(ranges.AllModes()).Draw(t, "mode")
	plan = runner.Plan{Suite: suite, Candidate: source.Exact(), Ranges: ranges.Span(place.at-40, place.at+40), Modes: []ranges.Mode{mode}, Jobs: 1}
	_, outputs, err := runner.Outputs(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	if limit >= 0 {
		plan.Policy.Limits = []results.Limit{{ULP: limit}}
	}
	return plan, limit, outputs[0]
}

// someFaults draws a faulty candidate for such a plan.
func someFaults(t *rapid.T, plan runner.Plan) altered {
	// A candidate that is at most one step off takes the screen's path.
	worst := rapid.SampledFrom([]int{2, 3, 15}).Draw(t, "worst")
	faults := rapid.SliceOfN(rapid.IntRange(0, worst), 80, 80).Draw(t, "faults")
	return altered{source.Exact(), func(index uint64, _ ranges.Mode, bits uint32) uint32 {
		wrong := []uint32{bits, bits + 1, bits - 1, bits + 2, bits - 3, bits + 900, bits ^ 1<<31, bits & (1 << 31), 0x7f800000, 0xffc00001}
		return append(wrong, bits)[min(faults[index-plan.Ranges[0].Lo], len(wrong))]
	}}
}

func order(bits uint32) int64 { return int64(bits&0x7fffffff) * int64(1-2*int(bits>>31)) }

func TestTalliesAgreeWithASlowModel(t *testing.T) {
	seeded(t, 150, func(t *rapid.T) {
		plan, limit, wanted := somePlan(t)
		suite, inputs, mode, candidate := plan.Suite, plan.Ranges, plan.Modes[0], someFaults(t, plan)
		plan.Candidate, plan.Worst = candidate, rapid.IntRange(1, 30).Draw(t, "listed")
		result, err := runner.Sweep(t.Context(), plan)
		if err != nil {
			t.Fatal(err)
		}

		bins, errors := map[uint64]uint64{}, map[results.Index]float64{}
		byKind := map[results.Kind][]uint64{}
		var mismatches, differences uint64
		var largest float64
		for i, want := range wanted {
			index := inputs[0].Lo + uint64(i)
			got := candidate.change(index, mode, want)
			kind, err := slowVerdict(got, want, suite.TrueValue(suite.Args(index), 400), limit)
			if largest = max(largest, err); kind != "" {
				byKind[kind], mismatches = append(byKind[kind], index), mismatches+1
			}
			if got != want {
				differences++
			}
			switch steps := order(got) - order(want); {
			case err >= 0:
				errors[results.Index(index)] = err
				bins[1<<bits.Len64(uint64(max(steps, -steps)))/2]++
			case kind != "":
				errors[results.Index(index)] = math.Inf(1)
			default:
				bins[0]++
			}
		}
		m := result.Modes[0]
		if m.Mismatches != mismatches || m.Differences != differences || len(m.Kinds) != len(byKind) || math.Abs(m.MaxError-largest) > 1e-6*max(1, largest) {
			t.Fatalf("got %+v\nwant %d mismatches, %d differences, error %g, %x", m, mismatches, differences, largest, byKind)
		}
		if len(m.Histogram) != len(bins) || slices.ContainsFunc(m.Histogram, func(b results.Bin) bool { return b.Count != bins[b.Least] }) {
			t.Fatalf("got the histogram %+v, want %v", m.Histogram, bins)
		}
		checkWorst(t, m.Worst, errors, plan.Worst)
		for _, f := range m.Kinds {
			want := byKind[f.Kind]
			if f.Count != uint64(len(want)) || uint64(f.Cells[0].First) != want[0] || f.Examples[0].Input != fmt.Sprintf("%08x", want[0]) ||
				uint64(f.Cells[len(f.Cells)-1].Last) != slices.Max(want) {
				t.Fatalf("got %+v, want %x", f, want)
			}
		}
	})
}

// seeded checks a property on the same examples in every run.
func seeded(t *testing.T, examples int, property func(*rapid.T)) {
	for name, value := range map[string]any{"rapid.seed": 1, "rapid.checks": examples, "rapid.nofailfile": true} {
		if err := flag.Set(name, fmt.Sprint(value)); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}
