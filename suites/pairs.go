package suites

import (
	"math"
	"math/bits"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
)

// The functions of one argument that give two results.
//
// The judge takes one verdict for a run's inputs that have the same output and the same right result. So what a suite
// allows must follow from those and the range.

// Sincos is sincosf. In Go it is a func(x float32) (sin, cos float32).
var Sincos = inParts("sine and cosine", nil, []Type{Void, Float32, Float32},
	func(x float32) (sin, cos float32) {
		s, c := math.Sincos(float64(x))
		return float32(s), float32(c)
	},
	renamed("sincosf.sin", "the sine that sincosf gives", Sin),
	renamed("sincosf.cos", "the cosine that sincosf gives", Cos),
)

// Frexp is frexpf. In Go it is a func(x float32) (fraction float32, exponent int).
var Frexp = inParts("split into a fraction and a power of two", nil, []Type{Float32, Int32},
	func(x float32) (float32, int) {
		fraction, exponent := math.Frexp(float64(x))
		return float32(fraction), exponent
	},
	byBits("frexpf.fraction", Float32, fractionOf, &Suite{about: "frexpf's fraction, from 1/2 up to 1", symmetry: Odd, ranges: frexpRanges}),
	byBits("frexpf.exponent", Int32, exponentOf, &Suite{
		about: "frexpf's power of two", symmetry: Even, ranges: frexpRanges,
		allows: func(args block.Args, _ uint32) bool { return !number.Float32.IsFinite(uint32(args[0])) },
	}),
)

var frexpRanges = classify(Odd, "a positive normal x", class("zero", "±0", zeros), subnormal)

// Modf is modff. In Go it is a func(x float32) (integer, fraction float32), in the order of [math.Modf].
var Modf = inParts("split into a fraction and an integer", nil, []Type{Float32, Float32},
	func(x float32) (float32, float32) {
		integer, fraction := math.Modf(float64(x))
		return float32(integer), float32(fraction)
	},
	byBits("modff.fraction", Float32, afterPoint, &Suite{
		about: "modff's fraction, with the sign of x", symmetry: Odd, ranges: Trunc.ranges, hard: aroundHalves,
	}),
	renamed("modff.integer", "modff's integer", Trunc),
)

// LgammaR is lgammaf_r, which also gives the sign of the gamma function. In Go it is a func(x float32) (lgamma float32, sign int).
var LgammaR = inParts("lgammaf, and the sign of the gamma function", []string{"lgamma_r", "lgammar"}, []Type{Float32, Int32},
	func(x float32) (float32, int) {
		y, sign := math.Lgamma(float64(x))
		return float32(y), sign
	},
	renamed("lgammaf_r.value", "the logarithm that lgammaf_r gives", Lgamma),
	byBits("lgammaf_r.sign", Int32, signOfGamma, &Suite{
		about: "the sign that lgammaf_r gives", ranges: Lgamma.ranges, hard: aroundHalves,
		allows: func(args block.Args, got uint32) bool {
			return signOfGamma(uint32(args[0])) == 0 || args[0] == number.SignBit && got == 1
		},
	}),
)

// byBits completes a part that is exact, and the same in every mode.
func byBits(name string, result Type, f func(x uint32) uint32, s *Suite) *Suite {
	s.spec, s.conduct = bitsSpec(name, Float32, result), block.ExactFlags|block.OnBits
	sealed.Of(s).Truth = func(b *block.Block, modes []ranges.Mode, out *block.Outputs) {
		dst := out.Bits[modes[0]]
		if step, ok := evenSteps(b, f); ok {
			kernel.Steps(dst, f(uint32(b.First)), step)
		} else {
			for i := range dst {
				dst[i] = f(uint32(argument(b, i)))
			}
		}
		copyFirstMode(modes, out)
	}
	return register(s)
}

