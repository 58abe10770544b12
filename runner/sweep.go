package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"everyfloat.example/everyfloat/internal/chunk"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
)

// Sweep compares the candidate with the reference. If it stops early, because ctx ended or a source failed, it returns
// the error with an incomplete result of what was finished. If it cannot start, the result is nil.
func Sweep(ctx context.Context, plan Plan) (*results.Result, error) {
	return SweepFrom(ctx, plan, nil, nil)
}

// SweepFrom is [Sweep] going on from an earlier result of the same plan on the same code, if that is not nil. It passes
// the result so far to save after each task, if that is not nil; save must not keep it.
func SweepFrom(ctx context.Context, plan Plan, earlier *results.Result, save func(*results.Result) error) (*results.Result, error) {
	return sweepFrom(ctx, plan, earlier, func(sofar *results.Result, _ chunk.Chunk) error {
		if save == nil {
			return nil
		}
		return save(sofar)
	})
}

func sweepFrom(ctx context.Context, plan Plan, earlier *results.Result, save func(*results.Result, chunk.Chunk) error) (*results.Result, error) {
	if plan.Reference == nil {
		plan.Reference = source.Exact()
	}
	r, err := start(ctx, plan, compare, nil)
	if err != nil {
		return nil, err
	}
	defer r.close()
	result := r.emptyResult()
	if earlier != nil {
		if err := r.adopt(result, earlier); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrCannotResume, err)
		}
		if result.Complete {
			return result, nil
		}
	}
	began, before := time.Now(), result.Seconds
	err = r.each(ctx, result.TasksDone, func(t task, o outcome) error {
		if err := addTask(result, t, o.Tallies[0]); err != nil {
			return err
		}
		result.Seconds = before + secondsSince(began)
		return save(result, o.Chunk)
	})
	result.Fault, _ = errors.AsType[*results.Fault](err)
	result.Add(nil)
	return result, err
}

func addTask(result *results.Result, t task, tallies []results.Mode) error {
	var counted uint64
	for _, tally := range tallies {
		counted += tally.Inputs
	}
	if counted != t.size() {
		return fmt.Errorf("internal error: %d inputs of %s were counted, not %d", counted, t.Inputs, t.size())
	}
	result.TasksDone++
	result.Add(tallies)
	return nil
}

func secondsSince(began time.Time) float64 {
	return time.Since(began).Round(time.Millisecond).Seconds()
}

func (r *run) emptyResult() *results.Result {
	result := &results.Result{
		Plan: r.Plan, Shard: r.plan.Shard, Planned: r.planned, Candidate: r.Infos[0].Side, Reference: r.Infos[1].Side,
		Notes: slices.Concat(r.plan.Notes, r.Notes), Counted: "inputs", ErrorUnit: "steps",
	}
	if r.digests() != nil {
		result.Counted, result.ErrorUnit = "blocks", "none"
	} else if r.Infos[1].Exact {
		result.ErrorUnit = "ulp"
	}
	inputs := plannedInputs(r.plan.Suite, r.Plan)
	var planned []results.Range
	for _, class := range r.plan.Suite.Ranges() {
		if len(inputs.Intersect(class.Set)) > 0 {
			planned = append(planned, results.Range{Name: class.Name})
		}
	}
	for _, m := range ranges.AllModes() {
		if slices.Contains(r.Plan.Modes, m) {
			result.Modes = append(result.Modes, results.Mode{Mode: m, Ranges: slices.Clone(planned)})
		} else {
			result.ModesNotRun = append(result.ModesNotRun, m)
		}
	}
	result.Add(nil)
	return result
}

// adopt takes over what an earlier run finished, once it is sure that this is exactly the first tasks of this one.
func (r *run) adopt(result, earlier *results.Result) error {
	if err := earlier.SameSweep(result); err != nil {
		return err
	}
	if earlier.Shard != result.Shard {
		return fmt.Errorf("it was shard %s, and this is shard %s", earlier.Shard, result.Shard)
	}
	var done uint64
	left := earlier.TasksDone
	for t := range r.tasks {
		if left--; left >= 0 || earlier.Complete {
			done += t.size()
		}
	}
	if done != earlier.Inputs || earlier.Planned != result.Planned {
		return errors.New("its count of inputs does not match its tasks")
	}
	result.TasksDone, result.Seconds = earlier.TasksDone, earlier.Seconds
	result.Add(earlier.Modes)
	return nil
}
