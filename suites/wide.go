package suites

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
)

// The functions that give a 64-bit integer. In Go each is a func(float32) int64, or uint64.
var (
	Lrint   = roundedToWide("lrintf", Long, oracle.Rint, nil)
	Llrint  = roundedToWide("llrintf", Int64, oracle.Rint, nil)
	Lround  = roundedToWide("lroundf", Long, tiesAway, lround)
	Llround = roundedToWide("llroundf", Int64, tiesAway, lround)

	ToInt64X86   = toInt64("f32_to_i64_x86", "8000000000000000 out of range", oracle.X86)
	ToInt64Arm   = toInt64("f32_to_i64_arm", "saturating", oracle.Arm)
	ToInt64Wasm  = toInt64("f32_to_i64_wasm", "saturating", oracle.Wasm)
	ToUint64X86  = toUint64("f32_to_u64_x86", "wrapping through int64", oracle.X86)
	ToUint64Arm  = toUint64("f32_to_u64_arm", "saturating", oracle.Arm)
	ToUint64Wasm = toUint64("f32_to_u64_wasm", "saturating", oracle.Wasm)
)

func tiesAway(ranges.Mode) *oracle.Unary   { return oracle.Round }
func towardZero(ranges.Mode) *oracle.Unary { return oracle.Trunc }
func lround(x float32) int64               { return int64(math.Round(float64(x))) }

func fitsInt64(x float32) bool { return x >= -0x1p63 && x < 0x1p63 }

var (
	beyondInt32 = positive(at(0x1p31), infinity+1).Union(negative(at(0x1p31)+1, infinity+1))
	beyondInt64 = positive(at(0x1p63), infinity+1).Union(negative(at(0x1p63)+1, infinity+1))
)

// A wide function rounds a float32 to a whole one, and converts that to 64 bits.
type wide struct {
	result  Type
	rounded func(ranges.Mode) *oracle.Unary
	convert func(float32) uint64
	outside ranges.Set
	signals block.SignalRule
	allows  func(x float32, high bool, got uint32) bool
}

// roundedToWide allows any result out of range, as C does. The oracle gives that of x86.
func roundedToWide(name string, result Type, rounded func(ranges.Mode) *oracle.Unary, goFunc any) *Suite {
	w := wide{
		result: result, rounded: rounded, outside: beyondInt64,
		convert: func(x float32) uint64 { return uint64(oracle.ToInt64(x, oracle.X86)) },
		allows:  func(x float32, _ bool, _ uint32) bool { return !fitsInt64(x) },
	}
	about, followsMode := "nearest integer, ties away from zero", rounded(ranges.Up) != rounded(ranges.Down)
	if followsMode {
		about = "round in the current mode"
	}
	w.signals = func(args block.Args, _ uint32) (required, optional block.Flags, ok bool) {
		switch x := float32At(args[0]); {
		case !fitsInt64(x):
			return block.Invalid, block.EDOM | block.ERANGE, true
		case float32(int64(x)) == x:
			return 0, 0, true
		case followsMode:
			return block.Inexact, 0, true
		}
		return 0, block.Inexact, true
	}
	return w.suite(name, about+", as a "+map[Type]string{Long: "long", Int64: "long long"}[result], goFunc)
}

func toInt64(name, how string, target oracle.Target) *Suite {
	w := wide{result: Int64, rounded: towardZero, outside: beyondInt64, convert: func(x float32) uint64 { return uint64(oracle.ToInt64(x, target)) }}
	return w.suite(name, "cast to int64, "+how, func(x float32) int64 { return int64(x) })
}

func toUint64(name, how string, target oracle.Target) *Suite {
	w := wide{
		result: Uint64, rounded: towardZero, outside: positive(at(0x1p64), infinity+1).Union(negative(one, infinity+1)),
		convert: func(x float32) uint64 { return oracle.ToUint64(x, target) },
	}
	if target == oracle.X86 { // gcc's code flips the top bit there, and clang's and Go's set it
		w.allows = func(x float32, high bool, got uint32) bool { return high && x >= 0x1p64 && got == 0 }
	}
	return w.suite(name, "cast to uint64, "+how, func(x float32) uint64 { return uint64(x) })
}

func (w wide) suite(name, about string, goFunc any) *Suite {
	return inParts(about, nil, []Type{w.result}, goFunc, w.half(name, "low", 0), w.half(name, "high", 32))
}

func (w wide) half(function, name string, shift uint) *Suite {
	result := Int32
	if w.result == Uint64 {
		result = Uint32
	}
	s := &Suite{
		spec: bitsSpec(function+"."+name, Float32, result), about: "the " + name + " 32 bits of " + function,
		hard: aroundHalves, conduct: block.ExactFlags,
		ranges: classify(Asymmetric, "the rest, which 32 bits can hold",
			class("outside", "beyond the range of "+w.result.format().Name, w.outside),
			class("large", "beyond the range of int32", beyondInt32),
			class("fraction", "|x| < 1", under(1)),
		),
	}
	if w.allows != nil {
		s.allows = func(args block.Args, got uint32) bool { return w.allows(float32At(args[0]), shift > 0, got) }
	}
	sealed.Of(s).Signals = w.signals
	half := func(whole uint32) uint32 { return uint32(w.convert(math.Float32frombits(whole)) >> shift) }
	sealed.Of(s).Truth = func(b *block.Block, modes []ranges.Mode, out *block.Outputs) {
		first, last := b.First&number.Magnitude, (b.First+uint64(b.N-1))&number.Magnitude
		for n, m := range modes {
			dst, f := out.Bits[m], w.rounded(m)
			if n > 0 && (f == w.rounded(modes[0]) || b.Args == nil && at(0x1p23) <= first && first <= last) {
				copy(dst, out.Bits[modes[0]])
				continue
			}
			fillExact(f, b, dst, out.Residual)
			if kernel.Uniform(dst) || b.Args == nil && at(0x1p64) <= first && first <= last && last <= infinity {
				kernel.Steps(dst, half(dst[0]), 0)
				continue
			}
			for i, whole := range dst {
				dst[i] = half(whole)
			}
		}
	}
	return register(s)
}