// evenSteps reports whether the results of a run of normal numbers have one step between them. That holds for the functions
// here if no integer lies within the run and its first step is the mean, or if all of it is beyond 2^23.
func evenSteps(b *block.Block, f func(uint32) uint32) (step uint32, ok bool) {
	first, last := uint32(b.First), uint32(b.First)+uint32(b.N-1)
	if b.Args != nil || b.N < 2 || first>>23 != last>>23 || !number.Float32.IsNormal(first) {
		return 0, false
	}
	if width := fractionWidth(first); width > 0 && (first-1)>>width != last>>width {
		return 0, false
	}
	step = f(first+1) - f(first)
	return step, f(last) == f(first)+step*(last-first)
}

// fractionWidth returns how many low bits of a float32 lie after the point. Under 1 that is all but the sign.
func fractionWidth(x uint32) uint32 {
	if x&number.Magnitude < one {
		return 31
	}
	return 150 - min(x&number.Magnitude>>23, 150)
}

func fractionOf(x uint32) uint32 {
	switch size := x & number.Magnitude; {
	case size > infinity:
		return number.QuietNaN
	case size == 0 || size == infinity:
		return x
	case size < number.LeastNormal:
		x = x&number.SignBit | size<<(24-bits.Len32(size))
	}
	return x&^infinity | 126<<23
}

// exponentOf is 0 for NaN and the infinities, where C leaves it open.
func exponentOf(x uint32) uint32 {
	switch size := x & number.Magnitude; {
	case size == 0 || size >= infinity:
		return 0
	case size < number.LeastNormal:
		return uint32(bits.Len32(size) - 149)
	default:
		return size>>23 - 126
	}
}

func afterPoint(x uint32) uint32 {
	switch size := x & number.Magnitude; {
	case size > infinity:
		return number.QuietNaN
	case size < one:
		return x
	case size == infinity:
		return x & number.SignBit
	default:
		whole := size &^ (1<<fractionWidth(x) - 1)
		return x&number.SignBit | math.Float32bits(math.Float32frombits(size)-math.Float32frombits(whole))
	}
}

// signOfGamma is 0 where POSIX leaves the sign open: at NaN, -Inf and the negative integers.
func signOfGamma(x uint32) uint32 {
	const minusOne = 1<<32 - 1
	width := fractionWidth(x)
	switch {
	case x <= infinity:
		return 1
	case x >= number.SignBit && width == 31:
		return minusOne
	case x&(1<<width-1) == 0:
		return 0
	case (x|number.LeastNormal)>>width&1 == 0: // between -2k-1 and -2k
		return minusOne
	}
	return 1
}

// Remquo is remquof. In Go it is a func(x, y float32) (remainder float32, quotient int).
var Remquo = inParts("remainderf, and the last bits of its quotient", nil, []Type{Float32, Int32}, nil,
	several("remquof.remainder", remquoPart("the remainder that remquof gives")), quotientPart())

func remquoPart(about string) *operation {
	return &operation{about: about, binary: oracle.Remainder, conduct: block.ExactFlags, families: remainders, turns: sawtooth}
}

// quotientPart has the least that C asks for: the sign, and the low 3 bits of the magnitude.
func quotientPart() *Suite {
	op := remquoPart("the sign and last three bits of remquof's quotient")
	op.define("remquof.quotient")
	signed := func(args *block.Args, size uint32) uint32 {
		if (args[0]^args[1])&number.SignBit != 0 {
			return -size
		}
		return size
	}
	op.base.spec.Result, op.base.value = Int32, nil
	op.base.allows = func(args block.Args, got uint32) bool {
		x, y, _ := floatsOf(&args)
		size, whole := signed(&args, got), oracle.Quotient(x, y)
		if got == block.Unwritten && size != whole&number.Magnitude {
			size = number.SignBit
		}
		return size < number.SignBit && size%8 == whole%8 || math.IsNaN(float64(op.round(args, ranges.Nearest)))
	}
	sealed.Of(op.base).Directs = false
	sealed.Of(op.base).Truth = func(b *block.Block, modes []ranges.Mode, out *block.Outputs) {
		for i := range b.Args {
			x, y, _ := floatsOf(&b.Args[i])
			out.Bits[modes[0]][i] = signed(&b.Args[i], oracle.Quotient(x, y)%8)
		}
		copyFirstMode(modes, out)
	}
	return op.register()
}
