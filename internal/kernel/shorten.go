package kernel

import (
	"math"
	"unsafe"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// shortening is a small format, and the constants of the loop that rounds to it.
type shortening struct {
	sign, magnitude, infinity, lastInRange uint32
	dropped, leastExponent, fractionBits   uint32

	mostDropped, mostShift, bias uint32
	least, most, overflowed      float32 // residuals
}

// Shorten is [number.Format.FromFloat32] on each true value, in place.
func Shorten(f *number.Format, nearest []uint32, residual []float32) {
	s := shortening{
		f.SignBit(), f.SignBit() - 1, f.Infinity(), f.Overflow() - 1, f.Dropped(), f.LeastExponent(), uint32(f.Precision - 1),
		64, 26, 127, number.Unresolved, number.MostResidual, -number.LeastResidual,
	}
	residual = residual[:len(nearest)]
	for i := shortenVectors(&s, nearest, residual); i < len(nearest); i++ {
		nearest[i], residual[i] = f.FromFloat32(nearest[i], residual[i])
	}
}

// ShortenIn rounds exact float32s to a small format in place, and leaves the residuals of their nearest results.
func ShortenIn(f *number.Format, values []uint32, residual []float32, m ranges.Mode) {
	clear(residual)
	if Shorten(f, values, residual); m != ranges.Nearest {
		Direct(f, values, values, residual, m)
	}
}

// ShortenRun is [Shorten] for the float32s whose bits count up from first, with no NaN among them and no change of sign.
func ShortenRun(f *number.Format, first uint32, nearest []uint32, residual []float32) {
	const shortest = 64
	n := len(nearest)
	if n <= shortest {
		Steps(nearest, first, 1)
		clear(residual[:n])
		Shorten(f, nearest, residual)
		return
	}
	last := first + uint32(n-1)
	a, fromA := f.FromFloat32(first, 0)
	b, fromB := f.FromFloat32(last, 0)
	// Around one result the residual grows evenly, and so do its bits while it and the input each stay in a binade.
	if low, high := math.Float32bits(fromA), math.Float32bits(fromB); a == b && ((low^high)|(first^last))&binadeBits == 0 {
		Steps(nearest, a, 0)
		Steps(unsafe.Slice((*uint32)(unsafe.Pointer(&residual[0])), n), low, uint32(int32(high-low)/int32(n-1)))
		return
	}
	ShortenRun(f, first, nearest[:n/2], residual[:n/2])
	ShortenRun(f, first+uint32(n/2), nearest[n/2:], residual[n/2:])
}
