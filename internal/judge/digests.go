package judge

import (
	"fmt"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// Digests returns the tally of inputs that are known only by each side's digest in a mode. If those differ, that is one
// mismatch, in the class of the first input.
func Digests(classes []ranges.Range, inputs ranges.Set, mode ranges.Mode, got, want uint64) results.Mode {
	bounds, tally := inputs.Bounds(), results.Mode{Mode: mode}
	for _, class := range classes {
		counts := results.Counts{Inputs: class.Set.Intersect(inputs).Count()}
		if got != want && class.Set.Contains(bounds.Lo) {
			counts.Mismatches, counts.Differences = 1, 1
		}
		if counts.Inputs > 0 {
			tally.Ranges = append(tally.Ranges, results.Range{Name: class.Name, Counts: counts})
			tally.Counts.Add(counts)
		}
	}
	if got != want {
		first := results.Index(bounds.Lo)
		tally.Blocks = ranges.Set{bounds}
		tally.Kinds = []results.Finding{{
			Kind: results.OtherDigest, Count: 1,
			Cells: []results.Cell{{First: first, Last: results.Index(bounds.Hi - 1), Count: 1}},
			Examples: []results.Example{{
				Index: first, Input: bounds.String(), Rerun: bounds, Got: fmt.Sprintf("%016x", got), Want: fmt.Sprintf("%016x", want),
			}},
		}}
	}
	return tally
}
