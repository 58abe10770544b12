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
