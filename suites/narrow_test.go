package suites_test

import (
	"math"
	"math/big"
	"runtime"
	"slices"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/source/library"
	"everyfloat.example/everyfloat/suites"
)

var narrow = suites.FromFloat64

// narrowingRuns is runs in every binade and place, which are filled by other code than scattered inputs.
func narrowingRuns() ranges.Set {
	runs := []ranges.Interval{{Lo: 6<<32 + 870*208, Hi: 6<<32 + 900*208}, {Lo: 6<<32 + 1149*208, Hi: 6<<32 + 1153*208}}
	for place := range uint64(6) {
		for _, v := range runsInEveryBinade(130)[place%2*400:][:600] {
			runs = append(runs, ranges.Interval{Lo: place<<32 + v.Lo, Hi: place<<32 + v.Hi})
		}
	}
	return ranges.NewSet(runs...)
}

func TestNarrowingPlacesAreWhereTheySay(t *testing.T) {
	for _, bits := range []uint32{0, 1, 2, 0x3ff, 0x7fffff, 0x800000, 0x3f7fffff, 0x3f800000, 0x4049_0fdb, 0x7f7fffff} {
		for _, sign := range []float64{1, -1} {
			x, next := float64(math.Float32frombits(bits)), min(float64(math.Float32frombits(bits+1)), 0x1p128)
			tie := (x + next) / 2
			for place, want := range []float64{x, math.Nextafter(x, next), math.Nextafter(tie, x), tie, math.Nextafter(tie, next), math.Nextafter(next, x)} {
				index := uint64(place)<<32 | uint64(math.Float32bits(float32(sign*x)))
				if got := narrow.Args(index)[0]; got != math.Float64bits(sign*want) {
					t.Errorf("index %09x is %016x, want %x", index, got, sign*want)
				}
			}
		}
	}
	var all ranges.Set
	var count uint64
	for _, r := range narrow.Ranges() {
		all, count = all.Union(r.Set), count+r.Set.Count()
		for _, v := range r.Set {
			for _, index := range []uint64{v.Lo, v.Hi - 1} {
				if r.Name != "exponents" && math.IsNaN(math.Float64frombits(narrow.Args(index)[0])) != (r.Name == "nan") {
					t.Errorf("index %09x is in %s", index, r.Name)
				}
			}
		}
	}
	if count != narrow.Size() || !slices.Equal(all, ranges.Span(0, narrow.Size())) {
		t.Errorf("the ranges hold %d inputs in %s", count, all)
	}
}

func TestNarrowingOracleAgainstOtherArithmetic(t *testing.T) {
	forTruth(narrow, narrow.Inputs(suites.Short).Union(narrowingRuns()), func(b *block.Block, out *block.Outputs) {
		for i := 0; i < b.N; i += 1 + i%3 {
			x := math.Float64frombits(b.Args[i][0])
			if b.Args[i] != narrow.Args(b.Index(i)) {
				t.Fatalf("index %09x has other arguments in a block", b.Index(i))
			}
			for _, m := range ranges.AllModes() {
				if want := math.Float32bits(oracle.FromFloat64(x, m)); out.Bits[m][i] != want {
					t.Fatalf("%x, %s: got %08x, want %08x", x, m, out.Bits[m][i], want)
				}
			}
			if size := math.Abs(x); size < math.MaxFloat32 {
				ulp := max(math.Ldexp(1, new(big.Float).SetFloat64(size).MantExp(nil)-24), 0x1p-149)
				if want := (size - float64(float32(size))) / ulp; math.Abs(float64(out.Residual[i])-want) > 0x1p-24 {
					t.Fatalf("%x has the residual %g, want %g", x, out.Residual[i], want)
				}
			}
		}
	})
}

func TestHostNarrowsInEveryMode(t *testing.T) {
	mustPass(t, runner.Plan{Suite: narrow, Candidate: source.Go(), Ranges: narrowingRuns()})
	mustPass(t, runner.Plan{Suite: narrow, Candidate: source.Func(narrow.GoFunc()), Depth: suites.Quick})
}

