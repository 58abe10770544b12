package oracle

import (
	"math"

	"everyfloat.example/everyfloat/ranges"
)

// Target says what a conversion to an integer gives for NaN and for a value out of range, which C and Go leave open.
type Target uint8

// The targets.
const (
	// X86 is CVTTSS2SI, which gives the most negative integer. For a uint32, compilers for x86-64 convert to int64 in
	// that way and keep the low half.
	X86 Target = iota
	// Arm is FCVTZS and FCVTZU, which give the nearest end of the range, and 0 for NaN.
	Arm
	// Wasm is WebAssembly's trunc_sat instructions, which agree with Arm.
	Wasm
)

// ToInt32 returns x without its fraction, as a cast does in every rounding mode.
func ToInt32(x float32, target Target) int32 {
	switch {
	case x >= -0x1p31 && x < 0x1p31:
		return int32(x)
	case target == X86 || x < 0:
		return math.MinInt32
	case x > 0:
		return math.MaxInt32
	}
	return 0
}

// ToUint32 returns x without its fraction, as a cast does in every rounding mode.
func ToUint32(x float32, target Target) uint32 {
	switch {
	case x > -1 && x < 0x1p32, target == X86 && x > -0x1p63 && x < 0x1p63:
		return uint32(int64(x))
	case target != X86 && x > 0:
		return math.MaxUint32
	}
	return 0
}

// ToInt64 returns x without its fraction, as a cast does in every rounding mode.
func ToInt64(x float32, target Target) int64 {
	switch {
	case x >= -0x1p63 && x < 0x1p63:
		return int64(x)
	case target == X86 || x < 0:
		return math.MinInt64
	case x > 0:
		return math.MaxInt64
	}
	return 0
}

// ToUint64 returns x without its fraction, as a cast does in every rounding mode. Out of range, X86 is [ToInt64].
func ToUint64(x float32, target Target) uint64 {
	switch {
	case x >= 0 && x < 0x1p64:
		return uint64(x)
	case target == X86:
		return uint64(ToInt64(x, X86))
	case x > 0:
		return math.MaxUint64
	}
	return 0
}

// FromInt32 returns n rounded in the given mode.
func FromInt32(n int32, mode ranges.Mode) float32 { return exactResult(float64(n)).round(mode) }

// FromUint32 returns n rounded in the given mode.
func FromUint32(n uint32, mode ranges.Mode) float32 { return exactResult(float64(n)).round(mode) }

// FromFloat64 returns x rounded in the given mode.
func FromFloat64(x float64, mode ranges.Mode) float32 { return exactResult(x).round(mode) }
