package profile

import (
	"everyfloat.example/everyfloat/internal/judge"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
)

// openCLLimits is the full profile's single-precision table, in ULP. 0 stands for a correctly rounded result.
var openCLLimits = map[string]float64{
	"add sub mul fma fmod remainder fmin fmax": 0,
	"ceil floor trunc round rint fabs logb":    0,
	"fdim copysign nextafter ilogb":            0,
	"ldexp frexp modf remquo":                  0,
	"cbrt rsqrt log1p":                         2,
	"div recip":                                2.5,
	"sqrt exp exp2 exp10 expm1 log log2 log10": 3,
	"sin cos asin acos sinh cosh asinh acosh":  4,
	"hypot sinpi cospi sincos":                 4,
	"tan atan tanh atanh asinpi acospi atanpi": 5,
	"atan2 atan2pi tanpi":                      6,
	"pow pown powr rootn erf erfc tgamma":      16,
}

func openCL(plan *runner.Plan) error {
	// A conversion has a form for each mode, so it gets no allowance. The casts are convert_int_sat and convert_uint_sat.
	if among(plan.Suite, "i32_to_f32 u32_to_f32 f32_to_i32_arm f32_to_i32_wasm f32_to_u32_arm f32_to_u32_wasm") ||
		among(plan.Suite, "i64_to_f32 u64_to_f32 f32_to_i64_arm f32_to_i64_wasm f32_to_u64_arm f32_to_u64_wasm") {
		return nil
	}
	ulp, ok := lookup(openCLLimits, plan.Suite)
	if !ok {
		return uncovered("OpenCL sets no limit for %s", plan.Suite.Name())
	}
	if among(plan.Suite, "remquo.quotient") {
		plan.Notes = append(plan.Notes, "OpenCL wants 7 bits of remquof's quotient, and only the 3 that C wants were checked")
	}
	if plan.Reference != nil && !session.TraitsOf(plan.Reference).Oracle && ulp == 0 {
		plan.Notes = append(plan.Notes, "what OpenCL allows for subnormals and in directed modes can only be judged against exact, so a mismatch may conform")
		return nil
	}
	// OpenCL takes over C's special values, so exp(0) may not be 3 ULP from 1. It gives none for exp10(0).
	special := specialInputs(plan.Suite)
	if among(plan.Suite, "exp10") {
		special = special.Minus(zeros)
	}
	if len(special) > 0 && ulp > 0 {
		prescribed := asPrescribed(special)
		prescribed.Standard = judge.OpenCL
		plan.Policy.Limits = []results.Limit{prescribed}
	}
	plan.Policy.Limits = append(plan.Policy.Limits, results.Limit{ULP: ulp, Standard: judge.OpenCL})
	return nil
}
