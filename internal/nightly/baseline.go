package nightly

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/recording/splice"
	"everyfloat.example/everyfloat/internal/sweep"
	"everyfloat.example/everyfloat/internal/sweep/moved"
	"everyfloat.example/everyfloat/internal/text/units"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// A baseline is a recording, and beside it the result of the night that made it.
const recordingExtension, resultExtension = ".efr", ".json"

type opened struct {
	*refdata.Recording
	path string
}

// withSampleOf returns a check's plan with its baseline's quick sample, if that is an earlier version or of more ranges.
func (c Check) withSampleOf(folder string) runner.Plan {
	plan, path := c.Plan, c.fileIn(folder, recordingExtension)
	if plan.Depth != suites.Quick {
		return plan
	}
	baseline, err := refdata.Open(path)
	if err != nil {
		return plan // the merge reports one that is there and cannot be read
	}
	defer baseline.Close()
	h, theirs := baseline.Header(), plan
	theirs.Sampling = &h.Sampling
	var why string
	switch held := engine.Inputs(theirs); {
	case h.Depth != plan.Depth || !h.Suite.SameInputs(plan.Suite.Spec()) || len(held) == 0:
		return plan
	case engine.IsOutdated(plan, h.Sampling):
		why = "the first version of the quick sample, so only that was run; to get everyday values and thresholds too"
	case plan.Ranges != nil && len(plan.Ranges.Minus(h.Ranges)) == 0 && !slices.Equal(held, engine.Inputs(plan)):
		why = "a sample of more than these ranges, so only its part in them was run; to sample them afresh"
	default:
		return plan
	}
	theirs.Notes = append(slices.Clone(plan.Notes), fmt.Sprintf("the baseline holds %s, delete the baseline's two files, run a night and accept it", why))
	return theirs
}

// compareWithBaseline sets the outcome's Change, if there is a baseline. It does not run the candidate.
func compareWithBaseline(ctx context.Context, o *Outcome, c Check, tonight opened, folder string) (err error) {
	baseline := opened{path: c.fileIn(folder, recordingExtension)}
	if !files.Exists(baseline.path) {
		if files.Exists(c.fileIn(folder, resultExtension)) {
			return fmt.Errorf("%s is missing", baseline.path)
		}
		return nil
	}
	if baseline.Recording, err = refdata.Open(baseline.path); err != nil {
		return err
	}
	defer baseline.Close()
	plan, err := sharedPlan(c, tonight, baseline)
	if err != nil {
		return err
	}
	o.Change = &Change{
		Compared: tonight.Coverage().Intersect(plan.Ranges).Count() * uint64(len(plan.Modes)),
		Counted:  "inputs", Origin: baseline.Header().Origin.Changes(tonight.Header().Origin),
	}
	judged := false
	if tonight.Header().DigestsOnly || baseline.Header().DigestsOnly {
		err = changedBlocks(ctx, o.Change, plan, baseline)
	} else {
		judged, err = changedOutputs(ctx, o, c, plan, tonight, baseline)
	}
	if err != nil {
		return err
	}
	o.Change.Modes = slices.DeleteFunc(o.Change.Modes, func(m moved.Tally) bool { return m.Changed == 0 })
	for _, m := range o.Change.Modes {
		o.Change.Changed += m.Changed
	}
	accepted := readAccepted(c.fileIn(folder, resultExtension), baseline.Checksum())
	notePolicyChange(o, accepted)
	var lanesCompared bool
	o.Change.Lanes, lanesCompared = laneChanges(o.Result, accepted)
	if !lanesCompared && slices.ContainsFunc(o.Result.Modes, func(m results.Mode) bool { return m.OtherAnswers != 0 }) {
		o.Notes = append(o.Notes, "its answers in other lanes were not compared with the baseline, which was not run beside the same values")
	}
	if rate(o, accepted, judged, lanesCompared); ranAlike(o.Result, accepted) {
		o.Change.WasError = units.LargestOf(accepted, accepted.Modes...)
	}
	if rest := o.Result.Inputs - o.Change.Compared; rest > 0 {
		o.Notes = append(o.Notes, fmt.Sprintf("the baseline lacks %s of these, which were not compared with it", words.Plural(rest, "input")))
		return nil
	}
	if all := baseline.Coverage().Count() * uint64(len(baseline.Header().Modes)); all > o.Change.Compared {
		o.Notes = append(o.Notes, fmt.Sprintf("the baseline has %s more, which were not run", words.Plural(all-o.Change.Compared, "input")))
	}
	o.Change.Faults = sortFaults(o, accepted, judged, lanesCompared)
	return nil
}

