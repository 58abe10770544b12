package runtimes

import (
	"slices"
	"strings"
)

// A naming gives, for a function's C name, the names to try after it, parted by spaces. A function that is not listed is
// tried without its final f. Where a runtime means something else by that name, it must be listed.
type naming map[string]string

// Python's round is to even, and JavaScript's and Java's take ties upward, so none is roundf. NumPy's remainder has the
// divisor's sign, and its maximum does not order the zeros.
var (
	pythonNames = naming{
		"asinf": "asin arcsin", "acosf": "acos arccos", "atanf": "atan arctan", "atan2f": "atan2 arctan2",
		"asinhf": "asinh arcsinh", "acoshf": "acosh arccosh", "atanhf": "atanh arctanh",
		"addf": "add", "subf": "sub subtract", "mulf": "mul multiply", "divf": "div divide", "recipf": "recip reciprocal",
		"powf": "pow power", "fabsf": "fabs abs", "tgammaf": "tgamma gamma", "lgammaf": "lgamma gammaln",
		"j0f": "j0 bessel_j0", "j1f": "j1 bessel_j1", "y0f": "y0 bessel_y0", "y1f": "y1 bessel_y1",
		"roundf": "", "roundevenf": "roundeven round", "remainderf": "",
		"f64_to_f32": "float32", "i32_to_f32": "float32", "u32_to_f32": "float32",
	}
	jsNames = naming{
		"fabsf": "fabs abs", "tgammaf": "tgamma gamma", "fmaximumf": "fmaximum max", "fminimumf": "fminimum min", "roundf": "",
		"f64_to_f32": "fround", "i32_to_f32": "fround", "u32_to_f32": "fround",
	}
	javaNames = naming{
		"fabsf": "fabs abs", "tgammaf": "tgamma gamma", "fmaximumf": "fmaximum max", "fminimumf": "fminimum min", "roundf": "",
		"roundevenf": "roundeven rint", "remainderf": "IEEEremainder",
		"copysignf": "copysign copySign", "nextupf": "nextup nextUp", "nextdownf": "nextdown nextDown",
	}
)

func (n naming) of(function, module string) []string {
	others, listed := n[function]
	if !listed || module == "math" && function == "remainderf" { // Python's math.remainder is C's
		others = strings.TrimSuffix(function, "f")
	}
	if module == "math" && function == "nextafterf" { // that one steps through the float64s
		others = ""
	}
	return slices.Compact(slices.Concat([]string{function}, strings.Fields(others)))
}
