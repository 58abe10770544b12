package suites

import (
	"fmt"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
)

// Sigmoid is sigmoidf.
var Sigmoid = unary("sigmoidf", oracle.Sigmoid, &Suite{
	about:   "logistic function, 1/(1+exp(-x))",
	conduct: block.NoErrno,
	bounds:  &[2]float32{0, 1},
	rising:  everyNumber,
	ranges: classify(Asymmetric, "-87.34 < x < 17.33",
		class("underflow", "x ≤ -87.34, where the result is subnormal or zero", negative(0x42aeac50, infinity)),
		class("saturated", "x ≥ 17.33, where the nearest result is 1", positive(0x418aa123, infinity+1)),
	),
})

// Softplus is softplusf.
var Softplus = unary("softplusf", oracle.Softplus, &Suite{
	about:   "log(1+exp(x))",
	conduct: block.NoErrno,
	bounds:  fromZero,
	rising:  everyNumber,
	ranges: classify(Asymmetric, "-87.34 < x < 16",
		class("underflow", "x ≤ -87.34, where the result is subnormal or zero", negative(0x42aeac50, infinity)),
		class("linear", "x ≥ 16, where the nearest result is x", positive(at(16), infinity)),
	),
})

// Logit is logitf.
var Logit = unary("logitf", oracle.Logit, &Suite{
	about:   "inverse of the sigmoid, log(x/(1-x))",
	conduct: block.NoErrno,
	rising:  positive(0, one+1),
	ranges: classify(Asymmetric, "0 < x < 1",
		class("domain", "x < 0 or x > 1, a domain error", negative(1, infinity+1).Union(positive(one+1, infinity+1))),
		class("pole", "0 and 1, where the result is infinite", zeros.Union(positive(one, one+1))),
	),
})

// The smooth forms of max(x, 0).
var (
	// SiLU is siluf.
	SiLU = rectifier("siluf", oracle.SiLU, "x × sigmoid(x), also called swish", 32, 0x42b7b6ac, halfIsTiny)
	// GELU is geluf.
	GELU = rectifier("geluf", oracle.GELU, "Gaussian error linear unit", 8, 0x41525707, halfIsTiny)
	// GELUTanh is gelu_tanhf.
	GELUTanh = rectifier("gelu_tanhf", oracle.GELUTanh, "GELU in its form with tanh", 8, 0x41219c36, halfIsTiny)
	// Mish is mishf.
	Mish = rectifier("mishf", oracle.Mish, "x × tanh(softplus(x))", 16, 0x42b7b6ac, eitherSign(0, 0x00d55555))
)

// halfIsTiny is where x/2, plus a trace, rounds to less than a normal float.
var halfIsTiny = positive(0, 0x00ffffff).Union(negative(0, 0x01000000))

// rectifier is for a function that is nearly x from linear on, and underflows near zero and from the magnitude vanishing down.
// It has one minimum, between -2 and -1/2.
func rectifier(name string, f *oracle.Unary, about string, linear float32, vanishing uint64, nearZero ranges.Set) *Suite {
	return unary(name, f, &Suite{
		about:   about,
		conduct: block.NoErrno,
		rising:  notNegative.Union(negative(0, at(0.5)+1)),
		falling: negative(at(2), infinity+1),
		ranges: classify(Asymmetric, "every other finite x",
			class("underflow", "x near 0 or far below it, where the result is subnormal or zero", nearZero.Union(negative(vanishing, infinity))),
			class("linear", fmt.Sprintf("x ≥ %g, where the nearest result is x", linear), positive(at(linear), infinity)),
		),
	})
}
