package kernel

import "everyfloat.example/everyfloat/internal/block"

// The assembly sees only this package's constants.
const shuffleStride, lastPlace = block.ShuffleStride, block.Size - 1

// Column fills dst with the k'th argument of each of a block's inputs, which has 32 bits.
func Column(dst []uint32, b *block.Block, k int) {
	if b.Args == nil {
		Steps(dst, uint32(b.First), 1)
		return
	}
	for i := range b.Args[:len(dst)] {
		dst[i] = uint32(b.Args[i][k])
	}
}

// ShuffledRun fills dst with what [block.Shuffle] makes of the inputs from first.
func ShuffledRun(dst *[block.Size]uint32, first uint32) {
	if !shuffledVectors(dst, first) {
		shuffledPlain(dst, first)
	}
}

func shuffledPlain(dst *[block.Size]uint32, first uint32) {
	for i := range dst {
		dst[i] = first + (uint32(i)*shuffleStride+1)&lastPlace
	}
}

// IsShuffled reports whether shuffled is what [block.Shuffle] makes of ordered.
func IsShuffled(shuffled, ordered *[block.Size]uint32) bool {
	if same, done := isShuffledVectors(shuffled, ordered); done {
		return same
	}
	return isShuffledPlain(shuffled, ordered)
}

func isShuffledPlain(shuffled, ordered *[block.Size]uint32) bool {
	var unlike uint32
	for i := uint32(0); i < block.Size; i += 4 {
		at, four := i*shuffleStride+1, (*[4]uint32)(shuffled[i:i+4])
		unlike |= (four[0] ^ ordered[at&lastPlace]) | (four[1] ^ ordered[(at+shuffleStride)&lastPlace]) |
			(four[2] ^ ordered[(at+2*shuffleStride)&lastPlace]) | (four[3] ^ ordered[(at+3*shuffleStride)&lastPlace])
	}
	return unlike == 0
}
