package suites

import (
	"math"

	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
)

// Asin is asinf.
var Asin = unary("asinf", oracle.Asin, &Suite{
	about:    "arc sine",
	bounds:   withinHalfPi,
	symmetry: Odd,
	goFunc:   narrowed(math.Asin),
	rising:   eitherSign(0, one+1),
	ranges: []ranges.Range{
		nanRange,
		{Name: "domain", About: "|x| > 1, a domain error", Set: eitherSign(one+1, infinity+1)},
		{Name: "tiny", About: "|x| < 2^-14, where the nearest result is x", Set: eitherSign(0, 0x38800000)},
		{Name: "one", About: "±1", Set: eitherSign(one, one+1)},
		{Name: "core", About: "2^-14 ≤ x < 1", Set: positive(0x38800000, one)},
		{Name: "sign", About: "the negatives of core", Set: negative(0x38800000, one)},
	},
})
