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
	if n == Size {
		unshuffleWhole((*[Size]uint32)(dst), (*[Size]uint32)(src))
		return
	}
	for i, at, step := 0, 1%n, ShuffleStride%n; i < n; i++ {
		dst[at] = src[i]
		if at += step; at >= n {
			at -= n
		}
	}
}

func unshuffleWhole(dst, src *[Size]uint32) {
	const inverse = 3107 // of the stride, modulo Size
	for i := uint(0); i < Size; i += 8 {
		at := (i - 1) * inverse
		d := (*[8]uint32)(dst[i : i+8])
		d[0] = src[at%Size]
		d[1] = src[(at+inverse)%Size]
		d[2] = src[(at+2*inverse)%Size]
		d[3] = src[(at+3*inverse)%Size]
		d[4] = src[(at+4*inverse)%Size]
		d[5] = src[(at+5*inverse)%Size]
		d[6] = src[(at+6*inverse)%Size]
		d[7] = src[(at+7*inverse)%Size]
	}
}
