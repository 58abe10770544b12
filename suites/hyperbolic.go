package suites

import (
	"math"

	"everyfloat.example/everyfloat/oracle"
)

// Sinh is sinhf.
var Sinh = unary("sinhf", oracle.Sinh, &Suite{
	about:    "hyperbolic sine",
	symmetry: Odd,
	goFunc:   narrowed(math.Sinh),
	rising:   everyNumber,
	ranges: classify(Odd, "2^-12 ≤ x < 89.42",
		tinyIsX,
		hyperbolicOverflow,
	),
})

// Cosh is coshf.
var Cosh = unary("coshf", oracle.Cosh, &Suite{
	about:    "hyperbolic cosine",
	bounds:   atLeast(1),
	symmetry: Even,
	goFunc:   narrowed(math.Cosh),
	rising:   notNegative,
	falling:  negative(0, infinity+1),
	ranges: classify(Even, "2^-12 ≤ x < 89.42",
		tinyIsOne,
		hyperbolicOverflow,
	),
})

// Tanh is tanhf.
var Tanh = unary("tanhf", oracle.Tanh, &Suite{
	about:    "hyperbolic tangent",
	bounds:   withinOne,
	symmetry: Odd,
	goFunc:   narrowed(math.Tanh),
	rising:   everyNumber,
	ranges: classify(Odd, "2^-12 ≤ x < 9.011",
		tinyIsX,
		class("saturated", "|x| ≥ 9.011, where the nearest result is ±1", eitherSign(0x41102cb4, infinity+1)),
	),
})

// Asinh is asinhf.
var Asinh = unary("asinhf", oracle.Asinh, &Suite{
	about:    "inverse hyperbolic sine",
	symmetry: Odd,
	goFunc:   narrowed(math.Asinh),
	rising:   everyNumber,
	ranges: classify(Odd, "2^-12 ≤ x < 2^12",
		tinyIsX,
		class("large", "|x| ≥ 2^12, where the result is nearly ±log 2|x|", eitherSign(at(0x1p12), infinity)),
	),
})

// Acosh is acoshf.
var Acosh = unary("acoshf", oracle.Acosh, &Suite{
	about:  "inverse hyperbolic cosine",
	bounds: fromZero,
	goFunc: narrowed(math.Acosh),
	rising: positive(one, infinity+1),
	ranges: classify(Asymmetric, "1 < x < 2^12",
		class("domain", "x < 1, a domain error", positive(0, one).Union(negative(0, infinity+1))),
		class("one", "1", positive(one, one+1)),
		class("large", "x ≥ 2^12, where the result is nearly log 2x", positive(at(0x1p12), infinity)),
	),
})

// Atanh is atanhf.
var Atanh = unary("atanhf", oracle.Atanh, &Suite{
	about:    "inverse hyperbolic tangent",
	symmetry: Odd,
	goFunc:   narrowed(math.Atanh),
	rising:   eitherSign(0, one+1),
	ranges: classify(Odd, "2^-12 ≤ x < 1",
		beyondOne,
		tinyIsX,
		class("pole", "±1, a pole", eitherOne.Set),
	),
})

var hyperbolicOverflow = class("overflow", "|x| ≥ 89.42, where the result overflows", eitherSign(0x42b2d4fd, infinity))
