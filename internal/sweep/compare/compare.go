// Package compare asks, of each function of a request, whether a candidate is any worse than its base.
package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/request"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/sweep"
	"everyfloat.example/everyfloat/internal/sweep/survey"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
)

// Comparer runs every plan of a request beside a base.
type Comparer struct {
	Request request.Request
	Base    source.Source
	// Progress returns a plan's Progress, and a function to call at its end.
	Progress func(label string) (update func(done, total uint64), wipe func())
	// Command returns the command line that compares one function.
	Command func(function string) []string
}

// Run returns what was found, with all the errors. The report is nil if nothing could be run.
func (c Comparer) Run(ctx context.Context) (*Report, error) {
	plans, skipped, err := c.Request.Plans(ctx)
	if err != nil {
		return nil, err
	}
	report := &Report{Version: formatVersion, Skipped: skipped}
	var failures []error
	for _, plan := range plans {
		name := plan.Suite.Name()
		var wipe func()
		plan.Progress, wipe = c.Progress(name)
		found, err := sweep.Compare(ctx, plan, c.Base)
		switch wipe(); {
		case found != nil:
			found.SetCommand(c.Command(name))
			if isSameCode(found.Base.Candidate.Origin, found.Candidate.Candidate.Origin) {
				found.Base.Notes = append(found.Base.Notes, "the base and the candidate are the same code; if they should differ, check the paths of both, and of their headers")
			}
			if len(plans) > 1 {
				survey.NameByPattern(found.Base, c.Base, plan.Reference)
				survey.NameByPattern(found.Candidate, plan.Candidate, plan.Reference)
			}
			report.add(found)
		case errors.Is(err, session.ErrLacks):
			// To have lost a function is no reason to pass.
			if inBase, inCandidate := c.whoHas(ctx, plan); inBase && !inCandidate {
				err = fmt.Errorf("the base has it, but the candidate does not: %w", err)
			} else if c.Request.All() {
				name = plan.Suite.Spec().CName()
				report.Suggestions.Add(name, err.Error())
				report.Missing, err = slices.Compact(append(report.Missing, name)), nil
				if inCandidate && !inBase {
					report.New = slices.Compact(append(report.New, name))
				}
			}
		case len(report.Comparisons) == 0:
			return nil, err
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", name, err))
			report.Errors = append(report.Errors, failures[len(failures)-1].Error())
		}
		if ctx.Err() != nil {
			failures = append(failures, context.Cause(ctx))
			break
		}
	}
	if err := survey.OnlyInPart(report.results()); err != nil && c.Request.All() && len(failures) == 0 {
		failures, report.Errors = append(failures, err), append(report.Errors, err.Error())
	}
	if len(report.Comparisons) == 0 && len(failures) == 0 {
		failures = append(failures, report.Suggestions.Explain(errors.New("the sources have no function in common")))
	}
	if report.Complete = len(failures) == 0; len(report.Comparisons) == 0 {
		report = nil
	}
	return report, errors.Join(failures...)
}

// whoHas reports which sides have the plan's function.
func (c Comparer) whoHas(ctx context.Context, plan engine.Plan) (base, candidate bool) {
	_, candidateErr := engine.Inspect(ctx, plan)
	plan.Candidate = c.Base
	_, baseErr := engine.Inspect(ctx, plan)
	return !errors.Is(baseErr, session.ErrLacks), candidateErr == nil
}

// isSameCode reports whether two origins differ at most in where the library lies.
func isSameCode(a, b results.Origin) bool {
	a.Library = b.Library
	return a.SHA256 != "" && len(a.Changes(b)) == 0
}
