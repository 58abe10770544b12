package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/study"
	"everyfloat.example/everyfloat/internal/render/plot"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/suites"
)

func (c *fitCommand) approximate(cmd *cobra.Command, function string) error {
	if len(c.degrees) > 0 {
		if err := refuseFlags(cmd, "is for finding a degree, and does not go with --degree; leave one of them out", "max-ulp", "denominator"); err != nil {
			return err
		}
	}
	plotFormat, err := plot.Format(c.plot)
	if err != nil && c.plot != "" {
		return err
	}
	request, err := c.studyRequest(cmd, function)
	if err != nil {
		return err
	}
	s, err := study.Run(cmd.Context(), request)
	if err != nil {
		return err
	}
	m, err := s.Model()
	if err != nil {
		return err
	}
	if err := c.finish(cmd, &s.Report, m); err != nil {
		return err
	}
	if c.plot != "" {
		picture, err := s.Plot(plotFormat)
		if err != nil {
			return err
		}
		if err := files.WriteBytes(c.plot, picture); err != nil {
			return err
		}
	}
	if s.Met != nil && !*s.Met {
		return errMismatch
	}
	return nil
}

func (c *fitCommand) studyRequest(cmd *cobra.Command, function string) (r study.Request, err error) {
	_, base, err := c.plan(cmd, function)
	if err != nil {
		return r, err
	}
	reduction, err := study.ParseReduction(c.reduction)
	if err != nil {
		return r, err
	}
	if base.Ranges != nil {
		if err := refuseFlags(cmd, "is for a whole asinf, and does not go with --range; leave one of them out", "reduction"); err != nil {
			return r, err
		}
	}
	return study.Request{
		Suite: base.Suite, Inputs: base.Ranges, Form: c.form, Centre: c.centre, Absolute: c.absolute,
		Choice: study.Choice{Methods: c.methods, At: c.at, Degrees: c.degrees, MaxULP: c.maxULP, Denominator: c.denominator},
		Order:  fit.Order{FMA: c.fma, Choices: reduction}, Depth: cmp.Or(base.Depth, suites.Full),
		Sweep: func(ctx context.Context, label string, plan runner.Plan) (*results.Result, error) {
			var wipe func()
			plan.Jobs, plan.Supervisor = base.Jobs, base.Supervisor
			plan.Progress, wipe = showProgress(cmd, label)
			defer wipe()
			return runner.Sweep(ctx, plan)
		},
	}, nil
}
