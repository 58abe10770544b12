package runner

import (
	"context"
	"errors"
	"slices"
	"time"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
)

// SweepEach returns what [Sweep] would for each of several candidates, in place of the plan's own. The reference is
// computed once for all those that run in the same modes under the same policy. One that fails does not stop the others.
func SweepEach(ctx context.Context, plan Plan, candidates ...source.Source) ([]*results.Result, []error) {
	all, errs := make([]*results.Result, len(candidates)), make([]error, len(candidates))
	var teams []team
	for i, candidate := range candidates {
		plan.Candidate = candidate
		var r *engine.Run
		if r, errs[i] = engine.Start(ctx, plan, engine.Work{}); errs[i] != nil {
			continue
		}
		r.Close()
		if all[i] = r.EmptyResult(); r.Infos[0].Coverage != nil || r.Infos[1].Digests != nil {
			continue // what a file covers shapes its tasks
		}
		at := slices.IndexFunc(teams, func(t team) bool { return len(t.results[0].Plan.Changes(r.Plan)) == 0 })
		if at < 0 {
			at, teams = len(teams), append(teams, team{})
		}
		teams[at] = team{candidates: append(teams[at].candidates, candidate), results: append(teams[at].results, all[i])}
	}
	for i := range teams {
		teams[i].fault, _ = errors.AsType[*results.Fault](teams[i].sweep(ctx, plan))
	}
	// Whatever is left goes on alone, which also finds the one to blame for a team's failure.
	for i, candidate := range candidates {
		if errs[i] != nil || all[i].Complete {
			continue
		}
		plan.Candidate = candidate
		var further *results.Result
		if further, errs[i] = SweepFrom(ctx, plan, all[i], nil); further != nil {
			*all[i] = *further
		}
	}
	for _, t := range teams {
		if t.fault == nil || slices.ContainsFunc(t.results, func(r *results.Result) bool { return r.Fault != nil }) {
			continue
		}
		t.fault.Source = "while they ran together, one of the sources"
		for _, result := range t.results {
			result.Fault, errs[slices.Index(all, result)] = t.fault, t.fault
			result.Add(nil)
		}
	}
	return all, errs
}

// A team is candidates whose plans settled alike, and their results so far.
type team struct {
	candidates []source.Source
	results    []*results.Result
	fault      *results.Fault
}

func (t team) sweep(ctx context.Context, plan Plan) error {
	if len(t.candidates) == 1 {
		return nil
	}
	plan.Candidate = t.candidates[0]
	r, err := engine.Start(ctx, plan, engine.Work{Others: t.candidates[1:]})
	if err != nil {
		return err
	}
	defer r.Close()
	for i, info := range slices.Concat(r.Infos[:1], r.Infos[2:]) {
		opened := results.Result{Plan: r.Plan, Candidate: info.Side, Reference: r.Infos[1].Side}
		err = errors.Join(err, t.results[i].SameSweep(&opened))
	}
	if err != nil {
		return err
	}
	began := time.Now()
	return r.Each(ctx, 0, func(done engine.Task, o engine.Outcome) error {
		for i, result := range t.results {
			if err := engine.AddTask(result, done, o.Tallies[i]); err != nil {
				return err
			}
			result.Seconds = engine.SecondsSince(began)
		}
		return nil
	})
}
