package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/study"
	"everyfloat.example/everyfloat/internal/render/plot"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/suites"
)

const mostFits = 24

var asinReductions = map[string]fit.Reduction{
	"float64": {Kind: fit.InFloat64}, "float32": {Kind: fit.InFloat32},
	"split": {Kind: fit.SplitConstant}, "compensated": {Kind: fit.Compensated, Kept: 12},
}

func (c *fitCommand) approximate(cmd *cobra.Command, function string) error {
	recipes, err := c.recipes(cmd)
	if err != nil {
		return err
	}
	plotFormat, err := plot.Format(c.plot)
	if err != nil && c.plot != "" {
		return err
	}
	s, err := c.newStudy(cmd, function)
	if err != nil {
		return err
	}
	if c.degrees == nil {
		err = s.Lowest(cmd.Context(), recipes[0], c.maxULP)
	} else {
		err = s.Compare(cmd.Context(), recipes)
	}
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

func (c *fitCommand) newStudy(cmd *cobra.Command, function string) (*study.Study, error) {
	base, err := c.plan(cmd, function, "exact") // a plan needs a candidate, which each sweep replaces
	if err != nil {
		return nil, err
	}
	reduction, ok := asinReductions[c.reduction]
	if !ok {
		return nil, words.Unknown("reduction", c.reduction, slices.Sorted(maps.Keys(asinReductions)))
	}
	if base.Ranges != nil {
		if err := refuseFlags(cmd, "is for a whole asinf, and does not go with --range", "reduction"); err != nil {
			return nil, err
		}
	}
	request := study.Request{
		Suite: base.Suite, Inputs: base.Ranges, Form: c.form, Centre: c.centre, Absolute: c.absolute,
		Order: fit.Order{FMA: c.fma, Reduction: reduction}, Depth: suites.Full,
		Sweep: func(ctx context.Context, label string, plan runner.Plan) (*results.Result, error) {
			var wipe func()
			plan.Jobs = base.Jobs
			plan.Progress, wipe = showProgress(cmd, label)
			defer wipe()
			return runner.Sweep(ctx, plan)
		},
	}
	if c.quick {
		request.Depth = suites.Quick
	}
	return study.New(request)
}

// recipes pairs each method with the degrees that it takes, and with the points if it expands about one.
func (c *fitCommand) recipes(cmd *cobra.Command) (recipes []fit.Recipe, err error) {
	degrees, err := c.degreesToFit(cmd)
	if err != nil {
		return nil, err
	}
	for _, name := range c.methods {
		method, err := fit.ParseMethod(name)
		if err != nil {
			return nil, err
		}
		points := []float64{0}
		if method.Expands() && c.at != nil {
			points = c.at
		}
		if !slices.ContainsFunc(degrees, method.Takes) {
			return nil, fmt.Errorf("%s cannot have degree %v: pade makes ratios such as 2/1, and taylor and chebyshev make polynomials", method, degrees[0])
		}
		for _, d := range slices.DeleteFunc(slices.Clone(degrees), func(d fit.Degree) bool { return !method.Takes(d) }) {
			for _, at := range points {
				recipes = append(recipes, fit.Recipe{Method: method, Degree: d, At: at})
			}
		}
	}
	for _, d := range degrees {
		if !slices.ContainsFunc(recipes, func(r fit.Recipe) bool { return r.Degree == d }) {
			return nil, fmt.Errorf("none of the methods can have degree %v", d)
		}
	}
	switch {
	case c.at != nil && !slices.ContainsFunc(recipes, func(r fit.Recipe) bool { return r.Method.Expands() }):
		return nil, errors.New("--at needs the method taylor or pade")
	case c.degrees == nil && len(recipes) > 1:
		return nil, errors.New("a search for the lowest degree takes one method and one point; give --degree to compare several")
	case len(recipes) > mostFits:
		return nil, fmt.Errorf("that is %d fits, and the limit is %d", len(recipes), mostFits)
	}
	return recipes, nil
}

func (c *fitCommand) degreesToFit(cmd *cobra.Command) ([]fit.Degree, error) {
	if len(c.degrees) > 0 {
		if err := refuseFlags(cmd, "is for finding a degree, and does not go with --degree", "max-ulp", "denominator"); err != nil {
			return nil, err
		}
		return parseDegrees(c.degrees)
	}
	if !(c.maxULP >= 0.5) || math.IsInf(c.maxULP, 0) {
		return nil, fmt.Errorf("--max-ulp must be finite and at least 0.5, the error of correct rounding, not %g", c.maxULP)
	}
	c.degrees = nil
	return parseDegrees([]string{fmt.Sprintf("0/%d", c.denominator)})
}

func parseDegrees(texts []string) (degrees []fit.Degree, err error) {
	degrees = make([]fit.Degree, len(texts))
	for i, text := range texts {
		if degrees[i], err = fit.ParseDegree(text); err != nil {
			return nil, err
		}
	}
	return degrees, nil
}
