// Package verify checks the oracle against the C library's float64 functions and MPFR, with which it shares no code.
// All but the list of functions needs cgo and the build tag mpfr.
package verify

import "everyfloat.example/everyfloat/oracle"

// Symmetry is how f(-x) follows from f(x).
type Symmetry uint8

// The symmetries.
const (
	None Symmetry = iota
	Odd
	Even
)

// Function is an oracle and the mathematical facts that checking it leans on.
type Function struct {
	Name     string
	Oracle   *oracle.Unary
	Symmetry Symmetry
	// Monotonic reports whether the function is monotonic around x, through the binade, wherever it is not NaN. If it
	// is nil, that is so everywhere.
	Monotonic func(x float64) bool
}

func belowQuarter(x float64) bool { return x < 0.25 }

// From 2^24 every float32 is an even integer, and from 2^23 an integer.
func belowQuarterOrEven(x float64) bool { return x < 0.25 || x >= 0x1p24 }
func clearOfPoles(x float64) bool       { return x <= -0x1p23 || x > -0.25 && x < 0.25 || x >= 2 }

// Functions returns every oracle of one argument.
func Functions() []Function {
	return []Function{
		{"asin", oracle.Asin, Odd, nil},
		{"acos", oracle.Acos, None, nil},
		{"atan", oracle.Atan, Odd, nil},
		{"sin", oracle.Sin, Odd, belowQuarter},
		{"cos", oracle.Cos, Even, belowQuarter},
		{"tan", oracle.Tan, Odd, belowQuarter},
		{"sinh", oracle.Sinh, Odd, nil},
		{"cosh", oracle.Cosh, Even, nil},
		{"tanh", oracle.Tanh, Odd, nil},
		{"asinh", oracle.Asinh, Odd, nil},
		{"acosh", oracle.Acosh, None, nil},
		{"atanh", oracle.Atanh, Odd, nil},
		{"exp", oracle.Exp, None, nil},
		{"exp2", oracle.Exp2, None, nil},
		{"exp10", oracle.Exp10, None, nil},
		{"expm1", oracle.Expm1, None, nil},
		{"exp2m1", oracle.Exp2m1, None, nil},
		{"exp10m1", oracle.Exp10m1, None, nil},
		{"log", oracle.Log, None, nil},
		{"log2", oracle.Log2, None, nil},
		{"log10", oracle.Log10, None, nil},
		{"log1p", oracle.Log1p, None, nil},
		{"log2p1", oracle.Log2p1, None, nil},
		{"log10p1", oracle.Log10p1, None, nil},
		{"sqrt", oracle.Sqrt, None, nil},
		{"rsqrt", oracle.Rsqrt, None, nil},
		{"cbrt", oracle.Cbrt, Odd, nil},
		{"erf", oracle.Erf, Odd, nil},
		{"erfc", oracle.Erfc, None, nil},
		{"lgamma", oracle.Lgamma, None, clearOfPoles},
		{"tgamma", oracle.Tgamma, None, clearOfPoles},
		{"sinpi", oracle.Sinpi, Odd, belowQuarterOrEven},
		{"cospi", oracle.Cospi, Even, belowQuarterOrEven},
		{"tanpi", oracle.Tanpi, Odd, belowQuarterOrEven},
		{"asinpi", oracle.Asinpi, Odd, nil},
		{"acospi", oracle.Acospi, None, nil},
		{"atanpi", oracle.Atanpi, Odd, nil},
	}
}
