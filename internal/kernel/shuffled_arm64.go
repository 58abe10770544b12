//go:build arm64 && !purego

package kernel

import "everyfloat.example/everyfloat/internal/block"

func shuffledVectors(dst *[block.Size]uint32, first uint32) bool {
	shuffledNEON(dst, first)
	return true
}

//go:noescape
func shuffledNEON(dst *[block.Size]uint32, first uint32)

func isShuffledVectors(shuffled, ordered *[block.Size]uint32) (same, done bool) {
	return isShuffledNEON(shuffled, ordered), true
}

//go:noescape
func isShuffledNEON(shuffled, ordered *[block.Size]uint32) bool
