package profile

import (
	"fmt"
	"math"

	"everyfloat.example/everyfloat/internal/judge"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
)

// wgslRule is WGSL's accuracy for one f32 function.
type wgslRule struct {
	limit  results.Limit
	near   results.Limit // holds instead on its own inputs, if it has any
	domain ranges.Set    // outside it nothing is required
	second ranges.Set    // the domain of a second argument
	// inherits is the expression whose accuracy WGSL gives the function. No limit can state that, so the limits are
	// then the error that the expression is allowed at every input, from the steps that the comment names.
	inherits string
}

var (
	finite = upTo(math.MaxFloat32)
	// A subnormal argument may be taken for zero, which is outside the domain of these functions.
	normalOrZero = finite.Minus(upTo(0x1p-126 - 0x1p-149)).Union(zeros)
	positives    = ranges.Values(0x1p-126, math.MaxFloat32)
	divisors     = upTo(0x1p126).Intersect(normalOrZero).Minus(zeros)
	halfTurn     = upTo(0x1.921fb4p1) // the last float32 below π

	eitherWay = results.Limit{Faithful: true} // which is what WGSL calls correctly rounded
	likeExp   = results.Limit{ULP: 3, ULPPerX: 2}
	likeLog   = results.Limit{ULP: 3}
)

func upTo(magnitude float32) ranges.Set { return ranges.Values(-magnitude, magnitude) }

func absoluteOn(bound float64, lo, hi float32) results.Limit {
	return results.Limit{Scope: results.Scope{Inputs: ranges.Values(lo, hi)}, Absolute: bound, Where: fmt.Sprintf("on %g..%g", lo, hi)}
}

var wgslRules = map[string]wgslRule{
	"add sub mul fmin fmax":           {limit: eitherWay, domain: finite, second: finite},
	"fabs trunc roundeven ceil floor": {limit: eitherWay, domain: finite},
	"div":                             {limit: results.Limit{ULP: 2.5}, domain: finite, second: divisors},
	"recip":                           {limit: results.Limit{ULP: 2.5}, domain: divisors},
	"rsqrt":                           {limit: results.Limit{ULP: 2}, domain: positives},
	"atan":                            {limit: results.Limit{ULP: 4096}, domain: finite},
	"atan2":                           {limit: results.Limit{ULP: 4096}, domain: normalOrZero.Minus(zeros), second: divisors},
	"sin cos":                         {limit: results.Limit{Absolute: 0x1p-11}, domain: halfTurn},
	"log log2":                        {limit: likeLog, near: absoluteOn(0x1p-21, 0.5, 2), domain: positives},
	"exp":                             {limit: likeExp, domain: ranges.Values(-math.MaxFloat32, 88.72283)},
	"exp2":                            {limit: likeExp, domain: ranges.Values(-math.MaxFloat32, 127.99999)},

	// atan2's limit, and the absolute one that WGSL adds.
	"asin": {limit: results.Limit{ULP: 4096, Absolute: 6.81e-5}, domain: upTo(1), inherits: "atan2(x, sqrt(1 - x*x))"},
	"acos": {limit: results.Limit{ULP: 4096, Absolute: 6.77e-5}, domain: upTo(1), inherits: "atan2(sqrt(1 - x*x), x)"},
	"tanh": {limit: results.Limit{Absolute: 1e-5}, domain: upTo(88.029), inherits: "sinh(x) / cosh(x)"}, // further out the divisor is too large
	// The division's 2.5 ULP, and inverseSqrt's 2, which are at least 1 of the quotient.
	"sqrt": {limit: results.Limit{ULP: 3.5}, domain: positives, inherits: "1 / inverseSqrt(x)"},
	// 2^-11 in the sine is at least that in the quotient, and in the cosine it is at least a 2049th of it.
	"tan": {limit: results.Limit{ULP: 4094, Absolute: 0x1p-11}, domain: halfTurn, inherits: "sin(x) / cos(x)"},
	// The larger exponential's error, halved. Its ULP is at least twice that of sinh, and at least that of cosh.
	"sinh": {limit: results.Limit{ULP: 3, ULPPerX: 2, Absolute: 0x3p-24}, domain: upTo(88.7228), inherits: "(exp(x) - exp(-x)) / 2"},
	"cosh": {limit: results.Limit{ULP: 1.5, ULPPerX: 1}, domain: upTo(88.7228), inherits: "(exp(x) + exp(-x)) / 2"},
	// The logarithm's error.
	"asinh": {limit: likeLog, near: absoluteOn(0x1p-21, -0.75, 0.75), domain: upTo(0x1p64 - 0x1p40), inherits: "log(x + sqrt(x*x + 1))"},
	"acosh": {limit: likeLog, near: absoluteOn(0x1p-21, 1, 1.25), domain: ranges.Values(1, 0x1p64-0x1p40), inherits: "log(x + sqrt(x*x - 1))"},
	"atanh": {limit: likeLog, near: absoluteOn(0x1p-22, -0.3333333, 0.3333333), domain: upTo(1 - 0x1p-24), inherits: "log((1 + x) / (1 - x)) / 2"},
}

func wgsl(plan *runner.Plan) error {
	s, policy := plan.Suite, &plan.Policy
	rule, ok := lookup(wgslRules, s)
	if among(s, "frexp modf ldexp") {
		return uncovered("it does not cover WGSL's %s", s.Spec().CName())
	} else if !ok {
		return uncovered("WGSL gives no limit on the error of %s", s.Name())
	}
	rule.limit.Standard, rule.near.Standard = judge.WGSL, judge.WGSL
	if indexedByFloat(s) {
		outside := results.Scope{Inputs: ranges.Span(0, s.Size()).Minus(rule.domain)}
		policy.Limits = []results.Limit{{Scope: outside, Unjudged: true, Where: "where WGSL requires nothing"}}
		if rule.near.Inputs != nil {
			policy.Limits = append(policy.Limits, rule.near)
		}
	} else {
		if err := checkSomeCallCounts(plan, rule); err != nil {
			return err
		}
		rule.limit.Domain = []ranges.Set{rule.domain, rule.second}
	}
	policy.Limits = append(policy.Limits, rule.limit)
	if rule.inherits != "" {
		plan.Notes = append(plan.Notes, fmt.Sprintf(
			"WGSL allows any error that %s could have, which is more than this limit at some inputs: a pass conforms, and a mismatch may too", rule.inherits))
	}
	return nil
}

// checkSomeCallCounts refuses a sweep of one argument in which every call has an argument outside WGSL's domain.
func checkSomeCallCounts(plan *runner.Plan, rule wgslRule) error {
	s := plan.Suite
	if s.Spec().Sampled {
		return nil
	}
	for n, domain := range []ranges.Set{rule.domain, rule.second} {
		values := inputsOr(plan.Ranges, s)
		if held := s.Args(0)[n]; held == s.Args(1)[n] {
			values = ranges.Span(held, held+1)
		}
		if len(values.Intersect(domain)) == 0 {
			return uncovered("WGSL requires nothing of %s on the inputs asked for", s.Spec())
		}
	}
	return nil
}
