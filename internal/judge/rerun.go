package judge

import (
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// reruns keeps two blocks of a task to be run again at its end: the first, and the first with a difference. That costs
// under 1%, and finds a candidate whose answers change as it runs.
type reruns struct {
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

func (r *reruns) consider(b *block.Block, modes []ranges.Mode, differs bool, got *block.Outputs, want *Expected, bad *[4]kernel.Mask) {
	if r.count > 0 && (r.hasDifference || !differs) {
		return
	}
	k := &r.kept[r.count]
	r.count, r.hasDifference = r.count+1, differs
	k.Block, k.bad = block.Block{First: b.First, N: b.N, Indexes: slices.Clone(b.Indexes)}, *bad
	for _, m := range modes {
		k.got[m] = append(k.got[m][:0], got.Bits[m]...)
		k.want.Bits[m] = append(k.want.Bits[m][:0], want.Bits(m)...)
	}
}

// again asks the candidate for a block, leaving alone the arguments of the one in hand.
func (j *Judge) again(b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	sealed.Of(j.rules.suite).Prepare(b, j.args)
	return j.fill(b, modes, out)
}

func (j *Judge) rerun() error {
	for i := range j.reruns.count {
		k := &j.reruns.kept[i]
		if err := j.again(&k.Block, j.plan.Modes, j.spare); err != nil {
			return err
		}
		for _, m := range j.plan.Modes {
			j.begin(&k.Block, m, k.got[m], &Expected{out: &k.want})
			j.bad[m] = k.bad[m]
			j.secondAnswers(j.spare.Bits[m])
			j.end()
		}
	}
	return nil
}

// secondAnswers marks the inputs for which the candidate also gave other bits.
func (j *Judge) secondAnswers(second []uint32) {
	if kernel.Equal(j.got, second) {
		return
	}
	f := j.of(results.TwoAnswers)
	f.describe = func(i int, e *results.Example) {
		e.Note, e.Rerun = fmt.Sprintf("it gave %s when asked again", j.rules.hex(second[i])), j.wholeBlock()
	}
	for i, other := range second {
		if !j.rules.Alike(other, j.got[i]) {
			f.mask.Set(i)
		}
	}
}
