package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/judge"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/internal/sweep/moved"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// Compare sweeps the plan's candidate and a base together, under one policy, and tallies the inputs that got better and
// worse. Like [Run], it returns what was finished with an error, or nil if it could not start.
func Compare(ctx context.Context, plan engine.Plan, base source.Source) (*moved.Comparison, error) {
	plan.Symmetry = false
	r, err := start(ctx, plan, engine.Options{Others: []source.Source{base}})
	if err != nil {
		return nil, err
	}
	defer r.Close()
	baseNotes, err := judge.Resolve(plan.Suite, &r.Plan, r.Inputs, r.Others[0], r.Reference)
	if err != nil {
		return nil, err
	}
	// Otherwise a side that cannot report errno would seem to have mended it, or the other to have broken it.
	if policy := &r.Plan.Policy; policy.Flags && r.Candidate.Errno != r.Others[0].Errno {
		policy.NoErrno = true
	}
	mixing, notes := r.mixingOf(ctx, 0)
	r.notes = append(r.notes, notes...)
	baseMixing, unmixedNotes := r.baseMixing(ctx, mixing)
	c := &moved.Comparison{Function: plan.Suite.Name(), Candidate: r.emptyResult(), Base: r.emptyResult()}
	c.Base.Candidate, c.Base.Notes = r.Others[0].Side, slices.Concat(r.Others[0].Notes, baseNotes, unmixedNotes)
	for _, m := range r.Plan.Modes {
		c.Modes = append(c.Modes, moved.Tally{Mode: m})
	}
	began := time.Now()
	err = engine.Each(ctx, r.Pool, &job{Mixing: mixing, BaseMixing: baseMixing, Contrast: true}, 0, func(t engine.Task, p part) error {
		c.Add(p.Moved)
		c.Candidate.Seconds, c.Base.Seconds = secondsSince(began), secondsSince(began)
		return errors.Join(addTask(c.Candidate, t, p.Tallies[0]), addTask(c.Base, t, p.Tallies[1]))
	})
	if fault, ok := errors.AsType[*results.Fault](err); ok {
		err = r.blame(ctx, c, base, fault)
	}
	if c.Complete = err == nil && c.Candidate.Complete; judgedNothing(c.Candidate) {
		return nil, NothingJudgedError{c.Candidate}
	}
	return c, err
}

// blame runs each side alone on the task that failed, to find whose fault it was, and at which input.
func (r *run) blame(ctx context.Context, c *moved.Comparison, base source.Source, fault *results.Fault) error {
	alone, left := r.plan, c.Candidate.TasksDone
	alone.Depth, alone.Modes, alone.Progress = suites.Full, r.Plan.Modes, nil
	for t := range r.Tasks {
		if alone.Ranges, left = t.Inputs, left-1; left < 0 {
			break
		}
	}
	for _, result := range []*results.Result{c.Candidate, c.Base} {
		if found, err := Run(ctx, alone, nil, nil, func(*results.Result, chunk.Chunk) error { return nil }); found != nil && found.Fault != nil {
			result.Fault = found.Fault
			return err
		}
		alone.Candidate = base
	}
	fault.Source = fmt.Sprintf("while they ran together, %s or %s", c.Candidate.Candidate.Source, base)
	return fault
}
