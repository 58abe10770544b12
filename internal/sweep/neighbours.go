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
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

func init() { engine.Register(new(trial)) }

// trial only calls the candidates that take vectors, to see whether they survive some arguments.
type trial struct {
	Calls []block.Args
	Run   ranges.Interval // planned inputs, as many as the calls; may be empty
}

// Do reports whether a candidate answered the calls just as it does the run. Sweeps of long runs never sent it a list,
// so a worker may take one for a run.
func (j *trial) Do(t engine.Task, sides *engine.Sides) (ignoresLists bool, err error) {
	for _, side := range slices.Concat([]*engine.Side{sides.Candidate}, sides.Others) {
		if side.Lanes <= 1 {
			continue
		}
		if err := side.Fill(&block.Block{First: j.Run.Lo, N: len(j.Calls), Args: j.Calls, Mixed: true}, t.Modes, side.Out); err != nil {
			return false, err
		}
		if j.Run.Count() == 0 {
			continue
		}
		listed := slices.Clone(side.Out.Bits[t.Modes[0]])
		if err := side.Fill(&block.Block{First: j.Run.Lo, N: len(j.Calls)}, t.Modes, side.Out); err != nil {
			return false, err
		}
		ignoresLists = ignoresLists || slices.Equal(listed, side.Out.Bits[t.Modes[0]])
	}
	return ignoresLists, nil
}

// ignoresLists reports whether a candidate that is a worker takes a list of calls for a run of inputs.
func (r *run) ignoresLists(ctx context.Context, calls []block.Args) bool {
	at := slices.IndexFunc(r.Inputs, func(v ranges.Interval) bool { return v.Count() >= uint64(len(calls)) })
	if at < 0 || !r.Plan.Suite.IndexIsArgument() || len(r.Others) == 0 && session.TraitsOf(r.plan.Candidate).Command == nil {
		return false
	}
	// A vector that a NaN spoils could match a run by chance, so the first few neighbours, which are finite, must too.
	for _, some := range [][]block.Args{calls, calls[:4]} {
		run := ranges.Interval{Lo: r.Inputs[at].Lo, Hi: r.Inputs[at].Lo + uint64(len(some))}
		// The sweep meets a fault in the run itself.
		if ignores, err := engine.OnDemand(ctx, r.Pool, &trial{some, run})(engine.Task{Modes: r.Plan.Modes}); err != nil || !ignores {
			return false
		}
	}
	return true
}

// mixing returns how vector code is run beside unlike values, with notes on what that leaves out. A user may have chosen
// the ranges because the candidate dies elsewhere, so the neighbours that it cannot take even alone are left out.
func (r *run) mixing(ctx context.Context) (how judge.Mixing, notes []string) {
	name := r.Candidate.Side.Source
	if r.Candidate.Lanes <= 1 && len(r.Others) > 0 {
		name = r.Others[0].Side.Source
	}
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
		_, err := engine.OnDemand(ctx, r.Pool, &trial{Calls: calls})(engine.Task{Modes: r.Plan.Modes})
		return err
	}
	err := try(how.Neighbours...)
	if err == nil && r.ignoresLists(ctx, how.Neighbours) {
		return judge.Mixing{}, []string{fmt.Sprintf("%s does not read the arguments of a LIST, so no input was run beside unlike values", name)}
	} else if err == nil {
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
