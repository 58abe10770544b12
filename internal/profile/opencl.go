package profile

import (
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
)

// openCLLimits is the full profile's single-precision table, in ULP. 0 stands for a correctly rounded result.
var openCLLimits = map[string]float64{
	"add sub mul fma fmod remainder fmin fmax": 0,
	"ceil floor trunc round rint fabs logb":    0,
	"i32_to_f32 u32_to_f32":                    0,
	"cbrt rsqrt log1p":                         2,
	"div recip":                                2.5,
	"sqrt exp exp2 exp10 expm1 log log2 log10": 3,
	"sin cos asin acos sinh cosh asinh acosh":  4,
	"hypot sinpi cospi":                        4,
	"tan atan tanh atanh asinpi acospi atanpi": 5,
	"atan2 tanpi":                              6,
	"pow erf erfc tgamma":                      16,
}

func openCL(plan *runner.Plan) error {
	ulp, ok := lookup(openCLLimits, plan.Suite)
	if !ok {
		return uncovered("OpenCL sets no limit for %s", plan.Suite.Name())
	}
	if ulp == 0 {
		return nil
	}
	// OpenCL takes over C's special values, so exp(0) may not be 3 ULP from 1.
	if special := specialInputs(plan.Suite); len(special) > 0 {
		plan.Policy.Limits = []results.Limit{asPrescribed(special)}
	}
	plan.Policy.Limits = append(plan.Policy.Limits, results.Limit{ULP: ulp})
	return nil
}
