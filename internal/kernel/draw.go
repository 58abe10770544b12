package kernel

import (
	"math"

	"everyfloat.example/everyfloat/internal/number"
)

// A column of random sources has the state of a linear congruential generator in the bits of each lane. Users' recordings
// depend on all that is drawn from them, so none of it may ever change.

const (
	// GoldenStep is 2^64 divided by the golden ratio.
	GoldenStep = 0x9e3779b97f4a7c15

	scrambleFirst, scrambleSecond = 0xbf58476d1ce4e5b9, 0x94d049bb133111eb
	knuthMultiplier               = 6364136223846793005
)

// Scramble is the output function of SplitMix64.
func Scramble(x uint64) uint64 {
	x = (x ^ x>>30) * scrambleFirst
	x = (x ^ x>>27) * scrambleSecond
	return x ^ x>>31
}

// Seed starts n random sources, and perhaps a few more, from the outputs of SplitMix64 at first and after it.
func Seed(sources *Lanes, first uint64, n int) {
	if n = len(sources[:n]); n > 0 && !seedVector(sources, first, n) {
		seedPlain(sources.bits(n), first)
	}
}

func seedPlain(sources []uint64, first uint64) {
	for i := range sources {
		sources[i], first = Scramble(first), first+GoldenStep
	}
}

// Distribution is a way to draw from a random source, given a lane of each of the columns a and b, or of fewer.
type Distribution uint8

// The distributions.
const (
	DrawBits      Distribution = iota // the lane's bits are any 32
	DrawBetween                       // an integer from a to b, which are integers under 2^31 apart
	DrawOneIn                         // the sign bit is set once in a times, just where DrawBetween would give the least of a values
	DrawOdd                           // an odd integer of exactly a bits, from 1 to 32
	DrawMagnitude                     // a positive float32 with an exponent from a to b, as [OpNarrow] rounds it
	DrawFlip                          // a or -a
	DrawNudge                         // the float32 a, moved by up to two steps, no further than zero and infinity
	distributionCount
)

// Draw is [Apply] for a distribution, and dst is none of the other columns. A source moves on only if its lane of active has the sign bit set.
func Draw(d Distribution, dst, a, b, active, sources *Lanes, n int) {
	if n = len(dst[:n]); n > 0 && !drawVector(d, dst, a, b, active, sources, n) {
		drawPlain(d, dst, a, b, active, sources, n)
	}
}

// step returns the next state of a source. Only its high half is random enough to use.
func step(state uint64) uint64 { return state*knuthMultiplier + 1 }

func between(state uint64, lo, hi float64) int64 {
	return int64(lo) + int64(state>>32*uint64(int64(hi-lo)+1)>>32)
}

// fraction returns the 23 bits of a significand. One in four is runs of ones and zeros, which make long carries.
func fraction(state uint64) uint64 {
	bits := uint32(state >> 32)
	runs := (1<<(bits>>2&31) - 1) ^ (1<<(bits>>7&31) - 1) ^ -(bits >> 12 & 1)
	if runs &= 1<<23 - 1; bits&3 != 0 {
		runs = bits >> 9
	}
	return uint64(runs)
}

// nudges leaves half of all values alone.
var nudges = [8]int32{0, 0, 0, 0, 1, -1, 2, -2}

func nudge(state uint64, x float64) float64 {
	bits := math.Float32bits(float32(x))
	size := min(max(int32(bits&^number.SignBit)+nudges[state>>61], 0), number.Infinity)
	return float64(math.Float32frombits(bits&number.SignBit | uint32(size)))
}

// advance steps the active sources, and leaves the next state of every source in next.
func advance(next, sources, active []uint64) {
	sources, active = sources[:len(next)], active[:len(next)]
	for i, state := range sources {
		next[i] = step(state)
		sources[i] = choose(active[i], step(state), state)
	}
}

func drawPlain(d Distribution, result, first, second, active, sources *Lanes, n int) {
	dst, bits, a, b := result[:n], result.bits(n), first[:n], second[:n]
	advance(bits, sources.bits(n), active.bits(n))
	switch d {
	case DrawBits:
		for i := range bits {
			bits[i] >>= 32
		}
	case DrawBetween:
		for i, state := range bits {
			dst[i] = float64(between(state, a[i], b[i]))
		}
	case DrawOneIn:
		for i, state := range bits {
			bits[i] = state>>32*uint64(int64(a[i])) - 1<<32
		}
	case DrawOdd:
		for i, state := range bits {
			dst[i] = float64(int64((state|1<<63)>>(-int64(a[i])&63) | 1))
		}
	case DrawMagnitude:
		states, active := sources.bits(n), active.bits(n)
		for i, state := range bits {
			states[i] = choose(active[i], step(state), states[i])
			bits[i] = uint64(between(step(state), a[i], b[i])+1023)<<52 | fraction(state)<<29
		}
		for i := range dst {
			dst[i] = finiteFloat32(dst[i])
		}
	case DrawFlip:
		for i, x := range first.bits(n) {
			bits[i] = x ^ bits[i]&(1<<63)
		}
	case DrawNudge:
		for i, state := range bits {
			dst[i] = nudge(state, a[i])
		}
	}
}
