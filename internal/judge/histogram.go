package judge

import (
	"math/bits"

	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/results"
)

// distances counts misrounded results with a finite error, by the length in bits of their steps from the reference's.
// Those that are one step off are left out: they are most, and follow from the totals.
type distances [34]uint64

func lengthOf(steps int64) uint8 { return uint8(bits.Len64(uint64(max(steps, -steps)))) }

// addSorted counts marked outputs, each of which has the sign of its result.
func (d *distances) addSorted(marked *kernel.Mask, got, want []uint32) {
	for i := range marked.Each {
		d[lengthOf(int64(int32(got[i]-want[i])))]++
	}
}

func (d distances) histogram(c results.Counts) (bins []results.Bin) {
	d[1] = c.Misrounded - c.NonFinite - d[0]
	for _, count := range d[2:] {
		d[1] -= count
	}
	d[0] += c.Inputs - c.Unjudged - c.Excused - c.Misrounded
	for length, count := range d {
		if count > 0 {
			bins = append(bins, results.Bin{Least: 1 << length / 2, Most: 1<<length - 1, Count: count})
		}
	}
	return bins
}
