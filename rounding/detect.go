package rounding

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// Detect runs the plan's candidate with the CPU in each of the plan's modes, and reports how it rounds.
//
// The model is the plan's reference, which must have all four modes, or else the oracle. With neither, the candidate is
// its own model, and runs in all four: the verdict is then [Follows] if its outputs depend on the ambient mode, and
// [Hidden] if they cannot reveal it.
func Detect(ctx context.Context, plan runner.Plan) (*Report, error) {
	if plan.Suite == nil || plan.Candidate == nil {
		return nil, errors.New("a plan needs a suite and a candidate")
	}
	if plan.Reference == nil && plan.Suite.HasOracle() {
		plan.Reference = source.Exact()
	}
	model := cmp.Or(plan.Reference, plan.Candidate)
	t, covered, err := survey(ctx, plan)
	if err != nil {
		return nil, err
	}
	r := t.report()
	r.Source, r.Model, r.Coverage, r.Searched = plan.Candidate.String(), model.String(), covered, covered
	// Only the oracle is sure to take inputs that the user left out.
	if t.chooseProbes(r); len(r.Alike) > 0 && plan.Ranges != nil && isExact(model) {
		plan.Candidate, plan.Reference, plan.Ranges, plan.Depth = model, nil, nil, suites.Quick
		wider, covered, err := survey(ctx, plan)
		if err != nil {
			return nil, err
		}
		t.add(wider)
		t.chooseProbes(r)
		r.Searched += ", or " + covered
	}
	return r, nil
}

func isExact(s source.Source) bool { return session.TraitsOf(s).Oracle }

func coverage(plan runner.Plan, inputs ranges.Set) string {
	which := cmp.Or(plan.Suite.Spec().About, "all")
	if plan.Depth != "" && plan.Depth != suites.Full {
		which = fmt.Sprintf("the %s sample", plan.Depth)
	}
	if plan.Ranges != nil {
		which += " of " + ranges.NewSet(plan.Ranges...).String()
	}
	return fmt.Sprintf("%s (%s)", words.Plural(inputs.Count(), "input"), which)
}

func init() { engine.Register(new(surveyJob)) }

// surveyJob runs the candidate in the task's modes, and the model in all four.
type surveyJob struct{ Exact bool }

func (j *surveyJob) Do(task engine.Task, sides *engine.Sides) (tally, error) {
	t := tally{suite: sides.Suite, spec: sides.Suite.Spec(), exact: j.Exact}
	got, model := sides.Candidate.Out, cmp.Or(sides.Reference, sides.Candidate).Out
	for b := range sides.Blocks(task.Inputs) {
		err := sides.Candidate.Fill(b, task.Modes, got)
		if err == nil && sides.Reference != nil {
			err = sides.Reference.Fill(b, ranges.AllModes(), model)
		}
		if err != nil {
			return t, err
		}
		for _, m := range task.Modes {
			t.judge(int(m), b, got.Bits[m], &model.Bits)
		}
		t.vary(task.Modes, &got.Bits)
		t.separate(b, &model.Bits)
	}
	return t, nil
}

// survey tallies the candidate against the reference, or against itself if there is none. It also says which inputs it ran.
func survey(ctx context.Context, plan runner.Plan) (_ *tally, covered string, err error) {
	run := inAllModes(plan, plan.Candidate, plan.Reference)
	if plan.Reference != nil {
		run.Modes = plan.Modes
	}
	pool, err := engine.Start(ctx, run, engine.Options{ReferenceInAllModes: true})
	if err != nil {
		return nil, "", err
	}
	defer pool.Close()
	total := &tally{suite: plan.Suite, spec: plan.Suite.Spec(), exact: isExact(cmp.Or(plan.Reference, plan.Candidate))}
	return total, coverage(plan, pool.Inputs), engine.Each(ctx, pool, &surveyJob{total.exact}, 0, func(_ engine.Task, part tally) error {
		total.add(&part)
		return nil
	})
}

// inAllModes keeps only the parts of a plan that say what to run and how. A shard or a policy has no meaning here.
func inAllModes(p runner.Plan, candidate, reference source.Source) runner.Plan {
	return runner.Plan{
		Suite: p.Suite, Candidate: candidate, Reference: reference, Modes: ranges.AllModes(), Ranges: p.Ranges, Depth: p.Depth,
		Sampling: p.Sampling, Environment: p.Environment, Jobs: p.Jobs, Patience: p.Patience, Progress: p.Progress, Supervisor: p.Supervisor,
	}
}
