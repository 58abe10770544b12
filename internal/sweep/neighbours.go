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

// trial only calls one candidate, to see whether it survives some arguments.
type trial struct {
	Side  int // 0 is the plan's candidate, and the others follow
	Calls []block.Args
	Run   ranges.Interval // planned inputs, as many as the calls; may be empty
}

// Do reports whether the candidate answered the calls just as it does the run. Sweeps of long runs never sent it a list,
// so a worker may take one for a run.
func (j *trial) Do(t engine.Task, sides *engine.Sides) (ignoresLists bool, err error) {
	side := slices.Concat([]*engine.Side{sides.Candidate}, sides.Others)[j.Side]
	err = side.Fill(&block.Block{First: j.Run.Lo, N: len(j.Calls), Args: j.Calls, Mixed: true}, t.Modes, side.Out)
	if err != nil || j.Run.Count() == 0 {
		return false, err
	}
	listed := slices.Clone(side.Out.Bits[t.Modes[0]])
	if err := side.Fill(&block.Block{First: j.Run.Lo, N: len(j.Calls)}, t.Modes, side.Out); err != nil {
		return false, err
	}
	return slices.Equal(listed, side.Out.Bits[t.Modes[0]]), nil
}

// ignoresLists reports whether a side that is a worker takes a list of calls for a run of inputs.
func (r *run) ignoresLists(ctx context.Context, side int, calls []block.Args) bool {
	at := slices.IndexFunc(r.Inputs, func(v ranges.Interval) bool { return v.Count() >= uint64(len(calls)) })
	if at < 0 || !r.Plan.Suite.IndexIsArgument() || len(r.Others) == 0 && session.TraitsOf(r.plan.Candidate).Command == nil {
		return false
	}
	// A vector that a NaN spoils could match a run by chance, so the first few neighbours, which are finite, must too.
	for _, some := range [][]block.Args{calls, calls[:min(4, len(calls))]} {
		run := ranges.Interval{Lo: r.Inputs[at].Lo, Hi: r.Inputs[at].Lo + uint64(len(some))}
		// The sweep meets a fault in the run itself.
		if ignores, err := engine.OnDemand(ctx, r.Pool, &trial{side, some, run})(engine.Task{Modes: r.Plan.Modes}); err != nil || !ignores {
			return false
		}
	}
	return true
}

// mixingOf returns how a side would be run beside unlike values if it were swept alone, with notes on what that leaves
// out. Side 0 is the candidate.
func (r *run) mixingOf(ctx context.Context, side int) (judge.Mixing, []string) {
	neighbours, notes := r.usableNeighbours(ctx, side, judge.Neighbours(r.plan.Suite), "no input was run")
	return judge.Mixing{Inputs: r.Inputs.Count(), Neighbours: neighbours}, notes
}

// baseMixing returns how a base is mixed, given how its candidate is. The base gets the same inputs and no further
// neighbours, since a fault that only the base was tried for would count as fixed, and could hide a new one.
func (r *run) baseMixing(ctx context.Context, candidate judge.Mixing) (how judge.Mixing, notes []string) {
	switch {
	case r.Others[0].Lanes <= 1:
		return how, nil
	case r.Candidate.Side.Recording != "":
		return how, []string{fmt.Sprintf("the base %s was not run beside unlike values, since the candidate is a recording", r.Others[0].Side.Source)}
	case r.Candidate.Lanes <= 1: // its one answer holds beside every neighbour
		return r.mixingOf(ctx, 1)
	}
	how = judge.Mixing{Inputs: candidate.Inputs, ChosenFor: r.Candidate.Lanes}
	how.Neighbours, notes = r.usableNeighbours(ctx, 1, candidate.Neighbours, "only the candidate was run")
	for i, note := range notes {
		notes[i] = "the base " + note + "; the candidate's outputs there were compared with the base's other outputs"
	}
	return how, notes
}

// usableNeighbours returns those of some neighbours that a side can be run beside. A user may have chosen the ranges
// because it dies elsewhere, so those that it cannot take even alone are left out. A note then gives the consequence.
func (r *run) usableNeighbours(ctx context.Context, side int, wanted []block.Args, consequence string) (usable []block.Args, notes []string) {
	info := slices.Concat([]session.Info{r.Candidate}, r.Others)[side]
	name := info.Side.Source
	switch {
	case info.Lanes <= 1 || len(wanted) == 0:
		return nil, nil
	case r.Digests() != nil:
		return nil, []string{fmt.Sprintf("%s was not run beside unlike values, since digests cannot judge single results", name)}
	case r.Plan.Sampling.Version < r.plan.Suite.SamplingOf(r.Plan.Depth, nil).Version && !r.Plan.Policy.AllLanes:
		return nil, []string{fmt.Sprintf("%s was not run beside unlike values, which the first version of the quick sample lacks", name)}
	}
	try := func(calls ...block.Args) error {
		_, err := engine.OnDemand(ctx, r.Pool, &trial{Side: side, Calls: calls})(engine.Task{Modes: r.Plan.Modes})
		return err
	}
	err := try(wanted...)
	if err == nil && r.ignoresLists(ctx, side, wanted) {
		return nil, []string{fmt.Sprintf("%s does not read the arguments of a LIST, so %s beside unlike values", name, consequence)}
	} else if err == nil {
		return wanted, nil
	}
	// Each further trial could be another wait.
	if fault, ok := errors.AsType[*results.Fault](err); ok && fault.Kind == results.Hang {
		return nil, []string{fmt.Sprintf("%s hangs on one of the unlike values, so %s beside them", name, consequence)}
	}
	var refused []string
	for _, args := range wanted {
		if try(args) == nil {
			usable = append(usable, args)
			continue
		}
		_, decimal := r.plan.Suite.Arguments(args)
		refused = append(refused, "("+decimal+")")
	}
	if refused != nil {
		notes = []string{fmt.Sprintf("%s fails on %s, so %s beside that", name, words.List(refused), consequence)}
	}
	return usable, notes
}
