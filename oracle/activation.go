package oracle

import (
	"sync"

	"everyfloat.example/everyfloat/internal/formula"
)

// The activation functions of neural networks. At the infinities they have their limits. Every input is decided.
var (
	// Sigmoid is 1/(1 + e^-x).
	Sigmoid = activation("sigmoid")
	// SiLU is x × sigmoid(x), also called swish.
	SiLU = activation("silu")
	// GELU is x (1 + erf(x/√2))/2.
	GELU = activation("gelu")
	// GELUTanh is x (1 + tanh(√(2/π) (x + 0.044715 x³)))/2, with those constants exact.
	GELUTanh = activation("gelu_tanh")
	// Softplus is log(1 + e^x).
	Softplus = activation("softplus")
	// Mish is x × tanh(softplus(x)).
	Mish = activation("mish")
	// Logit is log(x/(1 - x)), the inverse of the sigmoid.
	Logit = activation("logit")
)

func activation(name string) *Unary {
	return fromFormula(sync.OnceValue(func() *formula.Formula {
		compiled, err := formula.Compile(name+"(x)", library())
		if err != nil {
			panic(err)
		}
		return compiled
	}))
}
