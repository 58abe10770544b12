package block

import (
	"iter"
	"slices"
	"sort"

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
