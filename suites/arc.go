package suites

import (
	"math"

	"everyfloat.example/everyfloat/oracle"
)

// Acos is acosf.
var Acos = unary("acosf", oracle.Acos, &Suite{
	about:   "arc cosine",
	bounds:  &[2]float32{0, math.Pi},
	goFunc:  narrowed(math.Acos),
	falling: eitherSign(0, one+1),
	ranges: classify(Asymmetric, "2^-26 ≤ |x| < 1",
		beyondOne,
		class("tiny", "|x| < 2^-26, where the nearest result is that of 0", under(0x1p-26)),
		eitherOne,
	),
})

// Atan is atanf.
var Atan = unary("atanf", oracle.Atan, &Suite{
	about:    "arc tangent",
	bounds:   withinHalfPi,
	symmetry: Odd,
	goFunc:   narrowed(math.Atan),
	rising:   everyNumber,
	ranges: classify(Odd, "2^-12 ≤ x < 6.29e7",
		tinyIsX,
		class("saturated", "|x| ≥ 6.29e7, where the nearest result is that of ±Inf", eitherSign(0x4c700518, infinity+1)),
	),
})

// Asinpi is asinpif.
var Asinpi = unary("asinpif", oracle.Asinpi, &Suite{
	about:    "arc sine in half turns",
	bounds:   withinHalf,
	symmetry: Odd,
	rising:   eitherSign(0, one+1),
	ranges: classify(Odd, "2^-12 ≤ x < 1",
		beyondOne,
		class("tiny", "|x| < 2^-12, where the result is nearly x/π", under(0x1p-12)),
		eitherOne,
	),
})

// Acospi is acospif.
var Acospi = unary("acospif", oracle.Acospi, &Suite{
	about:   "arc cosine in half turns",
	bounds:  &[2]float32{0, 1},
	falling: eitherSign(0, one+1),
	ranges: classify(Asymmetric, "2^-25 ≤ |x| < 1",
		beyondOne,
		class("tiny", "|x| < 2^-25, where the nearest result is 1/2", under(0x1p-25)),
		eitherOne,
	),
})

// Atanpi is atanpif.
var Atanpi = unary("atanpif", oracle.Atanpi, &Suite{
	about:    "arc tangent in half turns",
	bounds:   withinHalf,
	symmetry: Odd,
	rising:   everyNumber,
	ranges: classify(Odd, "2^-12 ≤ x < 2.14e7",
		class("tiny", "|x| < 2^-12, where the result is nearly x/π", under(0x1p-12)),
		class("saturated", "|x| ≥ 2.14e7, where the nearest result is ±1/2", eitherSign(0x4ba2f984, infinity+1)),
	),
})
