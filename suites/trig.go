package suites

import (
	"math"

	"everyfloat.example/everyfloat/oracle"
)

// Sin is sinf.
var Sin = unary("sinf", oracle.Sin, &Suite{
	about:    "sine",
	symmetry: Odd,
	goFunc:   narrowed(math.Sin),
	rising:   eitherSign(0, pastHalfPi),
	falling:  eitherSign(pastHalfPi, pastThreeHalvesPi),
	ranges: classify(Odd, "2^-12 ≤ x < 128",
		noAngle,
		tinyIsX,
		manyTurns,
	),
})

// Cos is cosf.
var Cos = unary("cosf", oracle.Cos, &Suite{
	about:    "cosine",
	symmetry: Even,
	goFunc:   narrowed(math.Cos),
	rising:   negative(0, pastPi),
	falling:  positive(0, pastPi),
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
	rising:   eitherSign(0, pastHalfPi),
	ranges: classify(Odd, "2^-12 ≤ x < 128",
		noAngle,
		tinyIsX,
		manyTurns,
	),
})

// Sinpi is sinpif.
var Sinpi = unary("sinpif", oracle.Sinpi, &Suite{
	about:    "sine of πx",
	symmetry: Odd,
	rising:   under(0.5),
	falling:  eitherSign(at(0.5), at(1.5)),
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
	symmetry: Even,
	rising:   negative(0, one+1),
	falling:  positive(0, one+1),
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
	rising:   under(0.5),
	ranges: classify(Odd, "2^-14 ≤ x < 128, with a pole halfway between integers",
		noAngle,
		class("tiny", "|x| < 2^-14, where the result is nearly πx", under(0x1p-14)),
		wholeHalfTurns,
		manyHalfTurns,
	),
})

// The first bit patterns past multiples of π/2.
const (
	pastHalfPi        = 0x3fc90fdb
	pastPi            = 0x40490fdb
	pastThreeHalvesPi = 0x4096cbe4
)

var (
	noAngle        = class("domain", "±Inf, a domain error", eitherSign(infinity, infinity+1))
	manyTurns      = class("large", "|x| ≥ 128, which takes many digits of π to reduce", eitherSign(at(128), infinity))
	manyHalfTurns  = class("large", "128 ≤ |x| < 2^23", eitherSign(at(128), at(0x1p23)))
	wholeHalfTurns = class("integer", "|x| ≥ 2^23, where every x is an integer", eitherSign(at(0x1p23), infinity))
)
