package engine

import (
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// secondLooks keeps two blocks of a task to be run again at its end: the first, and the first with a difference. That
// costs under 1%, and finds a candidate whose answers change as it runs.
type secondLooks struct {
	kept          [2]keptBlock
	count         int
	hasDifference bool
}

type keptBlock struct {
	block.Block
	got  [4][]uint32
	want block.Outputs
	bad  [4]kernel.Mask
}

func (s *secondLooks) reset() { s.count, s.hasDifference = 0, false }

func (s *secondLooks) consider(b *block.Block, differs bool, got *block.Outputs, want *wanted, bad *[4]kernel.Mask) {
	if s.count > 0 && (s.hasDifference || !differs) {
		return
	}
	k := &s.kept[s.count]
	s.count, s.hasDifference = s.count+1, differs
	k.Block, k.bad = block.Block{First: b.First, N: b.N, Indexes: slices.Clone(b.Indexes)}, *bad
	for m := range k.got {
		k.got[m] = append(k.got[m][:0], got.Bits[m]...)
		k.want.Bits[m] = append(k.want.Bits[m][:0], want.bits(ranges.Mode(m))...)
	}
}

func (c *comparer) lookAgain() error {
	for i := range c.secondLooks.count {
		k := &c.secondLooks.kept[i]
		sealed.Of(c.suite).Prepare(&k.Block, c.args)
		if err := c.fill(0, &k.Block, c.Plan.Modes, c.spare); err != nil {
			return err
		}
		for _, m := range c.Plan.Modes {
			j := c.judge.begin(&k.Block, m, k.got[m], &wanted{out: &k.want})
			c.bad[m] = k.bad[m]
			j.secondAnswers(results.TwoAnswers, c.spare.Bits[m], "when asked again")
			j.end()
		}
	}
	return nil
}
