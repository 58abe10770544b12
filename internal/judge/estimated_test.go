package judge

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

var theOracle = session.Info{Exact: true, Directs: true}

func truthOf(suite *suites.Suite) Fill {
	return func(b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
		out.Reset(b.N)
		sealed.Of(suite).Truth(b, modes, out)
		return nil
	}
}

// someRun returns a few blocks' inputs, mostly of moderate size, and often at the edge of a binade.
func someRun(r *rand.Rand) ranges.Set {
	first := uint64(r.Uint32())
	if r.IntN(4) > 0 {
		first = first&(number.SignBit|(number.LeastNormal-1)) | uint64(103+r.IntN(30))<<23
	}
	if r.IntN(4) == 0 {
		first = first&^(number.LeastNormal-1) - uint64(r.IntN(3)*block.Size)
	}
	first = min(first, 1<<32-4*block.Size) &^ uint64([]int{block.Size, block.Size, 32}[r.IntN(3)]-1)
	return ranges.Span(first, first+3*block.Size)
}

// someFault returns a way to spoil right results.
func someFault(r *rand.Rand) func(index uint64, right uint32) uint32 {
	size, bias := int32(1)<<r.IntN(1+r.IntN(26)), int32(r.IntN(3)-1)<<r.IntN(1+r.IntN(26))
	rarely := uint32(1)<<r.IntN(14) - 1
	hash := func(index uint64) uint32 { return uint32(index * 0x9e3779b97f4a7c15 >> 32) }
	stranger := []uint32{0, number.SignBit, number.Infinity, number.QuietNaN, 0x3f800001, r.Uint32()}[r.IntN(6)]
	return []func(uint64, uint32) uint32{
		func(_ uint64, y uint32) uint32 { return y },
		func(_ uint64, y uint32) uint32 { return y + uint32(bias) },
		func(_ uint64, y uint32) uint32 { return y &^ uint32(size-1) },
		func(i uint64, y uint32) uint32 { return y + uint32(bias+int32(hash(i)>>1)%(2*size+1)-size) },
		func(i uint64, y uint32) uint32 { return y + hash(i)%3 - 1 },
		func(i uint64, y uint32) uint32 { return y + uint32(bias)*(1-min(hash(i)&rarely, 1)) },
		func(i uint64, y uint32) uint32 { return []uint32{stranger, y}[min(hash(i)&4095, 1)] },
		func(i uint64, y uint32) uint32 { return y ^ number.SignBit*(1-min(hash(i)&rarely, 1)) },
		func(_ uint64, y uint32) uint32 {
			return math.Float32bits(math.Float32frombits(y) * float32(size%7) * 0.97)
		},
	}[r.IntN(9)]
}

func somePolicy(r *rand.Rand) results.Policy {
	ulp := []float64{0.25, 0.5, 0.7, 1, 1.5, 3.3, 100, math.Exp2(24 * r.Float64())}[r.IntN(8)]
	policy := results.Policy{Limits: [][]results.Limit{
		nil, nil, {{ULP: ulp}}, {{ULP: ulp}}, {{ULP: ulp}}, {{Faithful: true}}, {{ULP: ulp, Absolute: 1e-6}}, {{ULP: ulp, Standard: OpenCL}},
		{{Relative: ulp * 0x1p-23}},
	}[r.IntN(9)]}
	if r.IntN(8) == 0 {
		policy.Known = []results.KnownFault{{Kinds: []results.Kind{results.OneLow, results.StepsKind(4)}}}
	}
	return policy
}

// judgeBothWays fails unless a faulty candidate gets one tally with estimates and without. It returns how many blocks there
// were, and how many of them needed no true values.
func judgeBothWays(t *testing.T, suite *suites.Suite, plan results.Plan, fault func(index uint64, right uint32) uint32) (blocks, spared int) {
	t.Helper()
	plan.Suite, plan.Policy.NaN = suite.Spec(), results.AnyNaN
	var judges [2]*Judge
	var wants [2]*Expected
	for i := range judges {
		judges[i], wants[i] = New(suite, plan, session.Info{}, theOracle, nil), NewExpected(suite, block.NewOutputs(), plan, theOracle)
	}
	wants[1].oracle = nil
	got, mode := block.NewOutputs(), plan.Modes[0]
	for b := range judges[0].Blocks(plan.Ranges) {
		sealed.Of(suite).Prepare(b, make([]block.Args, b.N))
		_ = truthOf(suite)(b, plan.Modes, got)
		for i, right := range got.Bits[mode] {
			got.Bits[mode][i] = fault(b.Index(i), right)
		}
		for i, j := range judges {
			if wants[i].Load(truthOf(suite), b, plan.Modes) != nil || j.Add(b, got, wants[i]) != nil {
				t.Fatal("a block was refused")
			}
		}
		if blocks++; wants[0].deferred {
			spared++
		}
	}
	fast, _ := judges[0].Finish()
	slow, _ := judges[1].Finish()
	if !reflect.DeepEqual(fast, slow) {
		t.Fatalf("%s on %s under %s:\n got %+v\nwant %+v", suite.Name(), plan.Ranges, plan.Policy, fast, slow)
	}
	return blocks, spared
}

func TestAnEstimateGivesTheTallyThatTrueValuesDo(t *testing.T) {
	r := rand.New(rand.NewPCG(15, 1))
	functions := slices.DeleteFunc(suites.All(), func(s *suites.Suite) bool { return s.Unary() == nil || !sealed.Of(s).Directs })
	rounds, blocks, spared := 1500, 0, 0
	if testing.Short() {
		rounds = 100
	}
	for range rounds {
		plan := results.Plan{Ranges: someRun(r), Modes: []ranges.Mode{ranges.Mode(r.IntN(4) * r.IntN(2))}, Policy: somePolicy(r), Worst: r.IntN(2) * r.IntN(40)}
		more, moreSpared := judgeBothWays(t, functions[r.IntN(len(functions))], plan, someFault(r))
		blocks, spared = blocks+more, spared+moreSpared
	}
	if spared < blocks/8 && kernel.DeviateIsQuick {
		t.Errorf("only %d of %d blocks were judged without their true values", spared, blocks)
	}
}

// Near 0 exp stays within a few steps of 1, where a step down is half a ULP, and a step up may be two.
func TestAnEstimateOfOutputsJustAcrossABinade(t *testing.T) {
	r := rand.New(rand.NewPCG(15, 4))
	for _, first := range []uint64{0x32000000, 0x33400000, 0x34100000, 0xb2000000, 0xb3400000, 0xb4100000} {
		for output := uint32(0x3f7ffffd); output <= 0x3f800002; output++ {
			for _, policy := range []results.Policy{{Limits: []results.Limit{{Faithful: true}}}, somePolicy(r), somePolicy(r)} {
				plan := results.Plan{Ranges: ranges.Span(first, first+1024), Modes: []ranges.Mode{ranges.Mode(r.IntN(4))}, Policy: policy}
				judgeBothWays(t, suites.Exp, plan, func(uint64, uint32) uint32 { return output })
			}
		}
	}
}