// sharedPlan returns the plan that reads tonight's outputs wherever the baseline has them too.
func sharedPlan(c Check, tonight, baseline opened) (runner.Plan, error) {
	now, then := tonight.Header(), baseline.Header()
	plan := runner.Plan{
		Suite: c.Plan.Suite, Candidate: source.File(tonight.path), Depth: now.Depth, Sampling: &now.Sampling, Environment: now.Environment,
		Ranges: now.Ranges.Minus(tonight.Coverage().Minus(baseline.Coverage())),
		Modes:  slices.DeleteFunc(slices.Clone(now.Modes), func(m ranges.Mode) bool { return !slices.Contains(then.Modes, m) }),
		Jobs:   c.Plan.Jobs, Patience: c.Plan.Patience, Supervisor: c.Plan.Supervisor,
	}
	if !now.Environment.FlushToZero { // outputs alone then show no tininess
		plan.Environment.Tininess = ""
	}
	var why string
	switch {
	case !now.Suite.SameInputs(then.Suite):
		why = fmt.Sprintf("is of %s, not of %s", then.Suite, now.Suite)
	case now.Environment != then.Environment:
		why = fmt.Sprintf("was made with %s, not with %s", then.Environment, now.Environment)
	case (now.DigestsOnly || then.DigestsOnly) && now.Depth == then.Depth && !reflect.DeepEqual(now.Sampling, then.Sampling):
		why = "has a quick sample of other ranges or of another version, and digests compare only equal inputs"
	case c.Plan.Modes == nil && len(plan.Modes) < len(then.Modes):
		why = fmt.Sprintf("has the modes %s, and the sources now have only %s", words.List(then.Modes), words.List(now.Modes))
	case len(plan.Modes) == 0 || len(tonight.Coverage().Intersect(plan.Ranges)) == 0:
		why = "has none of these inputs in these modes"
	default:
		return plan, nil
	}
	return plan, fmt.Errorf("it %s; everyfloat nightly accept replaces it", why)
}

func changedBlocks(ctx context.Context, change *Change, plan runner.Plan, baseline opened) error {
	plan.Reference, plan.Policy.NaN = source.File(baseline.path), results.NaNBits
	r, err := runner.Sweep(ctx, plan)
	if err != nil {
		return err
	}
	change.Counted = "blocks"
	for _, m := range r.Modes {
		change.Modes = append(change.Modes, moved.Tally{Mode: m.Mode, Changed: m.Mismatches, Blocks: m.Blocks})
	}
	return nil
}

// changedOutputs decodes only the blocks that are stored differently. It reports whether it could judge what changed.
func changedOutputs(ctx context.Context, o *Outcome, c Check, plan runner.Plan, tonight, baseline opened) (judged bool, err error) {
	unlike, err := splice.Unlike(tonight.Recording, baseline.Recording)
	if err != nil {
		return false, err
	}
	judged = o.Result.Counted == "inputs"
	if plan.Ranges = plan.Ranges.Intersect(unlike); len(tonight.Coverage().Intersect(plan.Ranges)) == 0 {
		return judged, nil
	}
	before := source.File(baseline.path)
	if judged {
		if o.Change.Modes, err = judgeChanges(ctx, plan, before, c.Plan.Reference, o.Result); err == nil {
			return true, nil
		}
		// The machine that merges may not have the reference.
		o.Notes = append(o.Notes, "the changed outputs were not judged: "+err.Error())
	}
	plan.Reference, plan.Policy.NaN = before, results.NaNBits
	changes, err := sweep.Compare(ctx, plan, before)
	for i := 0; err == nil && i < len(changes.Modes); i++ {
		o.Change.Modes = append(o.Change.Modes, changes.Modes[i].Unjudged())
	}
	return false, err
}

// judgeChanges compares by as much of tonight's policy as outputs alone can show. The reference must still be tonight's.
func judgeChanges(ctx context.Context, plan runner.Plan, before, reference source.Source, tonight *results.Result) ([]moved.Tally, error) {
	policy := tonight.Plan.Policy
	plan.Reference, plan.Policy = reference, results.Policy{NaN: policy.NaN, Limits: policy.Limits, Known: policy.Known}
	c, err := sweep.Compare(ctx, plan, before)
	if err != nil {
		return nil, err
	}
	if changes := tonight.Reference.CodeChanges(c.Candidate.Reference); len(changes) > 0 {
		return nil, fmt.Errorf("%s has changed: %s", tonight.Reference.Source, strings.Join(changes, "; "))
	}
	return c.Modes, nil
}
