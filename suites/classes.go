package suites

import (
	"math"
	"slices"

	"everyfloat.example/everyfloat/ranges"
)

// classify tiles the inputs of a function of one float32. After the NaNs, each of special takes what those before it
// left. The rest is the infinities and "core", whose negatives are "sign" if the function has a symmetry.
func classify(symmetry Symmetry, core string, special ...ranges.Range) []ranges.Range {
	infinite := class("infinite", "an infinity", eitherSign(infinity, infinity+1))
	return tile(1<<32, symmetry, core, slices.Concat([]ranges.Range{nanRange}, special, []ranges.Range{infinite}))
}

// tile is [classify] for a float of any size, where special has the NaNs and the infinities too.
func tile(size uint64, symmetry Symmetry, core string, special []ranges.Range) (tiles []ranges.Range) {
	left := ranges.Span(0, size)
	take := func(r ranges.Range) {
		if r.Set = r.Set.Intersect(left); len(r.Set) > 0 {
			tiles, left = append(tiles, r), left.Minus(r.Set)
		}
	}
	for _, r := range special {
		take(r)
	}
	if symmetry == Asymmetric {
		take(class("core", core, left))
	}
	take(class("core", core, positive(0, size/2)))
	take(class("sign", "the negatives of core", left))
	return tiles
}

func class(name, about string, set ranges.Set) ranges.Range {
	return ranges.Range{Name: name, About: about, Set: set}
}

// at returns the bit pattern of x.
func at(x float32) uint64 { return uint64(math.Float32bits(x)) }

func atLeast(y float32) *[2]float32 { return &[2]float32{y, float32(math.Inf(1))} }

// under returns the inputs of either sign with a magnitude less than limit.
func under(limit float32) ranges.Set { return eitherSign(0, at(limit)) }

var (
	zeros       = eitherSign(0, 1)
	everyNumber = eitherSign(0, infinity+1)
	notNegative = positive(0, infinity+1)

	// Results that lie between bounds. Those made of π are rounded outward.
	withinOne    = &[2]float32{-1, 1}
	withinHalf   = &[2]float32{-0.5, 0.5}
	withinHalfPi = &[2]float32{-math.Pi / 2, math.Pi / 2}
	fromZero     = atLeast(0)

	beyondOne = class("domain", "|x| > 1, a domain error", eitherSign(one+1, infinity+1))
	belowZero = class("domain", "x < 0, a domain error", negative(1, infinity+1))
	eitherOne = class("one", "±1", eitherSign(one, one+1))
	subnormal = class("subnormal", "a subnormal x", eitherSign(1, at(0x1p-126)))
	tinyIsX   = class("tiny", "|x| < 2^-12, where the nearest result is x", under(0x1p-12))
	tinyIsOne = class("tiny", "|x| < 2^-12, where the nearest result is 1", under(0x1p-12))
)
