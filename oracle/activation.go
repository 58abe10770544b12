package oracle

import (
	"sync"

	"everyfloat.example/everyfloat/internal/formula"
)

// The activation functions of neural networks. At the infinities they have their limits. Every input is decided.
var (
	// Sigmoid is 1/(1 + e^-x).
	Sigmoid = activation("sigmoid(x)")
	// SiLU is x × sigmoid(x), also called swish.
	SiLU = activation("silu(x)")
	// GELU is x (1 + erf(x/√2))/2.
	GELU = activation("gelu(x)")
	// GELUTanh is x (1 + tanh(√(2/π) (x + 0.044715 x³)))/2, with those constants exact.
	GELUTanh = activation("gelu_tanh(x)")
	// Softplus is log(1 + e^x).
	Softplus = activation(nearlyX("softplus(x)"))
	// Mish is x × tanh(softplus(x)).
	Mish = activation(nearlyX("mish(x)"))
	// Logit is log(x/(1 - x)), the inverse of the sigmoid.
	Logit = activation("logit(x)")
)

// nearlyX serves [Unary.Value] at a float64 whose exponential has no bounds. No precision there tells the function from x.
func nearlyX(text string) string { return "where(x > 1e100, x, " + text + ")" }

func activation(text string) *Unary {
	return fromFormula(sync.OnceValue(func() *formula.Formula {
		compiled, err := formula.Compile(text, library())
		if err != nil {
			panic(err)
		}
		return compiled
	}))
}
