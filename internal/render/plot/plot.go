// Package plot draws error signatures: the density of every input's error against its argument. docs/plots.md says how
// to read one.
package plot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/judge"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// MostSources bounds a figure's memory and size.
const MostSources = 6

// Request is what to draw.
type Request struct {
	// Plan gives all but the candidates. With a reference other than the oracle, the figure shows differences from it.
	Plan    runner.Plan
	Sources []source.Source
	Labels  []string // for the sources, in place of their names
	X       string   // Value, Bits, or empty for whichever suits the range
	Y       Limits   // the zero value fits the errors
}

// Figure is a filled histogram for each source and mode, on shared axes.
type Figure struct {
	// Sides is what ran for each source.
	Sides []results.Side

	suite       *suites.Suite
	result      suites.Type
	inputs      ranges.Set
	environment results.Environment
	reference   results.Side
	inULP       bool // errors are from the true value, and otherwise in steps from the reference's result
	x           xAxis
	y           yAxis
	layout      layout
	panels      []*panel
}

// Measure runs each source on every input. Its memory does not grow with their number, and its result does not depend on
// the number of jobs.
func Measure(ctx context.Context, r Request) (*Figure, error) {
	if err := r.complete(); err != nil {
		return nil, err
	}
	plan := r.Plan
	f := &Figure{suite: plan.Suite, result: plan.Suite.Spec().Result, inputs: plan.Ranges, environment: plan.Environment}
	f.inULP = (plan.Suite.Unary() != nil || number.Of(f.result).IsSmall()) && session.TraitsOf(plan.Reference).Oracle
	var err error
	if f.x, err = newXAxis(plan.Suite, plan.Ranges, r.X, pilotColumns); err != nil {
		return nil, err
	}
	if f.inULP && plan.Suite.Unary() != nil {
		if err := judge.NeedFinite(plan.Suite, plan.Ranges); err != nil {
			return nil, err
		}
	}
	modes, limits, err := f.pilot(ctx, r)
	if err != nil {
		return nil, err
	}
	f.layout = newLayout(len(r.Sources), len(modes))
	cell := 1
	if f.isSparse() {
		cell = 4
	}
	f.x = f.x.withColumns(f.layout.width / cell)
	f.y = newYAxis(cmp.Or(r.Y, limits), f.layout.height/cell, !f.inULP)
	for i, s := range r.Sources {
		if plan.Candidate, plan.Modes = s, modes; r.Plan.Progress != nil {
			plan.Progress = func(done, total uint64) { r.Plan.Progress(uint64(i)*total+done, uint64(len(r.Sources))*total) }
		}
		panels, ran, err := f.fill(ctx, plan)
		if err != nil {
			return nil, err
		}
		for _, p := range panels {
			if f.isSparse() {
				p.whole = plan.Ranges.Count()
			}
			if p.title = titleOf(ran.Candidate.Side); len(r.Labels) > 0 {
				p.title = r.Labels[i]
			}
		}
		f.panels, f.Sides, f.reference = append(f.panels, panels...), append(f.Sides, ran.Candidate.Side), ran.Reference.Side
	}
	if !slices.ContainsFunc(f.panels, func(p *panel) bool { return p.extremes.any() }) {
		return nil, judge.NoFinite(plan.Suite.Name()+" of "+f.Sides[0].Source, plan.Ranges)
	}
	return f, nil
}

// isSparse reports whether the function has fewer inputs than a panel has pixels. Cells are then larger, and coloured by
// their count, so that a lone input shows.
func (f *Figure) isSparse() bool { return f.suite.Size() <= 1<<16 }

// complete checks the request and fills in its defaults.
func (r *Request) complete() error {
	plan := &r.Plan
	if plan.Reference == nil {
		plan.Reference = source.Exact()
	}
	if plan.Ranges == nil {
		plan.Ranges = ranges.Span(0, plan.Suite.Size())
	}
	switch {
	case len(r.Sources) == 0 || len(r.Sources) > MostSources:
		return fmt.Errorf("a plot shows from 1 to %d sources, not %d", MostSources, len(r.Sources))
	case len(r.Labels) > 0 && len(r.Labels) != len(r.Sources):
		return fmt.Errorf("give one label for each source: there are %d and %d", len(r.Labels), len(r.Sources))
	case !plan.Suite.HasOracle() && session.TraitsOf(plan.Reference).Oracle:
		return fmt.Errorf("%s has no oracle, so its true value is unknown; --ref plots the difference from another source", plan.Suite.Name())
	case len(plan.Ranges) == 0:
		return errors.New("the range is empty; give another --range")
	}
	plan.Candidate = r.Sources[0]
	return plan.Check()
}
