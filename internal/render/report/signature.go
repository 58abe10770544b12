package report

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"everyfloat.example/everyfloat/internal/render/plot"
	"everyfloat.example/everyfloat/internal/request/sources"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// Draw runs the entry's candidate again, to give it a signature. how gives the jobs and the progress, and zoom any ranges
// to draw in place of those swept. It refuses a candidate that is no longer the code that was swept.
func (e *Entry) Draw(ctx context.Context, how runner.Plan, zoom []string) error {
	r, plan := e.Result, how
	var err error
	if plan.Suite, err = suites.FromSpec(r.Plan.Suite); err != nil {
		return err
	}
	plan.Modes, plan.Environment = r.Plan.Modes, r.Plan.Environment
	for _, text := range zoom {
		set, err := plan.Suite.ParseRange(text)
		if err != nil {
			return err
		}
		plan.Ranges = plan.Ranges.Union(set)
	}
	if len(zoom) == 0 {
		if plan.Ranges = r.Plan.Ranges; r.Plan.Depth != suites.Full {
			return errors.New("the sweep ran only a sample, and a plot runs every input; choose some with --range")
		}
	}
	candidate, err := sources.Parse(r.Candidate.Source)
	if err == nil && !plan.Suite.HasOracle() {
		plan.Reference, err = sources.Parse(r.Reference.Source)
	}
	if err != nil {
		return err
	}
	figure, err := plot.Measure(ctx, plot.Request{Plan: plan, Sources: []source.Source{candidate}, Labels: []string{e.Implementation}})
	if err != nil {
		return err
	}
	if changes := r.Candidate.CodeChanges(figure.Sides[0]); len(changes) > 0 {
		return fmt.Errorf("%s is not the code that was swept: %s", r.Candidate.Source, strings.Join(changes, "; "))
	}
	var picture bytes.Buffer
	if err := figure.Write(&picture, "png"); err != nil {
		return err
	}
	e.Signature = picture.Bytes()
	return nil
}
