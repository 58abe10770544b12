package block

import (
	"iter"
	"slices"
	"sort"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// Split yields the pieces of a set between sorted edges and multiples of grid.
func Split(set ranges.Set, edges []uint64, grid uint64) iter.Seq[ranges.Set] {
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

// Edges returns, in order, where any of the classes or the further sets begins or ends.
func Edges(classes []ranges.Range, sets ...ranges.Set) (edges []uint64) {
	intervals := slices.Concat(sets...)
	for _, class := range classes {
		intervals = append(intervals, class.Set...)
	}
	for _, v := range intervals {
		edges = append(edges, v.Lo, v.Hi)
	}
	slices.Sort(edges)
	return slices.Compact(edges)
}

// Magnitudes lays the edges among negative float32 inputs over those among positive ones.
func Magnitudes(edges []uint64) (folded []uint64) {
	for _, edge := range edges {
		folded = append(folded, edge%number.SignBit)
	}
	slices.Sort(folded)
	return folded
}

// BySign returns the positive float32 patterns of a set, and the magnitudes of the negative ones.
func BySign(set ranges.Set) (positives, negatives ranges.Set) {
	negatives = set.Intersect(ranges.Span(number.SignBit, 2*number.SignBit))
	for i := range negatives {
		negatives[i].Lo -= number.SignBit
		negatives[i].Hi -= number.SignBit
	}
	return set.Intersect(ranges.Span(0, number.SignBit)), negatives
}

// Negated returns a set of float32 patterns with each sign flipped.
func Negated(set ranges.Set) ranges.Set {
	positives, flipped := BySign(set)
	for _, v := range positives {
		flipped = append(flipped, ranges.Interval{Lo: v.Lo + number.SignBit, Hi: v.Hi + number.SignBit})
	}
	return ranges.NewSet(flipped...)
}

// Negate makes b the block of the negatives of another's positive float32 inputs, without their arguments.
func (b *Block) Negate(positive *Block) {
	*b = Block{First: positive.First + number.SignBit, N: positive.N}
	for _, index := range positive.Indexes {
		b.Indexes = append(b.Indexes, index+number.SignBit)
	}
}
