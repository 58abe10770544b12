package suites

import (
	"math"
	"math/big"
	"math/bits"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
)

// The casts from float32 to an integer, which drop the fraction. They differ only for NaN and out of range, as
// [oracle.Target] describes.
var (
	ToInt32X86   = toInt32("f32_to_i32_x86", "80000000 out of range", oracle.X86)
	ToInt32Arm   = toInt32("f32_to_i32_arm", "saturating", oracle.Arm)
	ToInt32Wasm  = toInt32("f32_to_i32_wasm", "saturating", oracle.Wasm)
	ToUint32X86  = toUint32("f32_to_u32_x86", "wrapping through int64", oracle.X86)
	ToUint32Arm  = toUint32("f32_to_u32_arm", "saturating", oracle.Arm)
	ToUint32Wasm = toUint32("f32_to_u32_wasm", "saturating", oracle.Wasm)
)

// FromInt32 is i32_to_f32, the conversion of an int32 in the current mode.
var FromInt32 = fromInteger("i32_to_f32", Int32, &Suite{
	goFunc: func(n int32) float32 { return float32(n) },
	ranges: []ranges.Range{
		class("exact", "|n| ≤ 2^24, a float32 already", ranges.Span(0, 1<<24+1).Union(ranges.Span(1<<32-1<<24, 1<<32))),
		class("core", "n > 2^24", ranges.Span(1<<24+1, number.SignBit)),
		class("negative", "n < -2^24", ranges.Span(number.SignBit, 1<<32-1<<24)),
	},
})

// FromUint32 is u32_to_f32, the conversion of a uint32 in the current mode.
var FromUint32 = fromInteger("u32_to_f32", Uint32, &Suite{
	aliases: []string{"ui32_to_f32"},
	goFunc:  func(n uint32) float32 { return float32(n) },
	ranges: []ranges.Range{
		class("exact", "n ≤ 2^24, a float32 already", ranges.Span(0, 1<<24+1)),
		class("core", "2^24 < n < 2^31", ranges.Span(1<<24+1, number.SignBit)),
		class("large", "n ≥ 2^31, beyond int32", ranges.Span(number.SignBit, 1<<32)),
	},
})

func toInt32(name, how string, target oracle.Target) *Suite {
	outside := positive(at(0x1p31), infinity+1).Union(negative(at(0x1p31)+1, infinity+1))
	s := &Suite{about: "cast to int32, " + how, goFunc: func(x float32) int32 { return int32(x) }}
	return cast(name, Int32, outside, s, func(x float32) uint32 { return uint32(oracle.ToInt32(x, target)) })
}

func toUint32(name, how string, target oracle.Target) *Suite {
	outside := positive(at(0x1p32), infinity+1).Union(negative(one, infinity+1))
	s := &Suite{about: "cast to uint32, " + how, goFunc: func(x float32) uint32 { return uint32(x) }}
	return cast(name, Uint32, outside, s, func(x float32) uint32 { return oracle.ToUint32(x, target) })
}

func cast(name string, result Type, outside ranges.Set, s *Suite, convert func(float32) uint32) *Suite {
	s.spec, s.hard = bitsSpec(name, Float32, result), aroundHalves
	s.ranges = classify(Asymmetric, "the rest, on which all targets agree",
		class("outside", "beyond the range of "+string(result), outside),
		class("fraction", "|x| < 1, where the result is 0", under(1)),
	)
	sealed.Of(s).Truth = func(b *block.Block, modes []ranges.Mode, out *block.Outputs) {
		dst := out.Bits[modes[0]]
		if b.Args == nil && castsAlike(b.First, b.First+uint64(b.N-1)) {
			kernel.Steps(dst, convert(float32At(b.First)), 0)
		} else {
			for i := range dst {
				dst[i] = convert(float32At(argument(b, i)))
			}
		}
		copyFirstMode(modes, out)
	}
	return register(s)
}

// castsAlike reports that every cast gives one result from first to last. From 2^55 the low 32 bits of x are zero.
func castsAlike(first, last uint64) bool {
	lo, hi := first%number.SignBit, last%number.SignBit
	return lo <= hi && (hi < one || lo >= at(0x1p55) && hi <= infinity || lo > infinity)
}

func float32At(bits uint64) float32 { return math.Float32frombits(uint32(bits)) }

// argument is the one argument of a block's i'th input.
func argument(b *block.Block, i int) uint64 {
	if b.Args != nil {
		return b.Args[i][0]
	}
	return b.First + uint64(i)
}

// integerTies returns the first and last ties in each binade, with their neighbours.
func integerTies() (inputs []uint64) {
	for width := 25; width <= 32; width++ {
		half := uint64(1) << (width - 25)
		for _, tie := range []uint64{1<<(width-1) + half, 1<<(width-1) + 3*half, 1<<width - 3*half, 1<<width - half} {
			inputs = append(append(inputs, withNeighbours(tie)...), withNeighbours(1<<32-tie)...)
		}
	}
	return inputs
}

func fromInteger(name string, arg Type, s *Suite) *Suite {
	s.spec, s.about = bitsSpec(name, arg, Float32), "convert from "+string(arg)
	s.values, s.conduct, s.hard = arg.rangeReader(), block.Operator, integerTies
	var signMask uint32
	if arg == Int32 {
		signMask = number.SignBit
	}
	s.value = argumentOf(arg)
	sealed.Of(s).Truth = func(b *block.Block, modes []ranges.Mode, out *block.Outputs) {
		nearest := out.Bits[ranges.Nearest]
		if b.Args == nil {
			kernel.Steps(nearest, uint32(b.First), 1)
		}
		for i := range b.Args {
			nearest[i] = uint32(b.Args[i][0])
		}
		roundIntegers(nearest, out.Residual, signMask)
		roundEachWay(number.Float32, modes, out)
	}
	sealed.Of(s).Directs = true
	return register(s)
}

// argumentOf returns the true value of a conversion from a type.
func argumentOf(t Type) func(args block.Args, prec uint) *big.Float {
	return func(args block.Args, prec uint) *big.Float {
		if x := t.Value(args[0]); !math.IsNaN(x) {
			return new(big.Float).SetPrec(max(prec, 1)).SetFloat64(x)
		}
		return nil
	}
}

// roundIntegers replaces each integer by the bits of the nearest float32, and gives its residual.
func roundIntegers(list []uint32, residual []float32, signMask uint32) {
	residual = residual[:len(list)]
	for i, n := range list {
		sign := n & signMask
		if sign != 0 {
			n = -n
		}
		if n == 0 {
			residual[i] = 0
			continue
		}
		zeros := uint32(bits.LeadingZeros32(n))
		n <<= zeros % 32
		kept, dropped := n>>8, n&0xff
		up := (dropped + 0x7f + kept&1) >> 8
		// The leading 1 of kept adds one to the exponent.
		list[i], residual[i] = sign|((157-zeros)<<23+kept+up), in256ths[uint8(dropped)][up&1]
	}
}

// in256ths[n][up] is n/256 - up.
var in256ths = func() (table [256][2]float32) {
	for n := range table {
		table[n] = [2]float32{float32(n) / 256, float32(n-256) / 256}
	}
	return table
}()
