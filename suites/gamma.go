package suites

import (
	"math"

	"everyfloat.example/everyfloat/oracle"
)

// Lgamma is lgammaf.
var Lgamma = unary("lgammaf", oracle.Lgamma, &Suite{
	about:   "logarithm of the magnitude of the gamma function",
	goFunc:  narrowed(logGamma),
	rising:  afterLeastGamma,
	falling: beforeLeastGamma,
	ranges: classify(Asymmetric, "2^-25 ≤ x < 4.085e36",
		class("pole", "±0 and x ≤ -2^23, where every x is a pole", zeros.Union(negative(at(0x1p23), infinity))),
		class("tiny", "|x| < 2^-25, where the result is nearly -log |x|", under(0x1p-25)),
		class("overflow", "x ≥ 4.085e36, where the result overflows", positive(0x7c44af8e, infinity)),
		amongPoles,
	),
})

// Tgamma is tgammaf.
var Tgamma = unary("tgammaf", oracle.Tgamma, &Suite{
	about:   "gamma function",
	goFunc:  narrowed(math.Gamma),
	rising:  afterLeastGamma,
	falling: beforeLeastGamma,
	ranges: classify(Asymmetric, "2^-25 ≤ x < 35.04",
		class("domain", "x ≤ -2^23, where every x is an integer and a domain error", negative(at(0x1p23), infinity+1)),
		class("pole", "±0, a pole", zeros),
		class("overflow", "|x| ≤ 2^-128 and x ≥ 35.04, where the result overflows", eitherSign(1, at(0x1p-128)+1).Union(positive(0x420c2910, infinity))),
		class("tiny", "|x| < 2^-25, where the result is nearly 1/x", under(0x1p-25)),
		amongPoles,
	),
})

// pastLeastGamma is the first bit pattern past 1.46163214, where the gamma function is least for positive x.
const pastLeastGamma = 0x3fbb16c4

var (
	beforeLeastGamma = positive(0, pastLeastGamma)
	afterLeastGamma  = positive(pastLeastGamma, infinity+1)
	amongPoles       = class("negative", "-2^23 < x ≤ -2^-25, with a pole at each integer", negative(0, infinity))
)

func logGamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}
