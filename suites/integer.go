package suites

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
)

// Ceil is ceilf.
var Ceil = unrounded("ceilf", oracle.Ceil, toInteger("round up to an integer", Asymmetric, narrowed(math.Ceil)))

// Floor is floorf.
var Floor = unrounded("floorf", oracle.Floor, toInteger("round down to an integer", Asymmetric, narrowed(math.Floor)))

// Trunc is truncf.
var Trunc = unrounded("truncf", oracle.Trunc, toInteger("round toward zero to an integer", Odd, narrowed(math.Trunc)))

// Round is roundf.
var Round = unrounded("roundf", oracle.Round, toInteger("nearest integer, ties away from zero", Odd, narrowed(math.Round)))

// RoundEven is roundevenf.
var RoundEven = unrounded("roundevenf", oracle.RoundEven, toInteger("nearest integer, ties to even", Odd, narrowed(math.RoundToEven)))

// Rint is rintf.
var Rint = inCurrentMode("rintf", "round to an integer in the current mode", block.ExactFlags|block.InexactIfChanged)

// NearbyInt is nearbyintf.
var NearbyInt = inCurrentMode("nearbyintf", "rint that never signals inexact", block.ExactFlags)

// Fabs is fabsf.
var Fabs = unrounded("fabsf", oracle.Fabs, &Suite{
	about:    "magnitude",
	conduct:  block.ExactFlags | block.OnBits,
	aliases:  []string{"abs"},
	symmetry: Even,
	goFunc:   narrowed(math.Abs),
	rising:   notNegative,
	falling:  negative(0, infinity+1),
	ranges:   classify(Even, "a positive normal x", class("zero", "±0", zeros), subnormal),
})

// Logb is logbf.
var Logb = unrounded("logbf", oracle.Logb, &Suite{
	about:    "binary exponent",
	conduct:  block.ExactFlags | block.NoErrno,
	symmetry: Even,
	goFunc:   narrowed(math.Logb),
	rising:   notNegative,
	falling:  negative(0, infinity+1),
	ranges:   classify(Even, "a positive normal x", class("pole", "±0, a pole", zeros), subnormal),
})

func toInteger(about string, symmetry Symmetry, goFunc any) *Suite {
	return &Suite{
		about: about, symmetry: symmetry, goFunc: goFunc, rising: everyNumber, hard: aroundHalves,
		ranges: classify(symmetry, "a magnitude from 1 up to 2^23",
			class("fraction", "|x| < 1, where the result is ±0 or ±1", under(1)),
			class("large", "|x| ≥ 2^23, an integer already", eitherSign(at(0x1p23), infinity)),
		),
	}
}

// aroundHalves returns the first and last few multiples of 1/2 in each binade that has fractions, with their neighbours.
func aroundHalves() (inputs []uint64) {
	for power := float32(1); power <= 0x1p23; power *= 2 {
		for halves := -4; halves <= 4; halves++ {
			if x := power + float32(halves)/2; x > 0 {
				inputs = append(inputs, withNeighbours(at(x))...)
				inputs = append(inputs, withNeighbours(at(-x))...)
			}
		}
	}
	return inputs
}

func withNeighbours(input uint64) []uint64 { return []uint64{input - 1, input, input + 1} }

// unrounded is [unary] for a function whose every result is a float32. With no residual, equal blocks pass at once.
func unrounded(name string, f *oracle.Unary, s *Suite) *Suite {
	sealed.Of(unary(name, f, s)).Truth = func(b *block.Block, modes []ranges.Mode, out *block.Outputs) {
		fillExact(f, b, out.Bits[modes[0]], out.Residual)
		copyFirstMode(modes, out)
	}
	sealed.Of(s).Directs = false
	return s
}

func inCurrentMode(name, about string, conduct block.Conduct) *Suite {
	s := toInteger(about, Odd, nil)
	s.spec, s.conduct = bitsSpec(name, Float32, Float32), conduct
	sealed.Of(s).Truth = func(b *block.Block, modes []ranges.Mode, out *block.Outputs) {
		for _, m := range modes {
			fillExact(oracle.Rint(m), b, out.Bits[m], out.Residual)
		}
	}
	return register(s)
}

func fillExact(f *oracle.Unary, b *block.Block, dst []uint32, scratch []float32) {
	if b.Args == nil {
		f.Fill(uint32(b.First), dst, scratch)
	}
	for i := range b.Args {
		f.Fill(uint32(b.Args[i][0]), dst[i:i+1], scratch)
	}
}

func copyFirstMode(modes []ranges.Mode, out *block.Outputs) {
	for _, m := range modes[1:] {
		copy(out.Bits[m], out.Bits[modes[0]])
	}
}
