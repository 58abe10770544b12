// Package merging holds the rules by which the parts of a run merge: which shards make a whole, and what bounds the size
// of a tally. No bound depends on the order of arrival, so merging in any order gives the same tally.
package merging

import (
	"math/bits"

	"everyfloat.example/everyfloat/internal/number"
)

const (
	// MaxExamples is how many examples a kind of mismatch keeps: those with the lowest inputs.
	MaxExamples = 3
	// MaxBlocks is how many intervals of differing blocks a mode keeps: the lowest.
	MaxBlocks = 4096
	// MaxWorst is how many of the worst cases a mode may be asked to keep.
	MaxWorst = 10_000

	cellBits = 9
)

// CellSize returns the width of the cells in which the places of mismatches are kept, for a suite with size indexes.
// For a function of one float32, a cell is a binade.
func CellSize(size uint64) uint64 { return 1 << max(bits.Len64(size-1)-cellBits, 12) }

// Regions is how many classes [WithArgument] has for three arguments.
const Regions = 3 * 3 * 3

// WithArgument extends the class of a call, which starts at 0, by whether its next argument is positive,
// negative or NaN. An integer comes as an int64. The mismatches of one class share a region.
func WithArgument(class int, bits uint64, f *number.Format) int {
	if !f.IsFloat() {
		return 3*class + int(bits>>63)
	}
	if f.IsNaN(uint32(bits)) {
		return 3*class + 2
	}
	return 3*class + int(bits>>(f.Bits-1)&1)
}
