package suites

import (
	"math"

	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
)

// Log is logf.
var Log = unary("logf", oracle.Log, &Suite{
	about:  "natural logarithm",
	goFunc: narrowed(math.Log),
	rising: notNegative,
	ranges: logRanges,
})

// Log2 is log2f.
var Log2 = unary("log2f", oracle.Log2, &Suite{
	about:  "logarithm to base 2",
	goFunc: narrowed(math.Log2),
	rising: notNegative,
	ranges: logRanges,
})

// Log10 is log10f.
var Log10 = unary("log10f", oracle.Log10, &Suite{
	about:  "logarithm to base 10",
	goFunc: narrowed(math.Log10),
	rising: notNegative,
	ranges: logRanges,
})

// Log1p is log1pf.
var Log1p = unary("log1pf", oracle.Log1p, &Suite{
	about:  "natural logarithm of 1 + x",
	goFunc: narrowed(math.Log1p),
	rising: fromMinusOne,
	ranges: log1pRanges("the nearest result is x"),
})

// Log2p1 is log2p1f.
var Log2p1 = unary("log2p1f", oracle.Log2p1, &Suite{
	about:  "logarithm of 1 + x to base 2",
	rising: fromMinusOne,
	ranges: log1pRanges("the result is nearly x / log 2"),
})

// Log10p1 is log10p1f.
var Log10p1 = unary("log10p1f", oracle.Log10p1, &Suite{
	about:  "logarithm of 1 + x to base 10",
	rising: fromMinusOne,
	ranges: log1pRanges("the result is nearly x / log 10"),
})

var (
	logRanges = classify(Asymmetric, "every other positive x",
		belowZero,
		class("pole", "±0, a pole", zeros),
		subnormal,
		class("near-one", "15/16 ≤ x < 17/16, where the result passes through zero", positive(at(15.0/16), at(17.0/16))),
	)
	fromMinusOne = notNegative.Union(negative(0, one+1))
)

func log1pRanges(whenTiny string) []ranges.Range {
	return classify(Asymmetric, "-1 < x < 2^24, but not tiny",
		class("domain", "x < -1, a domain error", negative(one+1, infinity+1)),
		class("pole", "-1, a pole", negative(one, one+1)),
		class("tiny", "|x| < 2^-25, where "+whenTiny, under(0x1p-25)),
		class("large", "x ≥ 2^24, where 1 + x is not a float32", positive(at(0x1p24), infinity)),
	)
}
