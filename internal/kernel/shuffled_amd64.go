//go:build amd64 && !purego

package kernel

import "everyfloat.example/everyfloat/internal/block"

func shuffledVectors(dst *[block.Size]uint32, first uint32) bool {
	if useAVX2 {
		shuffledAVX2(dst, first)
	}
	return useAVX2
}

//go:noescape
func shuffledAVX2(dst *[block.Size]uint32, first uint32)

func isShuffledVectors(shuffled, ordered *[block.Size]uint32) (same, done bool) {
	return useAVX2 && isShuffledAVX2(shuffled, ordered), useAVX2
}

//go:noescape
func isShuffledAVX2(shuffled, ordered *[block.Size]uint32) bool
