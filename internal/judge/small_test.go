package judge

import (
	"math/rand/v2"
	"slices"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

func TestBlocksInSmallFormatsGetTheVerdictsOfSingleOutputs(t *testing.T) {
	r := rand.New(rand.NewPCG(19, 1))
	names := []string{"expf16", "tanbf16", "sinhf16", "rintf16", "powf16", "addbf16", "f32_to_f16", "f32_to_bf16", "f32_to_e4m3", "f32_to_e4m3_sat", "f32_to_e5m2"}
	for range 200 {
		suite, _ := suites.Lookup(names[r.IntN(len(names))])
		mode, fault, policy, rules := ranges.Mode(r.IntN(4)), someFault(r), somePolicy(r), NewRules(suite)
		if len(policy.Limits) > 0 {
			policy.Limits[0].Standard, rules.Limit = "", &policy.Limits[0]
		}
		policy.Known, policy.NaN, policy.AllUnits = nil, results.AnyNaN, true
		rules.AnyNaN, rules.FromOracle, rules.Mode = true, true, mode
		// Start near where a range does.
		set := suite.Ranges()[r.IntN(len(suite.Ranges()))].Set
		first := set[r.IntN(len(set))].Lo
		first -= min(first, r.Uint64N(block.Size))
		plan := results.Plan{Suite: suite.Spec(), Ranges: ranges.Span(first, min(first+block.Size, suite.Size())), Modes: []ranges.Mode{mode}, Policy: policy}
		reference := session.Info{Exact: true, Directs: sealed.Of(suite).Directs}
		j, want := New(suite, plan, session.Info{}, reference, nil), NewExpected(suite, block.NewOutputs(), plan, reference)
		var slow results.Counts
		var steps distances
		got, truth := block.NewOutputs(), block.NewOutputs()
		for b := range j.Blocks(plan.Ranges) {
			sealed.Of(suite).Prepare(b, make([]block.Args, b.N))
			_ = truthOf(suite)(b, plan.Modes, truth)
			got.Reset(b.N)
			for i, right := range truth.Bits[mode] {
				wrong, sign := fault(b.Index(i), right), rules.result.SignBit()
				got.Bits[mode][i] = wrong%(2*sign) ^ wrong>>31*sign
				slow.Add(countsOfOne(&rules, b.Index(i), got.Bits[mode][i], TruthAt(truth, mode, i), &steps))
			}
			if want.Load(truthOf(suite), b, plan.Modes) != nil || j.Add(b, got, want) != nil {
				t.Fatal("a block was refused")
			}
		}
		tallies, _ := j.Finish()
		if fast := tallies[0].Counts; fast.Mismatches != slow.Mismatches || fast.Misrounded != slow.Misrounded || fast.MaxError != slow.MaxError ||
			fast.MaxErrorAbs != slow.MaxErrorAbs || !slices.Equal(tallies[0].Histogram, steps.histogram(fast)) {
			t.Fatalf("%s on %s in %s, %+v:\n got %+v\nwant %+v", suite.Name(), plan.Ranges, mode, policy, fast, slow)
		}
	}
}
