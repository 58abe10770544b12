package suites

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
)

// Sin is sinf.
var Sin = unary("sinf", oracle.Sin, &Suite{
	about:    "sine",
	bounds:   withinOne,
	symmetry: Odd,
	goFunc:   narrowed(math.Sin),
	rising:   mirrored(halfTurns(math.Pi, -0.5)),
	falling:  mirrored(halfTurns(math.Pi, 0.5)),
	ranges: classify(Odd, "2^-12 ≤ x < 128",
		noAngle,
		tinyIsX,
		manyTurns,
	),
})

// Cos is cosf.
var Cos = unary("cosf", oracle.Cos, &Suite{
	about:    "cosine",
	bounds:   withinOne,
	symmetry: Even,
	goFunc:   narrowed(math.Cos),
	rising:   halfTurns(math.Pi, 1).Union(block.Float32Sign.Negated(halfTurns(math.Pi, 0))),
	falling:  halfTurns(math.Pi, 0).Union(block.Float32Sign.Negated(halfTurns(math.Pi, 1))),
	ranges: classify(Even, "2^-12 ≤ x < 128",
		noAngle,
		tinyIsOne,
		manyTurns,
	),
})

// Tan is tanf.
var Tan = unary("tanf", oracle.Tan, &Suite{
	about:    "tangent",
	symmetry: Odd,
	goFunc:   narrowed(math.Tan),
	rising:   mirrored(betweenPoles(math.Pi)),
	ranges: classify(Odd, "2^-12 ≤ x < 128",
		noAngle,
		tinyIsX,
		manyTurns,
	),
})

// Sinpi is sinpif.
var Sinpi = unary("sinpif", oracle.Sinpi, &Suite{
	about:    "sine of πx",
	bounds:   withinOne,
	symmetry: Odd,
	rising:   mirrored(halfTurns(1, -0.5)),
	falling:  mirrored(halfTurns(1, 0.5)),
	ranges: classify(Odd, "2^-14 ≤ x < 128",
		noAngle,
		class("tiny", "|x| < 2^-14, where the result is nearly πx", under(0x1p-14)),
		wholeHalfTurns,
		manyHalfTurns,
	),
})

// Cospi is cospif.
var Cospi = unary("cospif", oracle.Cospi, &Suite{
	about:    "cosine of πx",
	bounds:   withinOne,
	symmetry: Even,
	rising:   halfTurns(1, 1).Union(block.Float32Sign.Negated(halfTurns(1, 0))),
	falling:  halfTurns(1, 0).Union(block.Float32Sign.Negated(halfTurns(1, 1))),
	ranges: classify(Even, "2^-14 ≤ x < 128",
		noAngle,
		class("tiny", "|x| < 2^-14, where the nearest result is 1", under(0x1p-14)),
		wholeHalfTurns,
		manyHalfTurns,
	),
})

// Tanpi is tanpif.
var Tanpi = unary("tanpif", oracle.Tanpi, &Suite{
	about:    "tangent of πx",
	symmetry: Odd,
	rising:   mirrored(betweenPoles(1)),
	ranges: classify(Odd, "2^-14 ≤ x < 128, with a pole halfway between integers",
		noAngle,
		class("tiny", "|x| < 2^-14, where the result is nearly πx", under(0x1p-14)),
		wholeHalfTurns,
		manyHalfTurns,
	),
})

// orderedTurns is how many periods have their order declared. Further out a period holds ever fewer inputs.
const orderedTurns = 128

// halfTurns returns the positive inputs in every second half turn of a length, from the one that starts at first of them.
func halfTurns(length, first float64) (set ranges.Set) {
	for n := range orderedTurns {
		start := first + float64(2*n)
		set = append(set, ranges.Interval{Lo: from(start * length), Hi: from((start + 1) * length)})
	}
	return set
}

// betweenPoles returns the positive inputs of a tangent, less the first from each pole on, which parts the intervals.
func betweenPoles(length float64) (set ranges.Set) {
	for n := range 2 * orderedTurns {
		set = append(set, ranges.Interval{Lo: from((float64(n)-0.5)*length) + uint64(min(n, 1)), Hi: from((float64(n) + 0.5) * length)})
	}
	return set
}

// from returns the bit pattern of the least float32 that is neither negative nor under x.
func from(x float64) uint64 {
	if nearest := float32(max(x, 0)); float64(nearest) >= x {
		return at(nearest)
	}
	return at(float32(x)) + 1
}

func mirrored(positives ranges.Set) ranges.Set {
	return positives.Union(block.Float32Sign.Negated(positives))
}

var (
	noAngle        = class("domain", "±Inf, a domain error", eitherSign(infinity, infinity+1))
	manyTurns      = class("large", "|x| ≥ 128, which takes many digits of π to reduce", eitherSign(at(128), infinity))
	manyHalfTurns  = class("large", "128 ≤ |x| < 2^23", eitherSign(at(128), at(0x1p23)))
	wholeHalfTurns = class("integer", "|x| ≥ 2^23, where every x is an integer", eitherSign(at(0x1p23), infinity))
)
