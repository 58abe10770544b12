package judge

import (
	"math"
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

func TestBlocksInOtherUnitsGetTheVerdictsOfSingleOutputs(t *testing.T) {
	r := rand.New(rand.NewPCG(18, 2))
	functions := slices.DeleteFunc(suites.All(), func(s *suites.Suite) bool { return s.Unary() == nil || !sealed.Of(s).Directs })
	for range 250 {
		suite, mode, fault := functions[r.IntN(len(functions))], ranges.Mode(r.IntN(4)), someFault(r)
		bound := func() float64 { return float64(r.IntN(2)) * math.Exp2(2-30*r.Float64()) }
		limit := results.Limit{ULP: float64(r.IntN(2)), Absolute: bound(), Relative: bound(), Standard: []string{"", "", "", WGSL}[r.IntN(4)]}
		plan := results.Plan{
			Suite: suite.Spec(), Ranges: someRun(r), Modes: []ranges.Mode{mode},
			Policy: results.Policy{Limits: []results.Limit{limit}, AllUnits: true, NaN: results.AnyNaN},
		}
		j, want := New(suite, plan, session.Info{}, theOracle, nil), NewExpected(suite, block.NewOutputs(), plan, theOracle)
		rules := NewRules(suite)
		rules.Limit, rules.AnyNaN, rules.FromOracle, rules.Mode = &limit, true, true, mode
		var slow results.Counts
		var steps distances
		got, truth := block.NewOutputs(), block.NewOutputs()
		for b := range j.Blocks(plan.Ranges) {
			sealed.Of(suite).Prepare(b, make([]block.Args, b.N))
			_ = truthOf(suite)(b, []ranges.Mode{ranges.Nearest, mode}, truth)
			got.Reset(b.N)
			for i, right := range truth.Bits[mode] {
				got.Bits[mode][i] = fault(b.Index(i), right)
				one := countsOfOne(&rules, b.Index(i), got.Bits[mode][i], TruthAt(truth, mode, i), &steps)
				slow.Add(one)
			}
			if want.Load(truthOf(suite), b, plan.Modes) != nil || j.Add(b, got, want) != nil {
				t.Fatal("a block was refused")
			}
		}
		tallies, _ := j.Finish()
		fast := tallies[0].Counts
		for _, input := range []*string{&fast.WorstInputAbs, &fast.WorstInputRel} {
			*input = measuredMark[:min(len(*input), 1)]
		}
		if fast.OtherUnits != slow.OtherUnits || fast.Mismatches != slow.Mismatches || fast.Misrounded != slow.Misrounded || fast.MaxError != slow.MaxError ||
			!slices.Equal(tallies[0].Histogram, steps.histogram(fast)) {
			t.Fatalf("%s on %s in %s, %+v:\n got %+v\nwant %+v", suite.Name(), plan.Ranges, mode, limit, fast, slow)
		}
	}
}

func countsOfOne(rules *Rules, index uint64, got uint32, t Truth, steps *distances) results.Counts {
	v, c := rules.One(rules.suite.Args(index), got, t), results.Counts{Inputs: 1}
	c.MaxErrorAbs.Measured, c.MaxErrorRel.Measured = true, true
	if v.Kind != "" {
		c.Mismatches++
	}
	if v.Misrounded {
		c.Misrounded++
	}
	if v.Error < 0 {
		return c
	}
	if v.Misrounded {
		steps[v.distance]++
	}
	abs, rel := rules.OtherErrors(got, t)
	c.MaxError, c.WorstInput, c.MaxErrorAbs.Size, c.WorstInputAbs, c.WorstIndexAbs = v.Error, measuredMark, abs, measuredMark, results.Index(index)
	if rel >= 0 {
		c.MaxErrorRel.Size, c.WorstInputRel, c.WorstIndexRel = rel, measuredMark, results.Index(index)
	} else if rules.WrongAtZero(got, t) {
		c.WrongAtZero++
	}
	return c
}
