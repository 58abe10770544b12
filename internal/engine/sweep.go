package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// Sweep is runner.SweepFrom. If keep is Record or Digest, save also gets a chunk of each task's outputs, or of the digests
// of their exact bits, so that one pass gives a result and a recording. Symmetry, which would take the inputs out of
// order, is then not checked.
func Sweep(ctx context.Context, plan Plan, keep Operation, earlier *results.Result, save func(*results.Result, chunk.Chunk) error) (*results.Result, error) {
	r, err := Start(ctx, plan, Work{Keep: keep})
	if err != nil {
		return nil, err
	}
	defer r.Close()
	result := r.EmptyResult()
	if earlier != nil {
		if err := r.adopt(result, earlier); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrCannotResume, err)
		}
		if result.Complete {
			return result, nil
		}
	}
	began, before := time.Now(), result.Seconds
	err = r.Each(ctx, result.TasksDone, func(t Task, o Outcome) error {
		if err := AddTask(result, t, o.Tallies[0]); err != nil {
			return err
		}
		result.Seconds = before + SecondsSince(began)
		return save(result, o.Chunk)
	})
	result.Fault, _ = errors.AsType[*results.Fault](err)
	result.Add(nil)
	return result, err
}

// AddTask adds one candidate's tallies of a task to its result, if they count every input.
func AddTask(result *results.Result, t Task, tallies []results.Mode) error {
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

// SecondsSince rounds to milliseconds, as results do.
func SecondsSince(began time.Time) float64 {
	return time.Since(began).Round(time.Millisecond).Seconds()
}

// EmptyResult returns the first candidate's result before any task.
func (r *Run) EmptyResult() *results.Result {
	result := &results.Result{
		Plan: r.Plan, Shard: r.plan.Shard, Planned: r.Planned, Candidate: r.Infos[0].Side, Reference: r.Infos[1].Side,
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
func (r *Run) adopt(result, earlier *results.Result) error {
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
