package suites

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/oracle"
)

// Sqrt is sqrtf.
var Sqrt = unary("sqrtf", oracle.Sqrt, &Suite{
	about:   "square root",
	conduct: block.ExactFlags,
	bounds:  fromZero,
	goFunc:  narrowed(math.Sqrt),
	rising:  notNegative,
	ranges: classify(Asymmetric, "a positive normal x",
		belowZero,
		class("zero", "±0", zeros),
		subnormal,
	),
})

// Rsqrt is rsqrtf.
var Rsqrt = unary("rsqrtf", oracle.Rsqrt, &Suite{
	about:   "reciprocal of the square root",
	falling: notNegative,
	ranges: classify(Asymmetric, "a positive normal x",
		belowZero,
		class("pole", "±0, a pole", zeros),
		subnormal,
	),
})

// Cbrt is cbrtf.
var Cbrt = unary("cbrtf", oracle.Cbrt, &Suite{
	about:    "cube root",
	symmetry: Odd,
	goFunc:   narrowed(math.Cbrt),
	rising:   everyNumber,
	ranges: classify(Odd, "a positive normal x",
		class("zero", "±0", zeros),
		subnormal,
	),
})
