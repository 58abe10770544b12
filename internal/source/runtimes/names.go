package runtimes

import (
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/suites"
)

// A naming gives, for a function's bare name, the names to try after its C name, parted by spaces. A function that is not listed is
// tried by its bare name. Where a runtime means something else by that name, it must be listed.
type naming map[string]string

// Python's round is to even, and JavaScript's and Java's take ties upward, so none is roundf. NumPy's remainder has the
// divisor's sign, and its maximum does not order the zeros.
var (
	pythonNames = naming{
		"asin": "asin arcsin", "acos": "acos arccos", "atan": "atan arctan", "atan2": "atan2 arctan2",
		"asinh": "asinh arcsinh", "acosh": "acosh arccosh", "atanh": "atanh arctanh",
		"add": "add", "sub": "sub subtract", "mul": "mul multiply", "div": "div divide", "recip": "recip reciprocal",
		"pow": "pow power", "fabs": "fabs abs", "tgamma": "tgamma gamma", "lgamma": "lgamma gammaln",
		"j0": "j0 bessel_j0", "j1": "j1 bessel_j1", "y0": "y0 bessel_y0", "y1": "y1 bessel_y1",
		"round": "", "roundeven": "roundeven round", "remainder": "",
		"f64_to_f32": "float32", "i32_to_f32": "float32", "u32_to_f32": "float32",
		"f32_to_f16": "float16", "f64_to_f16": "float16", "f32_to_bf16": "bfloat16", "f64_to_bf16": "bfloat16",
		"f32_to_e4m3": "float8_e4m3fn", "f32_to_e5m2": "float8_e5m2",
		"f16_to_f32": "float32", "bf16_to_f32": "float32", "e4m3_to_f32": "float32", "e5m2_to_f32": "float32",
	}
	jsNames = naming{
		"fabs": "fabs abs", "tgamma": "tgamma gamma", "fmaximum": "fmaximum max", "fminimum": "fminimum min", "round": "",
		"f64_to_f32": "fround", "i32_to_f32": "fround", "u32_to_f32": "fround",
	}
	javaNames = naming{
		"fabs": "fabs abs", "tgamma": "tgamma gamma", "fmaximum": "fmaximum max", "fminimum": "fminimum min", "round": "",
		"roundeven": "roundeven rint", "remainder": "IEEEremainder",
		"copysign": "copysign copySign", "nextup": "nextup nextUp", "nextdown": "nextdown nextDown",
	}
)

func (n naming) of(spec suites.Spec, module string) []string {
	bare := session.BareName(spec.CName())
	others, listed := n[bare]
	if !listed || module == "math" && bare == "remainder" { // Python's math.remainder is C's
		others = bare
	}
	if module == "math" && bare == "nextafter" { // that one steps through the float64s
		others = ""
	}
	return slices.Compact(slices.Concat([]string{spec.CName()}, strings.Fields(others)))
}
