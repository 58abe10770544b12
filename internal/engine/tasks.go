package engine

import (
	"iter"
	"slices"
	"sort"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// A Task is what one job does at a time: up to 2^20 inputs, and as many negatives when symmetry is checked.
// Tasks depend on the plan alone, never on the number of jobs.
type Task struct {
	Inputs ranges.Set
	Modes  []ranges.Mode
	// Probe asks only that the source numbered Side be filled, to find a fault.
	Probe bool
	Side  int
}

func (t Task) size() uint64 { return t.Inputs.Count() * uint64(len(t.Modes)) }

// tasks yields a shard's tasks in order. Dealing them out in turn spreads cheap and costly ranges evenly.
func (s *setup) tasks(suite *suites.Suite, shard results.Shard) iter.Seq[Task] {
	inputs := plannedInputs(suite, s.Plan)
	return func(yield func(Task) bool) {
		number := 0
		for set := range s.taskInputs(suite, inputs) {
			mine := shard.Count == 0 || number%shard.Count == shard.Index-1
			if number++; mine && !yield(Task{Inputs: set, Modes: s.Plan.Modes}) {
				return
			}
		}
	}
}

func (s *setup) taskInputs(suite *suites.Suite, inputs ranges.Set) iter.Seq[ranges.Set] {
	return func(yield func(ranges.Set) bool) {
		switch edges := rangeEdges(suite); {
		case s.digests() != nil:
			for _, b := range s.digests() {
				if set := inputs.Intersect(ranges.Set{b}); len(set) > 0 && !yield(set) {
					return
				}
			}
		case s.Plan.Symmetry:
			positives, negatives := bySign(inputs)
			for set := range gather(positives.Union(negatives), magnitudes(edges)) {
				if !yield(positives.Intersect(set).Union(negated(negatives.Intersect(set)))) {
					return
				}
			}
		default:
			gather(inputs, edges)(yield)
		}
	}
}

// gather cuts a set at edges and on the grid of chunks, and joins neighbouring pieces that hold only a few inputs.
func gather(set ranges.Set, edges []uint64) iter.Seq[ranges.Set] {
	return func(yield func(ranges.Set) bool) {
		for stretch := range split(set, edges, 1<<63) {
			var held ranges.Set
			var count uint64
			for piece := range split(stretch, nil, chunk.MaxInputs) {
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

// split yields the pieces of a set between sorted edges and multiples of grid.
func split(set ranges.Set, edges []uint64, grid uint64) iter.Seq[ranges.Set] {
	return func(yield func(ranges.Set) bool) {
		for at, rest := uint64(0), set; len(rest) > 0; {
			at = max(at, rest[0].Lo)
			end := (at/grid + 1) * grid
			if next, _ := slices.BinarySearch(edges, at+1); next < len(edges) {
				end = min(end, edges[next])
			}
			if !yield(rest.Intersect(ranges.Set{{Lo: at, Hi: end}})) {
				return
			}
			at, rest = end, rest[sort.Search(len(rest), func(i int) bool { return rest[i].Hi > end }):]
		}
	}
}

func edgesOf(sets ...ranges.Set) (edges []uint64) {
	for _, v := range slices.Concat(sets...) {
		edges = append(edges, v.Lo, v.Hi)
	}
	slices.Sort(edges)
	return slices.Compact(edges)
}

func rangeSets(suite *suites.Suite) (sets []ranges.Set) {
	for _, r := range suite.Ranges() {
		sets = append(sets, r.Set)
	}
	return sets
}

func rangeEdges(suite *suites.Suite) []uint64 { return edgesOf(rangeSets(suite)...) }

// magnitudes lays the edges among negative inputs over those among positive ones.
func magnitudes(edges []uint64) (folded []uint64) {
	for _, edge := range edges {
		folded = append(folded, edge%number.SignBit)
	}
	slices.Sort(folded)
	return folded
}

// bySign returns the positive float32 patterns of a set, and the magnitudes of the negative ones.
func bySign(set ranges.Set) (positives, negatives ranges.Set) {
	negatives = set.Intersect(ranges.Span(number.SignBit, 2*number.SignBit))
	for i := range negatives {
		negatives[i].Lo -= number.SignBit
		negatives[i].Hi -= number.SignBit
	}
	return set.Intersect(ranges.Span(0, number.SignBit)), negatives
}

func negated(magnitudes ranges.Set) (set ranges.Set) {
	for _, v := range magnitudes {
		set = append(set, ranges.Interval{Lo: v.Lo + number.SignBit, Hi: v.Hi + number.SignBit})
	}
	return set
}
