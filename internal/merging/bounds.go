// Package merging holds the rules by which the parts of a run merge: which shards make a whole, and what bounds the size
// of a tally. No bound depends on the order of arrival, so merging in any order gives the same tally.
package merging

import "math/bits"

const (
	// MaxExamples is how many examples a kind of mismatch keeps: those with the lowest inputs.
	MaxExamples = 3
	// MaxBlocks is how many intervals of differing blocks a mode keeps: the lowest.
	MaxBlocks = 4096

	cellBits = 9
)

// CellSize returns the width of the cells in which the places of mismatches are kept, for a suite with size indexes.
// For a function of one float32, a cell is a binade.
func CellSize(size uint64) uint64 { return 1 << max(bits.Len64(size-1)-cellBits, 12) }
