package eval

import (
	"context"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/suites"
)

// Input runs the plan's candidate on one input, and gives an evaluation for each of the function's results. If the suite
// has fixed arguments, the input is the one that is left.
func Input(ctx context.Context, plan runner.Plan, input string, fixed bool) (all []Evaluation, err error) {
	spec := plan.Suite.Spec()
	for _, plan.Suite = range plan.Suite.Parts() {
		e, err := onePart(ctx, plan, input, fixed)
		if err != nil {
			return nil, err
		}
		if spec.Results != nil {
			e.Part = plan.Suite.Name()
		}
		all = append(all, e)
	}
	if len(all) > len(spec.Results) && spec.Results != nil {
		return []Evaluation{joinHalves(all[0], all[1], session.CallOf(spec).Returns)}, nil
	}
	return all, nil
}

// joinHalves returns the evaluation of a 64-bit integer.
func joinHalves(low, high Evaluation, t suites.Type) Evaluation {
	join := func(high, low string) (hex, decimal string) {
		bits, _ := number.ParseHex(high + low) // they were printed here
		return t.Hex(bits), t.Decimal(bits)
	}
	for i, upper := range high.Modes {
		r := &low.Modes[i]
		r.Allowed = (r.Allowed || upper.Allowed) && (r.Allowed || r.Got == r.Want) && (upper.Allowed || upper.Got == upper.Want)
		r.Got, r.GotDecimal = join(upper.Got, r.Got)
		r.Want, r.WantDecimal = join(upper.Want, r.Want)
	}
	low.Part = ""
	return low
}
