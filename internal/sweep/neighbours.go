package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/judge"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/results"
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
	case r.Plan.Sampling.Version < r.plan.Suite.SamplingOf(r.Plan.Depth, nil).Version && !r.Plan.Policy.AllLanes:
		return how, []string{fmt.Sprintf("%s was not run beside unlike values, which the first version of the quick sample lacks", name)}
	}
	how = judge.Mixing{Inputs: r.Inputs.Count(), Neighbours: judge.Neighbours(r.plan.Suite)}
	try := func(calls ...block.Args) error {
		_, err := engine.OnDemand(ctx, r.Pool, &trial{calls})(engine.Task{Modes: r.Plan.Modes})
		return err
	}
	err := try(how.Neighbours...)
	if err == nil {
		return how, nil
	}
	// Each further trial could be another wait.
	if fault, ok := errors.AsType[*results.Fault](err); ok && fault.Kind == results.Hang {
		return judge.Mixing{}, []string{fmt.Sprintf("%s hangs on one of the unlike values, so no input was run beside them", name)}
	}
	var refused []string
	how.Neighbours = slices.DeleteFunc(how.Neighbours, func(args block.Args) bool {
		if try(args) == nil {
			return false
		}
		_, decimal := r.plan.Suite.Arguments(args)
		refused = append(refused, "("+decimal+")")
		return true
	})
	if refused != nil {
		notes = []string{fmt.Sprintf("%s fails on %s, so no input was run beside that", name, words.List(refused))}
	}
	return how, notes
}
