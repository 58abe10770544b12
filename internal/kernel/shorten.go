package kernel

import "everyfloat.example/everyfloat/internal/number"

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
