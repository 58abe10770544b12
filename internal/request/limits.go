package request

import "everyfloat.example/everyfloat/results"

// Limits is the errors that a user allows. A result passes if it is within any that is set.
type Limits struct{ MaxULP, MaxAbs, MaxRel *float64 }

func (l Limits) setLimitsOf(policy *results.Policy) {
	value := func(bound *float64) float64 {
		if bound == nil {
			return 0
		}
		return *bound
	}
	if l != (Limits{}) {
		policy.Limits = []results.Limit{{ULP: value(l.MaxULP), Absolute: value(l.MaxAbs), Relative: value(l.MaxRel)}}
		policy.AllUnits = l.MaxAbs != nil || l.MaxRel != nil
	}
}
