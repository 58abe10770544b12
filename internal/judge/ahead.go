package judge

import (
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/ranges"
)

// Most blocks have at most one input to mix, and a call for each of its neighbours would cost a worker more than all the
// rest. So the inputs that the next blocks will choose are mixed with it, and their answers are kept until then.
type ahead struct {
	expected []uint64 // the inputs that will be chosen, in order
	batches  [4]batch
}

// A batch is inputs that were mixed together in one mode.
type batch struct {
	indexes []uint64
	args    []block.Args
	answers [][]otherAnswer
}

// Expect says that the blocks of a set are added next, each with these sign bits in turn. That only saves time.
func (j *Judge) Expect(set ranges.Set, signs ...uint64) {
	l := &j.lanes
	if l.expected = l.expected[:0]; l.mixer == nil || l.stride < block.Size {
		return
	}
	trial := chooser{stride: l.stride, binade: l.binade, seen: l.seen, cells: l.cells}
	for b := range j.Blocks(set) {
		for _, sign := range signs {
			trial.choose(b, sign, j.plan.Suite.Size)
			for _, i := range trial.chosen {
				l.expected = append(l.expected, b.Index(i)|sign)
			}
		}
	}
}

// mixChosen judges the answers of the block's chosen inputs beside unlike values.
func (j *Judge) mixChosen() error {
	l := &j.lanes
	if l.stride < block.Size {
		return l.mixer.Run(j.b, l.chosen, j.mode, j.got, j.otherAnswer)
	}
	for _, i := range l.chosen {
		b, index := &l.batches[j.mode], j.b.Index(i)
		if !slices.Contains(b.indexes, index) {
			if err := j.mixFrom(index, b); err != nil {
				return err
			}
		}
		for _, a := range b.answers[slices.Index(b.indexes, index)] {
			if a.bits != j.got[i] {
				j.otherAnswer(i, a.bits, a.in)
			}
		}
	}
	return nil
}

// mixFrom fills a batch with an input and as many of those expected after it as fit in a call.
func (j *Judge) mixFrom(index uint64, b *batch) error {
	l := &j.lanes
	b.indexes, b.args = append(b.indexes[:0], index), b.args[:0]
	if at := slices.Index(l.expected, index); at >= 0 {
		b.indexes = append(b.indexes, l.expected[at+1:min(at+l.mixer.inOneCall(), len(l.expected))]...)
	}
	b.answers = slices.Grow(b.answers[:0], len(b.indexes))[:len(b.indexes)]
	places := make([]int, len(b.indexes))
	for i, index := range b.indexes {
		places[i], b.args, b.answers[i] = i, append(b.args, j.rules.suite.Args(index)), b.answers[i][:0]
	}
	return l.mixer.Run(&block.Block{First: index, N: len(places), Args: b.args}, places, j.mode, nil, func(i int, bits uint32, in Vector) {
		b.answers[i] = append(b.answers[i], otherAnswer{bits, in})
	})
}

// forget drops the answers that are kept, so that a task's tally depends on no other.
func (a *ahead) forget() {
	a.expected = a.expected[:0]
	for m := range a.batches {
		a.batches[m].indexes = a.batches[m].indexes[:0]
	}
}
