package suites

import (
	"math"

	"everyfloat.example/everyfloat/internal/number"
)

// random is the random source for one input of a stream. Families use only integer arithmetic and single correctly
// rounded operations, with every product converted so that none is fused, and never compute a NaN: so they draw the same
// on every architecture.
type random struct{ state uint64 }

// goldenStep is 2^64 divided by the golden ratio.
const goldenStep = 0x9e3779b97f4a7c15

// scramble is the output function of SplitMix64.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// word steps a linear congruential generator, with Knuth's multiplier, and returns its high half.
func (rng *random) word() uint32 {
	rng.state = rng.state*6364136223846793005 + 1
	return uint32(rng.state >> 32)
}

// between includes both ends.
func (rng *random) between(lo, hi int) int { return lo + int(uint64(rng.word())*uint64(hi-lo+1)>>32) }

func (rng *random) oneIn(n int) bool { return rng.between(1, n) == 1 }

func (rng *random) anyBits() float32 { return math.Float32frombits(rng.word()) }

func (rng *random) oftenSpecial() float32 {
	if rng.oneIn(2) {
		return rng.anyBits()
	}
	return float32At(special(uint64(rng.between(0, 2*len(specials)-1))))
}

// sign returns ±1.
func (rng *random) sign() float64 { return math.Float64frombits(uint64(rng.word()>>31)<<63 | 1023<<52) }

// significand returns a float32 value in [1, 2). One in four is runs of ones and zeros, which make long carries.
func (rng *random) significand() float64 {
	bits := rng.word()
	runs := (uint32(1)<<(bits>>2&31) - 1) ^ (uint32(1)<<(bits>>7&31) - 1) ^ -(bits >> 12 & 1)
	fraction := bits >> 9
	if bits&3 == 0 {
		fraction = runs & (1<<23 - 1)
	}
	return math.Float64frombits(1023<<52 | uint64(fraction)<<29)
}

// magnitude returns a positive number whose exponent is from lo to hi.
func (rng *random) magnitude(lo, hi int) float32 {
	return scaled(rng.significand(), rng.between(lo, hi))
}

// number is magnitude with either sign.
func (rng *random) number(lo, hi int) float32 { return rng.flip(rng.magnitude(lo, hi)) }

func (rng *random) flip(x float32) float32 {
	return math.Float32frombits(math.Float32bits(x) ^ rng.word()&number.SignBit)
}

// odd returns an odd integer of exactly width bits.
func (rng *random) odd(width int) uint32 { return (rng.word()|number.SignBit)>>(32-width) | 1 }

// nudges leaves half of all values alone.
var nudges = [8]int32{0, 0, 0, 0, 1, -1, 2, -2}

// nudge moves x by up to two steps, no further than zero and infinity.
func (rng *random) nudge(x float32) float32 {
	bits := math.Float32bits(x)
	size := min(max(int32(bits&^number.SignBit)+nudges[rng.word()>>29], 0), infinity)
	return math.Float32frombits(bits&number.SignBit | uint32(size))
}

// nearMultiple returns an odd a of 24 bits, and a b under 2^width such that ab is within 4 of a multiple of 2^width.
func (rng *random) nearMultiple(width int) (a, b uint32) {
	a = rng.odd(24)
	inverse := a // right in 3 bits, which each step of Newton's method doubles
	for range 4 {
		inverse *= 2 - a*inverse
	}
	return a, inverse * uint32(rng.between(-4, 4)) & (1<<width - 1)
}

// shortFactors returns two odd integers whose product has from 23 to 26 bits: it is often exact, or a tie.
func (rng *random) shortFactors() (a, b float64) {
	width := rng.between(2, 23)
	return float64(rng.odd(width)), float64(rng.odd(rng.between(24, 26) - width))
}

// exactFactors returns two odd integers whose product is a float32.
func (rng *random) exactFactors() (a, b float64) {
	width := rng.between(1, 23)
	return float64(rng.odd(width)), float64(rng.odd(rng.between(1, 24-width)))
}

// edge returns a value at which results start to overflow, or with under set, at which they change near zero.
func (rng *random) edge(under bool) float64 {
	switch {
	case !under:
		return 0x1p128 - float64(float64(rng.between(0, 2))*0x1p103)
	case rng.oneIn(3):
		return 0x1p-126 - float64(float64(rng.between(0, 2))*0x1p-150)
	}
	return float64(float64(rng.odd(rng.between(1, 24))+uint32(rng.between(0, 1))) * 0x1p-150)
}

func powerOfTwo(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

// scaled returns x × 2^n, rounded.
func scaled(x float64, n int) float32 { return narrow(x * powerOfTwo(n)) }

// narrow rounds x, but never to an infinity: Go leaves a conversion that overflows to the implementation.
func narrow(x float64) float32 {
	if math.Abs(x) > math.MaxFloat32 {
		x = math.Copysign(math.MaxFloat32, x)
	}
	return float32(x)
}

// exponentOf is floor(log2 |x|), or -1023 for zero.
func exponentOf[T float32 | float64](x T) int {
	return int(math.Float64bits(float64(x))>>52&0x7ff) - 1023
}

// halfULP is the distance from x to the next midpoint away from zero.
func halfULP(x float32) float64 { return number.Float32.Spacing(exponentOf(x)) / 2 }
