package judge

import (
	"math"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

func TestRepeatsOfASearchKeepNoOtherInputFromTheWorstCases(t *testing.T) {
	suite, err := suites.Mul.Search(1<<20, 0)
	if err != nil {
		t.Fatal(err)
	}
	plan := results.Plan{Suite: suite.Spec(), Modes: []ranges.Mode{ranges.Nearest}, Worst: 2}
	b, got := &block.Block{N: 4}, block.NewOutputs()
	got.Reset(b.N)
	one := math.Float32bits(1)
	for i, off := range []uint32{9, 9, 9, 5} {
		b.Args = append(b.Args, block.Args{uint64(one), uint64(one + off)})
		got.Bits[ranges.Nearest][i] = one
	}
	want := NewExpected(suite, block.NewOutputs(), plan, session.Info{})
	err = want.Load(func(b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
		out.Reset(b.N)
		sealed.Of(suite).Truth(b, modes, out)
		return nil
	}, b, plan.Modes)
	j := New(suite, plan, session.Info{}, session.Info{}, nil)
	if err != nil || j.Add(b, got, want) != nil {
		t.Fatal("the block was not judged")
	}
	tallies, err := j.Finish()
	if err != nil {
		t.Fatal(err)
	}
	if worst := tallies[0].Worst; len(worst) != 2 || worst[0].Error != 9 || worst[1].Error != 5 {
		t.Errorf("the worst cases are %v", worst)
	}
}
