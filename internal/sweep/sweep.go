// Package sweep is the job that compares candidates with a reference, and the fold that makes results of its parts.
package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/judge"
	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/recording"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
)

// keptBacklog is the engine's backlog for parts that hold compressed outputs beside their tallies.
const keptBacklog = 16

// run is a pool whose policy is resolved.
type run struct {
	*engine.Pool
	plan  engine.Plan
	notes []string
}

// start opens a sweep, which the caller closes. Its reference is the oracle unless the plan has another.
func start(ctx context.Context, plan engine.Plan, options engine.Options) (*run, error) {
	if options.Digests = len(options.Others) == 0; plan.Reference == nil {
		plan.Reference = source.Exact()
	}
	pool, err := engine.Start(ctx, plan, options)
	if err != nil {
		return nil, err
	}
	unjudged, err := judge.Resolve(plan.Suite, &pool.Plan, pool.Inputs, pool.Candidate, pool.Reference)
	if err != nil {
		pool.Close()
		return nil, err
	}
	notes := slices.Concat(plan.Notes, pool.Notes, pool.Candidate.Notes, pool.Reference.Notes, unjudged)
	if engine.IsSearch(plan.Suite) {
		notes = append(notes, lowerBound)
	}
	return &run{pool, plan, notes}, nil
}

// Run is runner.SweepFrom. If keep is set, save also gets the chunk that it makes of each task's outputs, or of the
// digests of their exact bits, so that one pass gives a result and a recording. Symmetry, which would take the inputs out
// of order, is then not checked.
func Run(ctx context.Context, plan engine.Plan, keep *recording.Builder, earlier *results.Result, save func(*results.Result, chunk.Chunk) error) (*results.Result, error) {
	options := engine.Options{Searches: keep == nil}
	if plan.Symmetry = plan.Symmetry && keep == nil; keep != nil && !keep.DigestsOnly {
		options.Backlog = keptBacklog
	}
	if earlier != nil {
		plan = asBegun(plan, earlier.Plan)
	}
	r, err := start(ctx, plan, options)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	result := r.emptyResult()
	if earlier != nil {
		if err := r.adopt(result, earlier); err != nil {
			return nil, fmt.Errorf("%w: %w", engine.ErrCannotResume, err)
		}
		if result.Complete && !judgedNothing(result) {
			return result, nil
		}
	}
	began, before := time.Now(), result.Seconds
	mixing, notes := r.mixingOf(ctx, 0)
	if result.Notes = append(result.Notes, notes...); unmixed(earlier) && len(mixing.Neighbours) > 0 {
		result.Notes = append(result.Notes, "the part that the first release ran was not run beside unlike values")
	}
	floors := r.floors(ctx)
	fold := func(t engine.Task, p part) error {
		if err := addTask(result, t, p.Tallies[0]); err != nil {
			return err
		}
		noteShortList(result, floors, 0)
		result.Seconds = before + secondsSince(began)
		return save(result, p.Chunk)
	}
	if j := (job{Keep: keep, Mixing: mixing, Floors: floors}); engine.IsSearch(plan.Suite) {
		err = r.search(ctx, j, result, fold)
	} else {
		err = engine.Each(ctx, r.Pool, &j, result.TasksDone, fold)
	}
	result.Fault, _ = errors.AsType[*results.Fault](err)
	if result.Fault != nil && result.Fault.Input == "" && len(mixing.Neighbours) > 0 {
		result.Fault.Detail += "; it may need the unlike values that inputs are run beside"
	}
	if result.Add(nil); judgedNothing(result) {
		return nil, NothingJudgedError{result}
	}
	return result, err
}

// NothingJudgedError is the error of a finished sweep in which no input was judged. It holds the result for a caller
// whose sweep is only a part of a test.
type NothingJudgedError struct{ Result *results.Result }

func (e NothingJudgedError) Error() string {
	return merging.NothingJudged(e.Result.Plan.Policy.Profile, e.Result.Function).Error()
}

func judgedNothing(r *results.Result) bool {
	return r.Complete && (r.Plan.Policy.Profile != "" || r.Plan.Suite.Formula != "") && r.Shard.Count <= 1 &&
		!slices.ContainsFunc(r.Modes, func(m results.Mode) bool { return m.Unjudged < m.Inputs })
}

// addTask adds one candidate's tallies of a task to its result, if they count every input.
func addTask(result *results.Result, t engine.Task, tallies []results.Mode) error {
	var counted uint64
	for _, tally := range tallies {
		counted += tally.Inputs
	}
	if counted != t.Size() {
		return fmt.Errorf("internal error: %d inputs of %s were counted, not %d", counted, t.Inputs, t.Size())
	}
	result.TasksDone++
	result.Add(tallies)
	return nil
}

// secondsSince rounds to milliseconds, as results do.
func secondsSince(began time.Time) float64 {
	return time.Since(began).Round(time.Millisecond).Seconds()
}

// emptyResult returns the first candidate's result before any task.
func (r *run) emptyResult() *results.Result {
	result := &results.Result{
		Plan: r.Plan, Shard: r.plan.Shard, Planned: r.Planned, Candidate: r.Candidate.Side, Reference: r.Reference.Side,
		Notes: slices.Clone(r.notes), Counted: "inputs", ErrorUnit: "steps",
	}
	if r.Digests() != nil {
		result.Counted, result.ErrorUnit = "blocks", "none"
	} else if r.Reference.Exact || r.Reference.Measures {
		result.ErrorUnit = "ulp"
	}
	var planned []results.Range
	for _, class := range r.plan.Suite.Ranges() {
		if len(r.Inputs.Intersect(class.Set)) > 0 {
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
	for t := range r.Tasks {
		if left--; left >= 0 || earlier.Complete {
			done += t.Size()
		}
	}
	if done != earlier.Inputs || earlier.Planned != result.Planned {
		return errors.New("its count of inputs does not match its tasks")
	}
	result.TasksDone, result.SearchState, result.Seconds = earlier.TasksDone, earlier.SearchState, earlier.Seconds
	result.Add(earlier.Modes)
	return nil
}

// asBegun returns the plan with the sample and the built-in profile that the first release began it with, if it did.
func asBegun(plan engine.Plan, begun results.Plan) engine.Plan {
	if plan.Suite == nil {
		return plan
	}
	plan.Notes = slices.Clone(plan.Notes)
	if plan.Sampling == nil && begun.Depth == plan.Depth && engine.IsOutdated(plan, begun.Sampling) {
		plan.Sampling = &begun.Sampling
		plan.Notes = append(plan.Notes, "the run was begun with the first version of the quick sample, and keeps to it; "+
			"start it afresh to get everyday values and thresholds too")
	}
	names := func(p results.Policy) bool {
		return slices.ContainsFunc(p.Limits, func(l results.Limit) bool { return l.Standard == p.Profile })
	}
	if plan.Policy.Profile != "" && plan.Policy.Profile == begun.Policy.Profile && names(plan.Policy) && !names(begun.Policy) {
		plan.Policy.Limits, plan.Policy.Known = begun.Policy.Limits, begun.Policy.Known
		plan.Notes = append(plan.Notes, fmt.Sprintf("the run was begun under an earlier reading of %s, and keeps to it; "+
			"start it afresh to get the corrected one", plan.Policy.Profile))
	}
	return plan
}

// unmixed reports whether earlier work, which may be nil, has inputs of which none was run beside unlike values.
func unmixed(earlier *results.Result) bool {
	return earlier != nil && slices.ContainsFunc(earlier.Modes, func(m results.Mode) bool { return m.Inputs > m.Unjudged && m.Mixed == 0 })
}
