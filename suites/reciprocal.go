package suites

import (
	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/oracle"
)

// Recip is recipf, 1/x.
var Recip = unary("recipf", oracle.Recip, &Suite{
	about:    "reciprocal, 1/x",
	conduct:  block.Operator,
	aliases:  []string{"reciprocal", "rcp", "inv"},
	symmetry: Odd,
	goFunc:   func(x float32) float32 { return 1 / x },
	falling:  everyNumber,
	hard:     hardReciprocals,
	ranges: classify(Odd, "a positive x with a normal result",
		class("pole", "±0, a pole", zeros),
		class("overflow", "|x| ≤ 2^-128, where the result overflows", eitherSign(1, at(0x1p-128)+1)),
		class("underflow", "|x| > 2^126, where the result is subnormal", eitherSign(at(0x1p126)+1, infinity)),
	),
})

// hardReciprocals returns the x in [1, 2) whose significand times some 25-bit number is within 2 of 2^48. Those are the
// nearest that 1/x comes to a float32 or a midpoint. A test finds them again.
func hardReciprocals() []uint64 {
	return []uint64{
		0x3f869913, 0x3f87cc45, 0x3f8efa43, 0x3f909909, 0x3f986799, 0x3f9beaaf, 0x3fa0ddd1, 0x3fa1e58f,
		0x3fa24cf7, 0x3fa6449f, 0x3fab8be1, 0x3fad1367, 0x3fb84a93, 0x3fc100c1, 0x3fc23dc3, 0x3fca6691, 0x3fd0ac19,
		0x3fd0dd0d, 0x3fd25d25, 0x3fd43d43, 0x3fdc23dd, 0x3fde86a9, 0x3fe05475, 0x3fe1368b, 0x3fe25473, 0x3fec7ec7,
		0x3fee4bc5, 0x3ff00ff1, 0x3ff02a3b, 0x3ff0ff0f, 0x3ffc3237, 0x3ffe01ff, 0x3fffffff,
	}
}
