package judge

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// Resolve checks that two open sources can be judged by a plan's policy on its inputs, and fills in the defaults that
// depend on them. It returns notes on what cannot be judged.
func Resolve(plan *results.Plan, inputs ranges.Set, candidate, reference session.Info) (notes []string, err error) {
	policy := &plan.Policy
	for _, info := range []session.Info{candidate, reference} {
		if err := resolveDigests(policy, inputs, info); err != nil {
			return nil, err
		}
	}
	if policy.NaN == "" {
		if policy.NaN = results.NaNBits; reference.Exact || candidate.Exact {
			policy.NaN = results.AnyNaN
		}
	}
	switch {
	case !reference.Exact && slices.ContainsFunc(policy.Limits, func(l results.Limit) bool { return l.Faithful }):
		return nil, errors.New("faithful rounding can only be judged against exact")
	case !policy.Flags:
		return nil, nil
	case !reference.Exact && !reference.Rules || !number.Of(plan.Suite.Result).IsFloat():
		return nil, errors.New("exception flags are checked against Annex F, which needs exact as the reference and a float32 result")
	}
	return CheckFlags(candidate)
}

// CheckFlags refuses a candidate that cannot report exception flags, and notes one that cannot report errno.
func CheckFlags(candidate session.Info) (notes []string, err error) {
	switch {
	case !candidate.Flags:
		return nil, fmt.Errorf("%s cannot report exception flags", candidate.Side.Source)
	case !candidate.Errno:
		return []string{fmt.Sprintf("errno was not checked, since %s cannot report it", candidate.Side.Source)}, nil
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
	if len(policy.Limits) > 0 || len(policy.Known) > 0 || policy.Monotonic || policy.Flags {
		return fmt.Errorf("%s holds only digests, which tell equal from unequal and cannot judge --max-ulp or any other allowance", name)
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
