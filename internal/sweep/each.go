package sweep

import (
	"context"
	"errors"
	"slices"
	"time"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/judge"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
)

// Each is runner.SweepEach.
func Each(ctx context.Context, plan engine.Plan, candidates ...source.Source) ([]*results.Result, []error) {
	all, errs := make([]*results.Result, len(candidates)), make([]error, len(candidates))
	var groups []group
	infos := make([]session.Info, len(candidates))
	for i, candidate := range candidates {
		plan.Candidate = candidate
		var r *run
		if r, errs[i] = start(ctx, plan, engine.Options{Searches: true}); errs[i] != nil {
			continue
		}
		r.Close()
		infos[i] = r.Candidate
		if all[i] = r.emptyResult(); r.Candidate.Coverage != nil || r.Reference.Digests != nil || engine.IsSearch(plan.Suite) {
			continue // what a file covers shapes its tasks, and each search goes its own way
		}
		at := slices.IndexFunc(groups, func(t group) bool { return len(t.results[0].Plan.Changes(r.Plan)) == 0 })
		if at < 0 {
			at, groups = len(groups), append(groups, group{})
		}
		groups[at] = group{candidates: append(groups[at].candidates, candidate), results: append(groups[at].results, all[i])}
	}
	for i, info := range infos {
		if _, err := session.CheckOverrides(info, infos); err != nil {
			all[i], errs[i] = nil, err
		}
	}
	for i := range groups {
		groups[i].fault, _ = errors.AsType[*results.Fault](groups[i].sweep(ctx, plan))
	}
	// Whatever is left goes on alone, which also finds the one to blame for a group's failure.
	for i, candidate := range candidates {
		if errs[i] != nil || all[i].Complete && !judgedNothing(all[i]) {
			continue
		}
		plan.Candidate = candidate
		var earlier *results.Result
		if all[i].Inputs > 0 {
			earlier = all[i]
		}
		var further *results.Result
		if further, errs[i] = Run(ctx, plan, nil, earlier, func(*results.Result, chunk.Chunk) error { return nil }); further != nil {
			*all[i] = *further
		} else if all[i].Complete {
			all[i] = nil
		}
	}
	for _, t := range groups {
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

// A group is candidates whose plans resolved alike, and their results so far.
type group struct {
	candidates []source.Source
	results    []*results.Result
	fault      *results.Fault
}

func (t group) sweep(ctx context.Context, plan engine.Plan) error {
	if len(t.candidates) == 1 {
		return nil
	}
	plan.Candidate = t.candidates[0]
	r, err := start(ctx, plan, engine.Options{Others: t.candidates[1:]})
	if err != nil {
		return err
	}
	defer r.Close()
	for i, info := range slices.Concat([]session.Info{r.Candidate}, r.Others) {
		opened := results.Result{Plan: r.Plan, Candidate: info.Side, Reference: r.Reference.Side}
		err = errors.Join(err, t.results[i].SameSweep(&opened))
	}
	if err != nil {
		return err
	}
	began := time.Now()
	var mixing judge.Mixing
	for side := range t.candidates {
		own, notes := r.mixingOf(ctx, side)
		if notes != nil {
			return nil // each goes on alone, so that one's limits are not put on the others
		}
		if own.Neighbours != nil {
			mixing = own
		}
	}
	floors := r.floors(ctx)
	return engine.Each(ctx, r.Pool, &job{Mixing: mixing, Floors: floors}, 0, func(done engine.Task, p part) error {
		for i, result := range t.results {
			if err := addTask(result, done, p.Tallies[i]); err != nil {
				return err
			}
			noteShortList(result, floors, i)
			result.Seconds = secondsSince(began)
		}
		return nil
	})
}
