//go:build amd64 && !amd64.v3

// The recordings are of a build that fuses no multiplication with an addition.

package math32_test

import (
	"flag"
	"testing"

	m "github.com/chewxy/math32"

	"everyfloat.example/everyfloat"
)

var update = flag.Bool("update", false, "accept the present faults")

var functions = everyfloat.Table{
	"Acos": m.Acos, "Acosh": m.Acosh, "Asin": m.Asin, "Asinh": m.Asinh, "Atan": m.Atan, "Atan2": m.Atan2, "Atanh": m.Atanh,
	"Cos": m.Cos, "Cosh": m.Cosh, "Sin": m.Sin, "Sinh": m.Sinh, "Tan": m.Tan, "Tanh": m.Tanh,
	"Exp": m.Exp, "Exp2": m.Exp2, "Expm1": m.Expm1, "Log": m.Log, "Log10": m.Log10, "Log1p": m.Log1p, "Log2": m.Log2,
	"Cbrt": m.Cbrt, "Hypot": m.Hypot, "Pow": m.Pow, "Sqrt": m.Sqrt, "Erf": m.Erf, "Erfc": m.Erfc, "Tgamma": m.Gamma,
	"Ceil": m.Ceil, "Floor": m.Floor, "Round": m.Round, "RoundEven": m.RoundToEven, "Trunc": m.Trunc, "Logb": m.Logb,
	"Fabs": m.Abs, "Fmaximum": m.Max, "Fminimum": m.Min, "Fmod": m.Mod, "Remainder": m.Remainder,
	"Frexp": m.Frexp, "Ldexp": m.Ldexp,
	"Lgamma": func(x float32) float32 { y, _ := m.Lgamma(x); return y },
}

func TestMath32(t *testing.T) {
	everyfloat.TestAll(t, functions, everyfloat.MaxULP(4), everyfloat.NoWorseThan("testdata", *update))
}
