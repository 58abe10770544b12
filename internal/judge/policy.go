package judge

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// Resolve checks that two open sources can be judged by a plan's policy on its inputs, and fills in the defaults that
// depend on them. It returns notes on what cannot be judged.
func Resolve(suite *suites.Suite, plan *results.Plan, inputs ranges.Set, candidate, reference session.Info) (notes []string, err error) {
	policy := &plan.Policy
	notes = resolvePart(plan, reference)
	for _, info := range []session.Info{candidate, reference} {
		if err := resolveDigests(policy, inputs, info); err != nil {
			return nil, err
		}
	}
	if policy.NaN != "" && plan.Suite.Results == nil && !number.Of(plan.Suite.Result).IsFloat() && reference.Digests == nil && candidate.Digests == nil {
		notes = append(notes, fmt.Sprintf("--nan has no effect on %s, whose results are never NaN", suite.Name()))
	}
	if policy.NaN == "" {
		if policy.NaN = results.NaNBits; reference.Exact || reference.Measures || candidate.Exact {
			policy.NaN = results.AnyNaN
		}
	}
	if policy.Monotonic && len(Unordered(suite, inputs)) > 0 {
		notes = append(notes, fmt.Sprintf("the order of %s was not checked in %s, where it is not known", suite.Name(), Unordered(suite, plan.Ranges)))
	}
	if plan.Suite.Formula != "" && !reference.Exact && !candidate.Exact && reference.Live {
		notes = append(notes, fmt.Sprintf("the formula gives only the ranges, since the reference is %s", reference.Side.Source))
	}
	if policy.AllLanes && candidate.Lanes <= 1 {
		notes = append(notes, fmt.Sprintf("--all-lanes has no effect, since %s takes no vectors", candidate.Side.Source))
	}
	switch hasStandard := slices.ContainsFunc(policy.Limits, func(l results.Limit) bool { return l.Standard != "" }); {
	case !reference.Exact && slices.ContainsFunc(policy.Limits, func(l results.Limit) bool { return l.Faithful }):
		return nil, errors.New("faithful rounding can only be judged against exact; leave out --ref, or give --max-ulp instead")
	case !reference.Exact && hasStandard:
		return nil, errors.New("a standard's limits can only be judged against exact; leave out --ref or --profile")
	case session.SmallType(plan.Suite) != "" && hasStandard:
		return nil, fmt.Errorf("a standard's limits are for float32, and do not apply to %s", suite.Name())
	case plan.Environment.Tininess != "" && !reference.Exact && !candidate.Exact:
		return nil, errors.New("tininess can only be judged against exact; leave out --ref or --tininess")
	case !policy.Flags:
		return notes, nil
	case !reference.Exact && !reference.Rules:
		return nil, errors.New("exception flags are checked against Annex F, which needs exact as the reference; leave out --ref or --flags")
	case !HasSignals(suite):
		return nil, fmt.Errorf("everyfloat has no rules for the exception flags of %s; leave out --flags", suite.Name())
	}
	unchecked, err := CheckFlags(candidate)
	if policy.NoErrno || sealed.Of(suite).Conduct&block.NoErrno != 0 {
		unchecked = nil
	}
	return append(notes, unchecked...), err
}

// CheckFlags refuses a candidate that cannot report exception flags, and notes one that cannot report errno.
func CheckFlags(candidate session.Info) (notes []string, err error) {
	switch {
	case !candidate.Flags:
		return nil, fmt.Errorf("%s cannot report exception flags; leave out --flags", candidate.Side.Source)
	case !candidate.Errno:
		return []string{fmt.Sprintf("errno was not checked, since %s does not set it or cannot report it", candidate.Side.Source)}, nil
	}
	return nil, nil
}

func resolveDigests(policy *results.Policy, inputs ranges.Set, info session.Info) error {
	if info.Digests == nil {
		return nil
	}
	name, hashed := info.Side.Source, results.NaNBits
	if info.NaNsAlike {
		hashed = results.AnyNaN
	}
	if policy.NaN = cmp.Or(policy.NaN, hashed); policy.NaN != hashed {
		return fmt.Errorf("the digests of %s were made with --nan %s, so they cannot judge --nan %s", name, hashed, policy.NaN)
	}
	if len(policy.Limits) > 0 || policy.AllUnits || len(policy.Known) > 0 || policy.Monotonic || policy.Flags {
		return fmt.Errorf("%s holds only digests, which tell equal from unequal and cannot judge --max-ulp or any other allowance; leave that out, or use a full recording", name)
	}
	for _, b := range info.Digests {
		span := ranges.NewSet(b)
		if asked := inputs.Intersect(span); len(asked) > 0 && !slices.Equal(asked, info.Coverage.Intersect(span)) {
			return fmt.Errorf("%s has one digest for all of %s, so it cannot judge only %s; ask for whole blocks", name, b, asked)
		}
	}
	return nil
}

// NaNsAlike reports whether any NaN of a candidate stands for any other, under a policy that may be unresolved.
func NaNsAlike(policy results.Policy, candidate session.Info) bool {
	return policy.NaN == results.AnyNaN || policy.NaN == "" && candidate.Exact
}
