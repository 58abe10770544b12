package rounding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"everyfloat.example/everyfloat/internal/block"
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
	t, err := survey(ctx, plan)
	if err != nil {
		return nil, err
	}
	r := t.report()
	r.Source, r.Model, r.Coverage, r.Searched = plan.Candidate.String(), model.String(), coverage(plan), coverage(plan)
	// Only the oracle is sure to take inputs that the user left out.
	if t.chooseProbes(r); len(r.Alike) > 0 && plan.Ranges != nil && isExact(model) {
		plan.Candidate, plan.Reference, plan.Ranges, plan.Depth = model, nil, nil, suites.Quick
		wider, err := survey(ctx, plan)
		if err != nil {
			return nil, err
		}
		t.add(wider)
		t.chooseProbes(r)
		r.Searched += ", or " + coverage(plan)
	}
	return r, nil
}

func isExact(s source.Source) bool { return s.String() == source.Exact().String() }

func plannedInputs(plan runner.Plan) ranges.Set {
	inputs := plan.Suite.Inputs(plan.Depth)
	if plan.Ranges == nil {
		return inputs
	}
	return inputs.Intersect(ranges.NewSet(plan.Ranges...))
}

func coverage(plan runner.Plan) string {
	which := cmp.Or(plan.Suite.Spec().About, "all")
	if plan.Depth != "" && plan.Depth != suites.Full {
		which = fmt.Sprintf("the %s sample", plan.Depth)
	}
	if plan.Ranges != nil {
		which += " of " + ranges.NewSet(plan.Ranges...).String()
	}
	return fmt.Sprintf("%s (%s)", words.Plural(plannedInputs(plan).Count(), "input"), which)
}

// survey tallies the candidate against the reference, or against itself if there is none.
func survey(ctx context.Context, plan runner.Plan) (*tally, error) {
	blank := tally{suite: plan.Suite, spec: plan.Suite.Spec(), exact: isExact(cmp.Or(plan.Reference, plan.Candidate))}
	candidate := &padded{Source: plan.Candidate, asked: plan.Modes}
	if plan.Reference == nil {
		candidate.asked = ranges.AllModes()
	}
	var tallies []*tally
	_, _, err := engine.Visit(ctx, inAllModes(plan, candidate, plan.Reference), func() engine.Visitor {
		t := new(blank)
		tallies = append(tallies, t)
		return func(b *block.Block, _ []ranges.Mode, got, model *block.Outputs) error {
			model = cmp.Or(model, got)
			for _, m := range candidate.ambient {
				t.judge(int(m), b, got.Bits[m], &model.Bits)
			}
			t.vary(candidate.ambient, &got.Bits)
			t.separate(b, &model.Bits)
			return nil
		}
	})
	total := new(blank)
	for _, t := range tallies {
		total.add(t)
	}
	return total, err
}

// inAllModes keeps only the parts of a plan that say what to run and how. A shard or a policy has no meaning here.
func inAllModes(p runner.Plan, candidate, reference source.Source) runner.Plan {
	return runner.Plan{
		Suite: p.Suite, Candidate: candidate, Reference: reference, Modes: ranges.AllModes(), Ranges: p.Ranges, Depth: p.Depth,
		Environment: p.Environment, Jobs: p.Jobs, Patience: p.Patience, Progress: p.Progress, Supervisor: p.Supervisor,
	}
}

// padded lets a candidate that runs in only some modes stand beside a model that runs in all four. It leaves the outputs
// of the others unfilled.
type padded struct {
	source.Source
	asked []ranges.Mode // nil means all that it has

	settle  sync.Once
	ambient []ranges.Mode // settled by the first Open
}

func (p *padded) Open(ctx context.Context, request *session.Request) (session.Session, error) {
	own := *request
	own.Modes = p.asked
	s, err := p.Source.Open(ctx, &own)
	if err != nil {
		return nil, err
	}
	p.settle.Do(func() {
		if p.ambient = slices.Compact(slices.Sorted(slices.Values(p.asked))); len(p.asked) == 0 {
			p.ambient = s.Info().Modes
		}
	})
	if err := s.Info().Check(nil, p.ambient); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return paddedSession{s, p.ambient}, nil
}

type paddedSession struct {
	session.Session
	ambient []ranges.Mode
}

func (s paddedSession) Info() session.Info {
	info := s.Session.Info()
	info.Modes = ranges.AllModes()
	return info
}

func (s paddedSession) Fill(b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	modes = modesWhere(func(m ranges.Mode) bool { return slices.Contains(modes, m) && slices.Contains(s.ambient, m) })
	if len(modes) == 0 {
		return nil
	}
	return s.Session.Fill(b, modes, out)
}
