package sweep

import (
	"context"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/judge"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
)

func init() { engine.Register(new(trial)) }

// trial only calls the candidates that take vectors, to see whether they survive some arguments.
type trial struct{ Calls []block.Args }

func (j *trial) Do(t engine.Task, sides *engine.Sides) (struct{}, error) {
	for _, side := range slices.Concat([]*engine.Side{sides.Candidate}, sides.Others) {
		if side.Lanes <= 1 {
			continue
		}
		if err := side.Fill(&block.Block{N: len(j.Calls), Args: j.Calls, Mixed: true}, t.Modes, side.Out); err != nil {
			return struct{}{}, err
		}
	}
	return struct{}{}, nil
}

// mixing returns how vector code is run beside unlike values, with notes on what that leaves out. A user may have chosen
// the ranges because the candidate dies elsewhere, so the neighbours that it cannot take even alone are left out.
func (r *run) mixing(ctx context.Context) (how judge.Mixing, notes []string) {
	name := r.Candidate.Side.Source
	switch takesVectors := func(i session.Info) bool { return i.Lanes > 1 }; {
	case !takesVectors(r.Candidate) && !slices.ContainsFunc(r.Others, takesVectors):
		return how, nil
	case r.Digests() != nil:
		return how, []string{fmt.Sprintf("%s was not run beside unlike values, since digests cannot judge single results", name)}
	}
	how = judge.Mixing{Stride: judge.Stride(r.Plan.Policy, r.Inputs.Count()), Neighbours: judge.Neighbours(r.plan.Suite)}
	spec := r.Plan.Suite
	if r.Plan.Ranges.Count() == spec.Size && (spec.IndexIsArgument() || spec.Mapping == "stream") {
		return how, nil // the sweep meets such values itself
	}
	fails := func(calls ...block.Args) bool {
		_, err := engine.OnDemand(ctx, r.Pool, &trial{calls})(engine.Task{Modes: r.Plan.Modes})
		return err != nil
	}
	if !fails(how.Neighbours...) {
		return how, nil
	}
	var refused []string
	how.Neighbours = slices.DeleteFunc(how.Neighbours, func(args block.Args) bool {
		if !fails(args) {
			return false
		}
		refused = append(refused, spec.Args[0].Decimal(args[0]))
		return true
	})
	if refused != nil {
		notes = []string{fmt.Sprintf("%s fails on %s, so no input was run beside that", name, words.List(refused))}
	}
	return how, notes
}
