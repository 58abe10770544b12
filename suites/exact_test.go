package suites_test

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/source/library"
	"everyfloat.example/everyfloat/suites"
)

var (
	ignoringMode = []*suites.Suite{suites.Ceil, suites.Floor, suites.Trunc, suites.Round, suites.RoundEven, suites.Fabs, suites.Logb}
	castsByArch  = map[string][]*suites.Suite{
		"amd64": {suites.ToInt32X86, suites.ToUint32X86},
		"arm64": {suites.ToInt32Arm, suites.ToUint32Arm, suites.ToInt32Wasm, suites.ToUint32Wasm},
	}
	casts       = slices.Concat(castsByArch["amd64"], castsByArch["arm64"])
	nearestOnly = []ranges.Mode{ranges.Nearest}
)

func sweep(t *testing.T, plan runner.Plan) *results.Result {
	t.Helper()
	result, err := runner.Sweep(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func examples(result *results.Result) (all []results.Example) {
	for _, m := range result.Modes {
		for _, f := range m.Kinds {
			all = append(all, f.Examples...)
		}
	}
	return all
}

func mustPass(t *testing.T, plan runner.Plan) {
	t.Helper()
	if result := sweep(t, plan); result.Mismatches > 0 {
		t.Errorf("%s by %s: %d mismatches, such as %+v", plan.Suite.Spec(), plan.Candidate, result.Mismatches, examples(result)[0])
	}
}

// runsInEveryBinade returns runs of n inputs across the start of each binade, and somewhere inside it.
func runsInEveryBinade(n uint64) ranges.Set {
	var runs []ranges.Interval
	for binade := range uint64(512) {
		start, inside := binade<<23, binade<<23|binade*0x4f1bbd%(1<<23)
		runs = append(runs, ranges.Interval{Lo: start - min(start, n/2), Hi: start + n/2}, ranges.Interval{Lo: inside, Hi: inside + n})
	}
	return ranges.NewSet(runs...).Intersect(ranges.Span(0, 1<<32))
}

// mustPassBothWays runs scattered inputs and then runs, which an oracle fills by other code.
func mustPassBothWays(t *testing.T, plan runner.Plan) {
	t.Helper()
	if plan.Depth = suites.Quick; testing.Short() {
		plan.Depth = suites.Short
	}
	mustPass(t, plan)
	plan.Depth, plan.Ranges = suites.Full, runsInEveryBinade(150)
	mustPass(t, plan)
}

func TestExactFunctionsAgainstTheHardware(t *testing.T) {
	for _, s := range append(castsByArch[runtime.GOARCH], suites.Recip, suites.FromInt32, suites.FromUint32) {
		candidate := source.Go()
		if s == suites.ToUint32Arm || s == suites.ToUint32Wasm {
			// Go compiles uint32(x) as a cast to int64, which wraps. Its cast to uint64 is Arm's FCVTZU.
			candidate = source.Func(func(x float32) uint32 { return uint32(min(uint64(x), math.MaxUint32)) })
		}
		mustPassBothWays(t, runner.Plan{Suite: s, Candidate: candidate})
	}
	for _, s := range ignoringMode {
		mustPassBothWays(t, runner.Plan{Suite: s, Candidate: source.Go(), Modes: nearestOnly})
	}
}

func TestExactFunctionsAgainstGlibc(t *testing.T) {
	testkit.NeedVersion(t, library.Host(), "glibc 2.36 "+runtime.GOARCH)
	for _, s := range append(ignoringMode, suites.Rint, suites.NearbyInt) {
		mustPassBothWays(t, runner.Plan{Suite: s, Candidate: library.Host(), Policy: results.Policy{Monotonic: true}})
	}
}

func TestCastsOutOfRange(t *testing.T) {
	for _, c := range []struct {
		x                                            float32
		x86Int, x86Uint, saturatedInt, saturatedUint uint32
	}{
		{float32(math.NaN()), 0x80000000, 0, 0, 0},
		{float32(math.Inf(1)), 0x80000000, 0, 0x7fffffff, 0xffffffff},
		{float32(math.Inf(-1)), 0x80000000, 0, 0x80000000, 0},
		{-0.99, 0, 0, 0, 0},
		{-1, 0xffffffff, 0xffffffff, 0xffffffff, 0},
		{0x1p31, 0x80000000, 0x80000000, 0x7fffffff, 0x80000000},
		{0x1p32 + 512, 0x80000000, 512, 0x7fffffff, 0xffffffff},
	} {
		for target, want := range [][2]uint32{
			oracle.X86: {c.x86Int, c.x86Uint}, oracle.Arm: {c.saturatedInt, c.saturatedUint}, oracle.Wasm: {c.saturatedInt, c.saturatedUint},
		} {
			if got := [2]uint32{uint32(oracle.ToInt32(c.x, oracle.Target(target))), oracle.ToUint32(c.x, oracle.Target(target))}; got != want {
				t.Errorf("%g on target %d: got %08x, want %08x", c.x, target, got, want)
			}
		}
	}
}

// forTruth visits the oracle's outputs for a set of indexes, in all modes.
func forTruth(s *suites.Suite, set ranges.Set, visit func(b *block.Block, out *block.Outputs)) {
	out, args := block.NewOutputs(), make([]block.Args, block.Size)
	for b := range block.Cut(set) {
		sealed.Of(s).Prepare(b, args)
		out.Reset(b.N)
		sealed.Of(s).Truth(b, ranges.AllModes(), out)
		visit(b, out)
	}
}

func TestModeChangesNothingWhereItShouldNot(t *testing.T) {
	for _, s := range slices.Concat(ignoringMode, casts) {
		forTruth(s, s.Inputs(suites.Short).Union(runsInEveryBinade(150)), func(b *block.Block, out *block.Outputs) {
			for _, m := range ranges.AllModes() {
				if !slices.Equal(out.Bits[m], out.Bits[ranges.Nearest]) {
					t.Fatalf("%s from %08x differs in %s", s.Name(), b.First, m)
				}
				if f := s.Unary(); f != nil && math.Float32bits(f.Round(math.Float32frombits(uint32(b.First)), m)) != out.Bits[m][0] {
					t.Fatalf("%s(%08x) alone differs in %s", s.Name(), b.First, m)
				}
			}
		})
	}
}

// The runner relies on this, to ask for the nearest results alone.
func TestDirectedResultsFollowFromTheResidual(t *testing.T) {
	directed := make([]uint32, block.Size)
	for _, s := range suites.All() {
		if !sealed.Of(s).Directs {
			continue
		}
		forTruth(s, s.Inputs(suites.Short), func(b *block.Block, out *block.Outputs) {
			if !out.HasResidual || slices.ContainsFunc(out.Residual, func(r float32) bool { return math.Float32bits(r) == 1<<31 }) {
				t.Fatalf("%s from %08x has no residuals, or one that is -0", s.Name(), b.First)
			}
			for _, m := range ranges.AllModes()[1:] {
				if kernel.Direct(number.Float32, directed[:b.N], out.Bits[ranges.Nearest], out.Residual, m); !slices.Equal(directed[:b.N], out.Bits[m]) {
					t.Fatalf("%s from %08x differs in %s", s.Name(), b.First, m)
				}
			}
		})
	}
}

func TestIntegersRoundAloneAsInBlocks(t *testing.T) {
	for s, alone := range map[*suites.Suite]func(uint32, ranges.Mode) float32{
		suites.FromUint32: oracle.FromUint32,
		suites.FromInt32:  func(n uint32, m ranges.Mode) float32 { return oracle.FromInt32(int32(n), m) },
	} {
		forTruth(s, s.Inputs(suites.Quick), func(b *block.Block, out *block.Outputs) {
			for i := range b.N {
				for _, m := range ranges.AllModes() {
					if want := math.Float32bits(alone(uint32(b.Index(i)), m)); out.Bits[m][i] != want {
						t.Fatalf("%s(%08x), %s: got %08x, want %08x", s.Name(), b.Index(i), m, out.Bits[m][i], want)
					}
				}
			}
		})
	}
}

func TestShortDepthHoldsTheHardestReciprocals(t *testing.T) {
	short := suites.Recip.Inputs(suites.Short)
	for significand := uint64(1 << 23); significand < 1<<24; significand++ {
		if input := 0x3f000000 + significand; (1<<48+2)%significand <= 4 && !short.Contains(input) {
			t.Errorf("%08x is missing", input)
		}
	}
}

// mustCatch runs a faulty candidate at the default depth of go test. If input is not empty, it must be among the examples.
func mustCatch(t *testing.T, s *suites.Suite, candidate any, input, want string) {
	t.Helper()
	result := sweep(t, runner.Plan{Suite: s, Candidate: source.Func(candidate), Depth: suites.Quick, Modes: nearestOnly})
	found := examples(result)
	if !slices.ContainsFunc(found, func(e results.Example) bool { return input == "" || e.Input == input && e.Want == want }) {
		t.Errorf("%s: %d mismatches, and no example says that %s should give %s: %+v", s.Name(), result.Mismatches, input, want, found)
	}
}

func TestCatchesAddingAHalfToRound(t *testing.T) {
	mustCatch(t, suites.Round, func(x float32) float32 {
		return float32(math.Trunc(float64(x + float32(math.Copysign(0.5, float64(x))))))
	}, "3effffff", "00000000")
}

func TestCatchesAnotherCPUsConversion(t *testing.T) {
	wrapping := func(x float32) uint32 {
		if x <= -1 && x > -0x1p31 {
			return uint32(int32(x))
		}
		return oracle.ToUint32(x, oracle.Arm)
	}
	mustCatch(t, suites.ToUint32Arm, wrapping, "bf800000", "00000000")
}

func TestCatchesRintThatIgnoresTheMode(t *testing.T) {
	result := sweep(t, runner.Plan{Suite: suites.Rint, Candidate: source.Func(suites.RoundEven.GoFunc()), Depth: suites.Short})
	for _, m := range result.Modes {
		if (m.Mismatches == 0) != (m.Mode == ranges.Nearest) {
			t.Errorf("%s: %d mismatches", m.Mode, m.Mismatches)
		}
	}
}
