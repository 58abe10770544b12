package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/recording/set"
	"everyfloat.example/everyfloat/internal/request"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
)

// Sweeper runs every plan of a request.
type Sweeper struct {
	Request request.Request
	Names   []string // of the candidates, as the user wrote them
	// Accepts, if it is set, may refuse the plans before any is run.
	Accepts func(context.Context, []runner.Plan) error
	// Alone runs a plan that shares its reference with no other. It may keep a checkpoint.
	Alone func(context.Context, runner.Plan) (*results.Result, error)
	// Progress returns a plan's Progress, and a function to call at its end.
	Progress func(label string) (update func(done, total uint64), wipe func())
	// Command returns the command line that reproduces a result.
	Command func(function string, candidate int) []string
}

// Run returns what was found, with all the errors. A function that a source lacks is an error only if it was named, or
// if the reference is a set of recordings that holds it. The output is nil if nothing could be run.
func (s Sweeper) Run(ctx context.Context) (*Output, error) {
	for i, name := range s.Names {
		if slices.Contains(s.Names[:i], name) {
			return nil, fmt.Errorf("--impl %s is given twice; name each candidate once", name)
		}
	}
	plans, skipped, err := s.Request.Plans(ctx)
	if err == nil && s.Accepts != nil {
		err = s.Accepts(ctx, plans)
	}
	if err != nil {
		return nil, err
	}
	if len(plans) > 1 || s.Request.All() {
		return s.survey(ctx, plans, &Survey{Skipped: skipped})
	}
	found, errs := s.sweepEach(ctx, plans)
	if found[0] == nil {
		return nil, errs[0]
	}
	return &Output{One: found[0]}, errs[0]
}

func (s Sweeper) survey(ctx context.Context, all []runner.Plan, table *Survey) (*Output, error) {
	var failures []error
	ran := make([]bool, len(s.Names))
	for plans := range slices.Chunk(all, len(s.Names)) {
		found, errs := s.sweepEach(ctx, plans)
		for i, err := range errs {
			label, inParts := plans[i].Suite.Name(), plans[i].Suite.Spec().Results != nil
			if errors.Is(err, session.ErrLacks) {
				label = plans[i].Suite.Spec().CName()
			}
			if len(plans) > 1 {
				label += " of " + s.Names[i]
			}
			switch {
			case found[i] != nil: // its tallies count, whatever stopped it
			case errors.Is(err, session.ErrLacks) && set.Holds(plans[i].Reference, plans[i].Suite.Name()):
				err = fmt.Errorf("the reference holds it, but the candidate does not: %w", err)
			case errors.Is(err, session.ErrLacks) && inParts && slices.Contains(table.Missing, label):
				continue
			case errors.Is(err, session.ErrLacks):
				if table.Missing = append(table.Missing, label); s.Request.All() {
					table.Suggestions.Add(label, err.Error())
					continue
				}
			case len(table.Results) == 0 && len(plans) == 1 && ctx.Err() == nil:
				return nil, err
			}
			if err != nil {
				err = fmt.Errorf("%s: %w", label, err)
			}
			if found[i] != nil {
				NameByPattern(found[i], plans[i].Candidate, plans[i].Reference)
			}
			failures, ran[i] = append(failures, err), true
			table.Add(found[i], err)
		}
		if ctx.Err() != nil || errors.Is(errs[0], engine.ErrOutOfTime) {
			table.Add(nil, errors.New("the remaining functions were not run"))
			break
		}
	}
	if err := OnlyInPart(table.Results); err != nil && s.Request.All() && len(table.Errors) == 0 {
		failures = append(failures, err)
		table.Add(nil, err)
	}
	// A candidate with none of the functions would otherwise pass untested, among others that pass.
	if at := slices.Index(ran, false); at >= 0 && len(table.Errors) == 0 {
		err := fmt.Errorf("%s has none of the functions", s.Names[at])
		failures = append(failures, table.Suggestions.Explain(err))
		table.Add(nil, err)
	}
	return &Output{Several: table}, cmp.Or(errors.Join(failures...), context.Cause(ctx))
}

// NameByPattern gives each side of a result one name for all functions, by which a table groups its results.
func NameByPattern(r *results.Result, candidate, reference source.Source) {
	for side, s := range map[*results.Side]source.Source{&r.Candidate: candidate, &r.Reference: reference} {
		if s != nil && session.IsPattern(s.String()) {
			side.Source = s.String()
		}
	}
}

// sweepEach runs the plans of one function, together if they have one reference.
func (s Sweeper) sweepEach(ctx context.Context, plans []runner.Plan) ([]*results.Result, []error) {
	found, errs := make([]*results.Result, len(plans)), make([]error, len(plans))
	// A reference that the request does not name was made by a profile, perhaps from the candidate.
	if len(plans) > 1 && (s.Request.Reference != nil || plans[0].Reference == nil) {
		s.withProgress(plans[0], func(plan runner.Plan) { found, errs = runner.SweepEach(ctx, plan, s.Request.Candidates...) })
	} else {
		for i, plan := range plans {
			s.withProgress(plan, func(plan runner.Plan) { found[i], errs[i] = s.Alone(ctx, plan) })
		}
	}
	for i, result := range found {
		if result != nil {
			result.Command = s.Command(result.Function, i)
			result.Add(nil)
		}
	}
	return found, errs
}

func (s Sweeper) withProgress(plan runner.Plan, run func(runner.Plan)) {
	var wipe func()
	plan.Progress, wipe = s.Progress(plan.Suite.Name())
	defer wipe()
	run(plan)
}
