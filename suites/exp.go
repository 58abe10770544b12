package suites

import (
	"math"

	"everyfloat.example/everyfloat/oracle"
)

// Exp is expf.
var Exp = unary("expf", oracle.Exp, &Suite{
	about:  "e to the power x",
	bounds: fromZero,
	goFunc: narrowed(math.Exp),
	rising: everyNumber,
	ranges: classify(Asymmetric, "-87.34 < x < 88.72, but not tiny",
		class("tiny", "|x| < 2^-25, where the nearest result is 1", under(0x1p-25)),
		expOverflow,
		class("underflow", "x ≤ -87.34, where the result is subnormal or zero", negative(0x42aeac50, infinity)),
	),
})

// Exp2 is exp2f.
var Exp2 = unary("exp2f", oracle.Exp2, &Suite{
	about:  "2 to the power x",
	bounds: fromZero,
	goFunc: narrowed(math.Exp2),
	rising: everyNumber,
	ranges: classify(Asymmetric, "-126 ≤ x < 128, but not tiny",
		class("tiny", "|x| < 2^-25, where the nearest result is 1", under(0x1p-25)),
		exp2Overflow,
		class("underflow", "x < -126, where the result is subnormal or zero", negative(at(126)+1, infinity)),
	),
})

// Exp10 is exp10f.
var Exp10 = unary("exp10f", oracle.Exp10, &Suite{
	about:  "10 to the power x",
	bounds: fromZero,
	rising: everyNumber,
	ranges: classify(Asymmetric, "-37.93 < x < 38.53, but not tiny",
		class("tiny", "|x| < 2^-27, where the nearest result is 1", under(0x1p-27)),
		exp10Overflow,
		class("underflow", "x ≤ -37.93, where the result is subnormal or zero", negative(0x4217b819, infinity)),
	),
})

// Expm1 is expm1f.
var Expm1 = unary("expm1f", oracle.Expm1, &Suite{
	about:  "e to the power x, less 1",
	bounds: atLeast(-1),
	goFunc: narrowed(math.Expm1),
	rising: everyNumber,
	ranges: classify(Asymmetric, "-17.33 < x < 88.72, but not tiny",
		class("tiny", "|x| < 2^-25, where the nearest result is x", under(0x1p-25)),
		expOverflow,
		class("saturated", "x ≤ -17.33, where the nearest result is -1", negative(0x418aa123, infinity+1)),
	),
})

// Exp2m1 is exp2m1f.
var Exp2m1 = unary("exp2m1f", oracle.Exp2m1, &Suite{
	about:  "2 to the power x, less 1",
	bounds: atLeast(-1),
	rising: everyNumber,
	ranges: classify(Asymmetric, "-25 < x < 128, but not tiny",
		class("tiny", "|x| < 2^-25, where the result is nearly x log 2", under(0x1p-25)),
		exp2Overflow,
		class("saturated", "x ≤ -25, where the nearest result is -1", negative(at(25), infinity+1)),
	),
})

// Exp10m1 is exp10m1f.
var Exp10m1 = unary("exp10m1f", oracle.Exp10m1, &Suite{
	about:  "10 to the power x, less 1",
	bounds: atLeast(-1),
	rising: everyNumber,
	ranges: classify(Asymmetric, "-7.526 < x < 38.53, but not tiny",
		class("tiny", "|x| < 2^-27, where the result is nearly x log 10", under(0x1p-27)),
		exp10Overflow,
		class("saturated", "x ≤ -7.526, where the nearest result is -1", negative(0x40f0d2f2, infinity+1)),
	),
})

var (
	expOverflow   = class("overflow", "x ≥ 88.72, where the result overflows", positive(0x42b17218, infinity))
	exp2Overflow  = class("overflow", "x ≥ 128, where the result overflows", positive(at(128), infinity))
	exp10Overflow = class("overflow", "x ≥ 38.53, where the result overflows", positive(0x421a209b, infinity))
)
