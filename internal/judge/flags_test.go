package judge

import (
	"math"
	"math/rand/v2"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

func floats(values ...float32) (args block.Args) {
	for i, x := range values {
		args[i] = uint64(math.Float32bits(x))
	}
	return args
}

func TestWhatACallMustSignal(t *testing.T) {
	const (
		overflow, underflow = block.Overflow | block.Inexact, block.Underflow | block.Inexact
		anyway              = block.Inexact | block.Underflow
	)
	double := func(x float64) block.Args { return block.Args{math.Float64bits(x)} }
	for _, c := range []struct {
		suite              *suites.Suite
		args               block.Args
		mode               ranges.Mode
		tininess           results.Tininess
		required, optional block.Flags
	}{
		{suites.Exp, floats(1000), ranges.Nearest, "", block.Overflow | block.ERANGE, anyway},
		{suites.Nextafter, floats(math.MaxFloat32, float32(math.Inf(1))), ranges.Zero, "", overflow | block.ERANGE, 0},
		{suites.Nextafter, floats(0x1p-126, 0), ranges.Nearest, "", underflow, block.ERANGE},
		{suites.Nextafter, floats(0x1p-149, 0x1p-149), ranges.Nearest, "", 0, 0},
		{suites.Nextup, floats(math.MaxFloat32), ranges.Nearest, "", 0, errnoFlags},
		{suites.Ilogb, floats(0), ranges.Nearest, "", block.Invalid, block.EDOM | block.ERANGE},
		{suites.Y0, floats(-1), ranges.Nearest, "", 0, anyway | block.Invalid | block.EDOM},
		{suites.Y0, floats(0), ranges.Nearest, "", 0, anyway | block.DivideByZero | block.ERANGE},
		{suites.Y1, floats(0x1p-149), ranges.Zero, "", 0, anyway | block.Overflow | block.ERANGE},
		{suites.J1, floats(0x1p-149), ranges.Nearest, "", 0, anyway | block.ERANGE},
		{suites.Y1, floats(1), ranges.Nearest, "", 0, anyway},
		{suites.Powr, floats(0, 0), ranges.Nearest, "", block.Invalid | block.EDOM, anyway},
		{suites.Powr, floats(-1, float32(math.NaN())), ranges.Nearest, "", 0, anyway | block.Invalid | block.EDOM},
		{suites.Exp, floats(1000), ranges.Zero, "", block.Overflow, anyway | block.ERANGE},
		{suites.Exp2, floats(128), ranges.Down, "", block.Overflow, anyway | block.ERANGE},
		{suites.Exp2m1, floats(128), ranges.Down, "", 0, anyway | block.Overflow | block.ERANGE},
		{suites.Log, floats(0), ranges.Nearest, "", block.DivideByZero | block.ERANGE, anyway},
		{suites.Logb, floats(0), ranges.Nearest, "", block.DivideByZero, errnoFlags},
		{suites.Sqrt, floats(-1), ranges.Nearest, "", block.Invalid | block.EDOM, 0},
		{suites.Sqrt, floats(4), ranges.Nearest, "", 0, 0},
		{suites.Rint, floats(0.3), ranges.Nearest, "", block.Inexact, 0},
		{suites.Rint, floats(2.5), ranges.Nearest, "", block.Inexact, 0},
		{suites.NearbyInt, floats(2.5), ranges.Nearest, "", 0, 0},
		{suites.Hypot, block.Args{0x7f800000, 0x7fc00000}, ranges.Nearest, "", 0, anyway},
		{suites.FMA, block.Args{0, 0x7f800000, 0x7fc00000}, ranges.Nearest, "", 0, block.Invalid | errnoFlags},
		{suites.Pow, block.Args{0, 0xff800000}, ranges.Nearest, "", 0, anyway | block.DivideByZero | block.ERANGE},
		{suites.Div, floats(1, 0), ranges.Nearest, "", block.DivideByZero, errnoFlags},
		{suites.Add, block.Args{0x7fa00000, 0}, ranges.Nearest, "", block.Invalid, errnoFlags},
		{suites.Add, floats(math.MaxFloat32, 0x1p103), ranges.Zero, "", block.Inexact, errnoFlags},
		{suites.Add, floats(math.MaxFloat32, 0x1p104), ranges.Zero, "", overflow, errnoFlags},
		{suites.Add, floats(math.MaxFloat32, 1), ranges.Up, "", overflow, errnoFlags},
		{suites.FMA, floats(0x1p64, 0x1p64, 0), ranges.Zero, "", overflow, errnoFlags},
		{suites.FMA, floats(0x1p64, 0x1p64, -1), ranges.Zero, "", block.Inexact, errnoFlags},
		{suites.Mul, floats(0x1p-126, 0.5), ranges.Nearest, "", 0, errnoFlags},
		{suites.Mul, block.Args{0x00800000, 0x3f7fffff}, ranges.Nearest, "", underflow, errnoFlags},
		{suites.Mul, block.Args{0x00800000, 0x3f7fffff}, ranges.Up, "", underflow, errnoFlags},
		{suites.FromFloat64, double(0x1p-126 - 0x1p-160), ranges.Nearest, "", block.Inexact, block.Underflow | errnoFlags},
		{suites.FromFloat64, double(0x1p-126 - 0x1p-153), ranges.Nearest, results.BeforeRounding, underflow, errnoFlags},
		{suites.FromFloat64, double(0x1p-126 - 0x1p-151), ranges.Nearest, results.AfterRounding, block.Inexact, errnoFlags},
		{suites.FromFloat64, double(0x1p-126 - 0x1p-151 - 0x1p-179), ranges.Nearest, results.AfterRounding, underflow, errnoFlags},
		{suites.FromFloat64, double(-0x1p-126 + 0x1p-151 + 0x1p-179), ranges.Down, results.AfterRounding, block.Inexact, errnoFlags},
	} {
		rules := NewRules(c.suite)
		rules.Environment.Tininess = c.tininess
		truth := rules.truthOf(c.args, c.mode)
		if got := rules.AnnexF(c.args, c.mode, truth.Want, truth); got != (Signals{c.required, c.optional}) {
			t.Errorf("%s of %x in %s, tininess %q: it must signal %s, and may signal %s",
				c.suite.Name(), c.args, c.mode, c.tininess, namesOf(got.Required), namesOf(got.Optional))
		}
	}
}

func TestABlocksFlagsAreJudgedAsEachCallsAre(t *testing.T) {
	r := rand.New(rand.NewPCG(15, 3))
	functions := []*suites.Suite{suites.Asin, suites.Exp, suites.Exp2m1, suites.Log, suites.Sqrt, suites.Rint, suites.Floor, suites.Sin, suites.Fmax, suites.Pow}
	got, buffer, args := block.NewOutputs(), block.NewOutputs(), make([]block.Args, block.Size)
	for range 1000 {
		suite, mode := functions[r.IntN(len(functions))], ranges.Mode(r.IntN(4))
		edge := []uint64{0, 0x00800000, 0x3f800000, 0x42aeac00, 0x42b17200, 0x43000000, 0x7f800000, 0x7fc00000, uint64(r.Uint32() >> 1)}[r.IntN(9)]
		first := (edge + r.Uint64N(2)<<31 - r.Uint64N(2)*256) % suite.Size() &^ 255
		plan := results.Plan{Suite: suite.Spec(), Modes: []ranges.Mode{mode}, Policy: results.Policy{Flags: true, NaN: results.AnyNaN}}
		reference := session.Info{Exact: true, Directs: sealed.Of(suite).Directs}
		j, want := New(suite, plan, session.Info{Flags: true, Errno: true}, reference, nil), NewExpected(suite, buffer, plan, reference)
		var wrong uint64
		for b := range j.Blocks(ranges.Span(first, min(first+512, suite.Size()))) {
			sealed.Of(suite).Prepare(b, args)
			_, _ = truthOf(suite)(b, plan.Modes, got), want.Load(truthOf(suite), b, plan.Modes)
			ignored, toggled, every := want.IgnoredFlags(suite), block.Flags(1)<<r.IntN(8)>>1, []int{1, 100}[r.IntN(2)]
			heeded := block.Flags(0xff * min(r.IntN(4), 1)) // some blocks signal nothing that they must
			for i, bits := range got.Bits[mode] {
				s := j.rules.AnnexF(b.ArgsAt(i), mode, bits, TruthAt(got, mode, i))
				if got.Flags[mode][i] = s.Required & heeded; i%every == every/2 {
					got.Flags[mode][i] ^= toggled
				}
				if wrong += uint64(min(len(s.Mismatches(nil, got.Flags[mode][i])), 1)); ignored&^s.Optional != 0 {
					t.Fatalf("%s at %08x in %s: %s is not optional", suite.Name(), b.Index(i), mode, namesOf(ignored))
				}
			}
			if err := j.Add(b, got, want); err != nil {
				t.Fatal(err)
			}
		}
		if tallies, _ := j.Finish(); tallies[0].Mismatches != wrong {
			t.Fatalf("%s from %08x in %s: %d mismatches, want %d", suite.Name(), first, mode, tallies[0].Mismatches, wrong)
		}
	}
}
