package kernel

import (
	"math"
	"unsafe"
)

// LaneCount is enough lanes to hide the cost of a call, and few enough that a formula's columns stay in the cache. The
// assembly of Pows and Atan2s has columns in its frames, whose sizes must follow it.
const LaneCount = 512

// Lanes is a column of one quantity for many inputs. A formula that is a chain of calls of [Apply] runs in vector code, although
// it is written once, in Go.
type Lanes [LaneCount]float64

// Fill sets the first n lanes.
func (c *Lanes) Fill(value float64, n int) {
	for i := range c[:n] {
		c[i] = value
	}
}

// bits returns the first n lanes as words. Go would move each through a floating-point register.
func (c *Lanes) bits(n int) []uint64 { return (*[LaneCount]uint64)(unsafe.Pointer(c))[:n] }

// Op is an operation on a lane of each of the columns a, b and c, or on the first few of them.
type Op uint8

// The operations. An integer is a float64 like any other. Which NaN stands for a NaN is left open, except by those that
// only move bits.
const (
	OpAdd         Op = iota // a + b
	OpSub                   // a - b
	OpMul                   // a × b
	OpMulAdd                // a × b + c, rounded twice
	OpDiv                   // a / b
	OpSqrt                  // √a
	OpAbs                   // |a|
	OpTrunc                 // a without its fraction
	OpScale                 // a × 2^b, for an integer b from -1022 to 1023
	OpExponent              // floor(log2 |a|), or -1023 for zero
	OpNarrow                // a, not NaN, rounded to float32 but never to an infinity
	OpScaleNarrow           // OpScale and then OpNarrow
	OpFloat32Bits           // the lane's bits are those of the float32 a
	OpChoose                // b if a has its sign bit set, else c
	OpLookup                // lane b of a
	OpOddQuotient           // a / b modulo c, for an odd b and a power of two c. All are integers, of sizes under 2^31.
	OpFMAToOdd              // [SumToOdd] of a × b and c
	OpHypot                 // [Hypot] of a and b
	opCount
)

// Apply does op on the first n lanes. Vector code rounds n up, so it may overwrite a few more. No operand may be nil, even
// if op ignores it.
func Apply(op Op, dst, a, b, c *Lanes, n int) {
	if n = len(dst[:n]); n > 0 && !applyVector(op, dst, a, b, c, n) {
		applyPlain(op, dst, a, b, c, n)
	}
}

// choose returns yes if the top bit of condition is set, and else no. A branch on random bits would often be mispredicted.
func choose(condition, yes, no uint64) uint64 { return no ^ (yes^no)&uint64(int64(condition)>>63) }

func powerOfTwo(n int64) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

// finiteFloat32 rounds x, but never to an infinity: Go leaves a conversion that overflows to the implementation.
func finiteFloat32(x float64) float64 {
	if math.Abs(x) > math.MaxFloat32 {
		x = math.Copysign(math.MaxFloat32, x)
	}
	return float64(float32(x))
}

func applyPlain(op Op, result, first, second, third *Lanes, n int) {
	dst, a, b, c := result[:n], first[:n], second[:n], third[:n]
	switch op {
	case OpAdd:
		for i := range dst {
			dst[i] = a[i] + b[i]
		}
	case OpSub:
		for i := range dst {
			dst[i] = a[i] - b[i]
		}
	case OpMul:
		for i := range dst {
			dst[i] = a[i] * b[i]
		}
	case OpMulAdd:
		for i := range dst {
			dst[i] = float64(a[i]*b[i]) + c[i]
		}
	case OpDiv:
		for i := range dst {
			dst[i] = a[i] / b[i]
		}
	case OpSqrt:
		for i := range dst {
			dst[i] = math.Sqrt(a[i])
		}
	case OpAbs:
		for i := range dst {
			dst[i] = math.Abs(a[i])
		}
	case OpTrunc:
		for i := range dst {
			dst[i] = math.Trunc(a[i])
		}
	case OpScale:
		for i := range dst {
			dst[i] = a[i] * powerOfTwo(int64(b[i]))
		}
	case OpExponent:
		for i := range dst {
			dst[i] = float64(int64(math.Float64bits(a[i])>>52&0x7ff) - 1023)
		}
	case OpNarrow:
		for i := range dst {
			dst[i] = finiteFloat32(a[i])
		}
	case OpScaleNarrow:
		for i := range dst {
			dst[i] = finiteFloat32(a[i] * powerOfTwo(int64(b[i])))
		}
	case OpFloat32Bits:
		dst := result.bits(n)
		for i := range dst {
			dst[i] = uint64(math.Float32bits(float32(a[i])))
		}
	case OpChoose:
		dst, a, b, c := result.bits(n), first.bits(n), second.bits(n), third.bits(n)
		for i := range dst {
			dst[i] = choose(a[i], b[i], c[i])
		}
	case OpLookup:
		for i := range dst {
			dst[i] = first[int64(b[i])&(LaneCount-1)]
		}
	case OpOddQuotient:
		for i := range dst {
			dst[i] = float64(uint32(int64(a[i])) * oddInverse(uint32(int64(b[i]))) & uint32(int64(c[i])-1))
		}
	case OpFMAToOdd:
		for i := range dst {
			dst[i] = SumToOdd(float64(a[i]*b[i]), c[i])
		}
	case OpHypot:
		for i := range dst {
			dst[i] = Hypot(a[i], b[i])
		}
	}
}

// oddInverse returns 1/odd modulo 2^32.
func oddInverse(odd uint32) uint32 {
	inverse := odd // right in 3 bits, which each step of Newton's method doubles
	for range 4 {
		inverse *= 2 - odd*inverse
	}
	return inverse
}
