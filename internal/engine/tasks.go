package engine

import (
	"iter"
	"math/bits"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
)

// A Task is what one worker does at a time: up to 2^20 inputs, and as many negatives when symmetry is checked.
// Tasks depend on the plan alone, never on the number of workers.
type Task struct {
	Inputs ranges.Set
	Modes  []ranges.Mode
	// State is for a job whose arguments follow from its earlier results: where the task before left off.
	State uint64
}

// Size counts one for each input and mode.
func (t Task) Size() uint64 { return t.Inputs.Count() * uint64(len(t.Modes)) }

// Tasks yields the shard's tasks in order. Dealing them out in turn spreads cheap and costly ranges evenly.
func (p *Pool) Tasks(yield func(Task) bool) {
	number, shard := 0, p.plan.Shard
	for set := range p.taskInputs {
		mine := shard.Count == 0 || number%shard.Count == shard.Index-1
		if IsSearch(p.plan.Suite) { // each round needs all before it, so the first shard has them all
			mine = shard.Index <= 1
		}
		if number++; mine && !yield(Task{Inputs: set, Modes: p.Plan.Modes}) {
			return
		}
	}
}

func (p *Pool) taskInputs(yield func(ranges.Set) bool) {
	switch edges := session.TaskEdges(p.plan.Suite); {
	case p.Digests() != nil:
		for _, b := range p.Digests() {
			if set := p.Inputs.Intersect(ranges.Set{b}); len(set) > 0 && !yield(set) {
				return
			}
		}
	case p.Plan.Symmetry:
		sign := block.SignOf(p.Plan.Suite.Size)
		positives, negatives := sign.Split(p.Inputs)
		for set := range gather(positives.Union(negatives), sign.Magnitudes(edges)) {
			// A task has every magnitude within its bounds.
			bounds := ranges.Set{set.Bounds()}
			if !yield(positives.Intersect(bounds).Union(sign.Negated(negatives.Intersect(bounds)))) {
				return
			}
		}
	case IsSearch(p.plan.Suite):
		// Only the tasks of one round can run at once, so a short search has smaller ones.
		size := min(max(uint64(1)<<bits.Len64(p.Plan.Suite.Size)>>11, 16*block.Size), chunk.MaxInputs)
		block.Split(p.Inputs, slices.Sorted(slices.Values(append(edges, sealed.Of(p.plan.Suite).Rounds...))), size)(yield)
	default:
		gather(p.Inputs, edges)(yield)
	}
}

// gather cuts a set at edges and on the grid of chunks, and joins neighbouring pieces that hold only a few inputs.
func gather(set ranges.Set, edges []uint64) iter.Seq[ranges.Set] {
	return func(yield func(ranges.Set) bool) {
		for stretch := range block.Split(set, edges, 1<<63) {
			var held ranges.Set
			var count uint64
			for piece := range block.Split(stretch, nil, chunk.MaxInputs) {
				if count > 0 && count+piece.Count() > block.Size {
					if !yield(ranges.NewSet(held...)) {
						return
					}
					held, count = nil, 0
				}
				held, count = append(held, piece...), count+piece.Count()
			}
			if !yield(ranges.NewSet(held...)) {
				return
			}
		}
	}
}
