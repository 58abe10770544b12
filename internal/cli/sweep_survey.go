package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/nightly/checkpoint"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/sweep/survey"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// survey sweeps several functions or candidates. A function that a source lacks is an error only if it was named.
func (c *sweepCommand) survey(cmd *cobra.Command, names []string, all bool, format format) error {
	var table survey.Survey
	functions, err := c.surveyPlans(cmd, names, all, &table)
	if err != nil {
		return err
	}
	var failures []error
	ran := make([]bool, len(functions[0]))
	for _, plans := range functions {
		found, errs := c.sweepEach(cmd, plans)
		for i, err := range errs {
			label := plans[i].Suite.Name()
			if len(plans) > 1 {
				label += " of " + c.impls[i]
			}
			if errors.Is(err, session.ErrLacks) {
				if table.Missing = append(table.Missing, label); all {
					continue
				}
			} else if found[i] == nil && len(table.Results) == 0 && len(plans) == 1 && cmd.Context().Err() == nil {
				return c.resume.end(err)
			}
			if err != nil {
				err = fmt.Errorf("%s: %w", label, err)
			}
			failures, ran[i] = append(failures, err), true
			table.Add(found[i], err)
		}
		if cmd.Context().Err() != nil || errors.Is(errs[0], checkpoint.ErrOutOfTime) {
			table.Add(nil, errors.New("the remaining functions were not run"))
			break
		}
	}
	// Among others that pass, a candidate with none of the functions would pass untested.
	if at := slices.Index(ran, false); at >= 0 && table.Complete {
		failures = append(failures, fmt.Errorf("%s has none of the functions", c.impls[at]))
		table.Add(nil, failures[len(failures)-1])
	}
	if err := format.several(&table, cmd.OutOrStdout()); err != nil {
		return err
	}
	if err := c.resume.end(cmp.Or(errors.Join(failures...), context.Cause(cmd.Context()))); err != nil {
		return err
	}
	return verdictError(table.Complete, table.Mismatches)
}

// surveyPlans returns, for each function, a plan for each candidate. It notes in the survey those that it skips.
func (c *sweepCommand) surveyPlans(cmd *cobra.Command, names []string, all bool, table *survey.Survey) (functions [][]runner.Plan, err error) {
	for i, impl := range c.impls {
		switch {
		case slices.Contains(c.impls[:i], impl):
			return nil, fmt.Errorf("--impl %s is given twice", impl)
		case i > 0 && c.resume.folder != "":
			return nil, errors.New("--checkpoint takes one candidate; everyfloat nightly resumes a run of several")
		}
	}
	if len(c.impls) == 0 {
		return nil, errNoCandidate
	}
	if all {
		names = nil
		for _, s := range suites.All() {
			names = append(names, s.Name())
		}
	}
	var firstRefusal error
	for _, name := range names {
		plans := make([]runner.Plan, len(c.impls))
		for i, impl := range c.impls {
			if plans[i], err = c.sweepPlan(cmd, name, impl); err != nil {
				break
			}
		}
		switch {
		case err == nil:
			functions = append(functions, plans)
		case all && errors.Is(err, errNotApplicable):
			table.Skipped = append(table.Skipped, name)
			firstRefusal = cmp.Or(firstRefusal, err)
		default:
			return nil, err
		}
	}
	if len(functions) == 0 {
		return nil, firstRefusal
	}
	return functions, nil
}

// sweepEach runs the plans of one function, together unless a profile has given them different references.
func (c *sweepCommand) sweepEach(cmd *cobra.Command, plans []runner.Plan) ([]*results.Result, []error) {
	found, errs := make([]*results.Result, len(plans)), make([]error, len(plans))
	shared := plans[0]
	if len(plans) == 1 || slices.ContainsFunc(plans, func(p runner.Plan) bool { return fmt.Sprint(p.Reference) != fmt.Sprint(shared.Reference) }) {
		for i, plan := range plans {
			found[i], errs[i] = c.sweep(cmd, plan, c.impls[i])
		}
		return found, errs
	}
	var candidates []source.Source
	for _, plan := range plans {
		candidates = append(candidates, plan.Candidate)
	}
	var wipe func()
	shared.Progress, wipe = showProgress(cmd, shared.Suite.Name())
	found, errs = runner.SweepEach(cmd.Context(), shared, candidates...)
	wipe()
	for i, result := range found {
		noteCommand(cmd, result, c.impls[i])
	}
	return found, errs
}
