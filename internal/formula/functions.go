package formula

// primitives is the functions that the evaluator computes itself.
var primitives = map[string]func(*Evaluator, value) value{
	"abs": (*Evaluator).abs, "floor": (*Evaluator).floor, "exp": (*Evaluator).exp, "log": (*Evaluator).log,
	"sinpi": (*Evaluator).sinPi, "atan": (*Evaluator).atan, "erf": (*Evaluator).erf,
}

// nearZero is the series that stand in for a [Function]'s Ball at a small argument.
var nearZero = map[string]func(*Evaluator, value) value{
	"j0": func(e *Evaluator, u value) value { return e.sumSeries(j0Series, e.mul(u, u)) },
	"j1": func(e *Evaluator, u value) value { return e.mul(e.exactValue(exactHalf), e.oddSeries(j1Series, u)) },
}

// definitions is functions of x in terms of others. The plain forms serve, since exact parts cancel exactly. Zeros and
// infinities are asked of a [Function] first, where there is one. In its own definition, a name is the Function's Ball.
var definitions = map[string]string{
	"fabs": "abs(x)", "recip": "1/x", "sqrt": "x^0.5", "rsqrt": "1/sqrt(x)",
	"cbrt": "where(x < 0, -(-x)^(1/3), x^(1/3))",

	"exp2": "2^x", "exp10": "10^x", "expm1": "exp(x) - 1", "exp2m1": "2^x - 1", "exp10m1": "10^x - 1",
	"log2": "log(x)/log(2)", "log10": "log(x)/log(10)", "log1p": "log(1 + x)", "log2p1": "log2(1 + x)", "log10p1": "log10(1 + x)",

	"sin": "sinpi(x/pi)", "cos": "cospi(x/pi)", "tan": "sin(x)/cos(x)", "tanpi": "sinpi(x)/cospi(x)",
	"cospi": "sinpi(x + 0.5) + 0", // its zeros are all +0
	"asin":  "atan(x/sqrt(1 - x*x))", "acos": "pi/2 - asin(x)",
	"asinpi": "asin(x)/pi", "acospi": "acos(x)/pi", "atanpi": "atan(x)/pi",

	"sinh": "(exp(x) - 1/exp(x))/2", "cosh": "(exp(x) + 1/exp(x))/2",
	"tanh":  "where(x < 0, 2/(1 + 1/exp(x)^2) - 1, 1 - 2/(1 + exp(x)^2))",
	"asinh": "log(x + sqrt(x*x + 1))", "acosh": "log(x + sqrt(x*x - 1))", "atanh": "log((1 + x)/(1 - x))/2",

	"erfc":   "1 - erf(x)",
	"lgamma": "where(x < 0 && x == floor(x), inf, lgamma(x))",
	"tgamma": "where(x < 0 && x == floor(x), nan, where(x < 0 && floor(x) != 2*floor(x/2), -1, 1)*exp(lgamma(x)))",

	"y0": "where(x < 0, nan, y0(x))", "y1": "where(x < 0, nan, y1(x))",

	"ceil": "-floor(-x)", "trunc": "where(x < 0, ceil(x), floor(x))", "logb": "floor(log2(abs(x)))",
	"round":     "where(x < 0, -floor(0.5 - x), floor(x + 0.5))",
	"roundeven": "where(abs(x) - 2*floor(abs(x)/2) == 0.5, trunc(x), round(x))",

	// The activations have their limits where the plain form would give ∞×0.
	"sigmoid":   "1/(1 + exp(-x))",
	"silu":      "where(x == -inf, -0, x/(1 + exp(-x)))",
	"gelu":      "where(x == -inf, -0, x*(1 + erf(x/sqrt(2)))/2)",
	"gelu_tanh": "where(x == -inf, -0, x*(1 + tanh(sqrt(2/pi)*(x + 0.044715*x^3)))/2)",
	"softplus":  "log(1 + exp(x))",
	"mish":      "where(x == -inf, -0, x*tanh(softplus(x)))",
	"logit":     "log(x/(1 - x))",
}
