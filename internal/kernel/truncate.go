package kernel

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
)

// rebias is how much more a float64 adds to its exponent than a float32 does.
const rebias = 1023 - 127

// Truncate converts x by dropping the bits that a float32 has no room for. No floating-point state affects it.
func Truncate(x float64) float32 {
	bits := math.Float64bits(x)
	if staysNormal(bits) {
		return math.Float32frombits(dropLowBits(bits))
	}
	return math.Float32frombits(truncateRest(bits))
}

// TruncateAll is [Truncate] for the first argument of each input.
func TruncateAll(dst []uint32, args []block.Args) {
	args = args[:len(dst)]
	for i := 0; i < len(dst); i++ {
		// With no call in it, this loop keeps everything in registers.
		for ; i < len(dst) && staysNormal(args[i][0]); i++ {
			dst[i] = dropLowBits(args[i][0])
		}
		if i < len(dst) {
			dst[i] = truncateRest(args[i][0])
		}
	}
}

func staysNormal(bits uint64) bool { return bits<<1>>53-(rebias+1) < 254 }

// dropLowBits keeps the top two bits, skips three of the exponent, and keeps the next thirty.
func dropLowBits(bits uint64) uint32 { return uint32(bits>>62)<<30 | uint32(bits>>29)%(1<<30) }

func truncateRest(bits uint64) uint32 {
	sign, exponent, fraction := uint32(bits>>63)<<31, bits<<1>>53, bits%(1<<52)
	switch {
	case exponent <= rebias:
		return sign | uint32((1<<52|fraction)>>(30+rebias-exponent))
	case exponent < 0x7ff:
		return sign | (number.Infinity - 1)
	case fraction == 0:
		return sign | number.Infinity
	}
	return sign | number.QuietNaN | uint32(fraction>>29)
}
