package suites

import (
	"math"

	"everyfloat.example/everyfloat/oracle"
)

// Erf is erff.
var Erf = unary("erff", oracle.Erf, &Suite{
	about:    "error function",
	bounds:   withinOne,
	symmetry: Odd,
	goFunc:   narrowed(math.Erf),
	rising:   everyNumber,
	ranges: classify(Odd, "2^-12 ≤ x < 3.919",
		class("tiny", "|x| < 2^-12, where the result is nearly 2x/√π", under(0x1p-12)),
		class("saturated", "|x| ≥ 3.919, where the nearest result is ±1", eitherSign(0x407ad445, infinity+1)),
	),
})

// Erfc is erfcf.
var Erfc = unary("erfcf", oracle.Erfc, &Suite{
	about:   "complementary error function",
	bounds:  &[2]float32{0, 2},
	goFunc:  narrowed(math.Erfc),
	falling: everyNumber,
	ranges: classify(Asymmetric, "-3.833 < x < 9.195, but not tiny",
		class("tiny", "|x| < 2^-26, where the nearest result is 1", under(0x1p-26)),
		class("underflow", "x ≥ 9.195, where the result is subnormal or zero", positive(0x41131ce0, infinity)),
		class("saturated", "x ≤ -3.833, where the nearest result is 2", negative(0x407547cb, infinity+1)),
	),
})
