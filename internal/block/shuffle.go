package block

// ShuffleStride is a prime above [Size], so it shares no factor with the length of a block.
const ShuffleStride = 5003

// Shuffle arranges a block's values for its second run, so that each input meets another lane, and neighbours that are
// far from it. Place i of n gets input (i×ShuffleStride + 1) mod n.
func Shuffle(dst, src []uint32) {
	n := len(dst)
	for i, at, step := 0, 1%n, ShuffleStride%n; i < n; i++ {
		dst[i] = src[at]
		if at += step; at >= n {
			at -= n
		}
	}
}

// Unshuffle undoes [Shuffle].
func Unshuffle(dst, src []uint32) {
	n := len(src)
	for i, at, step := 0, 1%n, ShuffleStride%n; i < n; i++ {
		dst[at] = src[i]
		if at += step; at >= n {
			at -= n
		}
	}
}