func TestLibgccNarrowsInEveryMode(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("libgcc has a conversion in software on linux/amd64")
	}
	result, err := runner.Sweep(t.Context(), runner.Plan{Suite: narrow, Candidate: library.Open("libgcc_s.so.1", "__truncdfsf2"), Depth: suites.Quick})
	if result == nil {
		t.Skip(err)
	}
	if !result.Conforms() || len(result.Modes) != 4 {
		t.Error(result.Verdict())
	}
}

func TestTruncationFailsExactlyWhereNearestRoundsAway(t *testing.T) {
	inputs := narrow.Inputs(suites.Quick).Union(narrowingRuns())
	var away uint64
	for _, v := range inputs {
		for index := v.Lo; index < v.Hi; index++ {
			x := math.Float64frombits(narrow.Args(index)[0])
			roundsAway := math.Abs(float64(float32(x))) > math.Abs(x)
			if roundsAway {
				away++
			}
			if y := kernel.Truncate(x); !math.IsNaN(x) && (y != float32(x)) != roundsAway {
				t.Fatalf("%x is truncated to %x", x, y)
			}
		}
	}
	result := sweep(t, runner.Plan{Suite: narrow, Candidate: source.Truncation(), Ranges: inputs, Modes: []ranges.Mode{ranges.Nearest, ranges.Zero}})
	if nearest, zero := result.Modes[0].Mismatches, result.Modes[1].Mismatches; nearest != away || away == 0 || zero != 0 {
		t.Errorf("%d mismatches as nearest and %d as zero; %d inputs round away", nearest, zero, away)
	}
}

func TestCatchesFaultyNarrowing(t *testing.T) {
	const low = 1<<29 - 1
	where := func(applies func(x float64, bits uint64) bool, faulty func(x float64) float32) func(float64) float32 {
		return func(x float64) float32 {
			if !math.IsNaN(x) && applies(x, math.Float64bits(x)) {
				return faulty(x)
			}
			return float32(x)
		}
	}
	isNormal := func(x float64) bool { return math.Abs(x) >= 0x1p-126 && math.Abs(x) < math.MaxFloat32 }
	for name, c := range map[string]struct {
		convert func(float64) float32
		inRange string
		kind    results.Kind
	}{
		"ties away from zero": {where(
			func(x float64, bits uint64) bool { return isNormal(x) && bits&low == 1<<28 },
			func(x float64) float32 { return float32(math.Float64frombits(math.Float64bits(x) + 1)) },
		), "tie", results.OneHigh},
		"one bit missing from the sticky bits": {where(
			func(x float64, bits uint64) bool { return isNormal(x) && bits&low == 1<<28|1<<13 }, kernel.Truncate,
		), "exponents", results.OneLow},
		"flushes subnormals": {where(
			func(x float64, _ uint64) bool { return math.Abs(x) < 0x1p-126 },
			func(x float64) float32 { return float32(math.Copysign(0, x)) },
		), "subnormal", results.Flushed},
		"never overflows": {where(
			func(x float64, _ uint64) bool { return math.Abs(x) > math.MaxFloat32 }, kernel.Truncate,
		), "overflow", results.NumberForInfinity},
		"wraps a huge exponent": {where(
			func(x float64, _ uint64) bool { return math.Abs(x) > 0x1p300 && !math.IsInf(x, 0) },
			func(float64) float32 { return 1 },
		), "exponents", results.NumberForInfinity},
		"loses a low payload": {func(x float64) float32 {
			if math.IsNaN(x) {
				x = math.Float64frombits(math.Float64bits(x) &^ low)
			}
			return float32(x)
		}, "nan", results.NumberForNaN},
	} {
		m := sweep(t, runner.Plan{Suite: narrow, Candidate: source.Func(c.convert), Depth: suites.Short, Modes: nearestOnly}).Modes[0]
		if m.Range(c.inRange).Mismatches == 0 || m.Finding(c.kind).Count == 0 {
			t.Errorf("%s: no %s in %s, among %d mismatches", name, c.kind, c.inRange, m.Mismatches)
		}
	}
}
