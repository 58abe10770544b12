package report

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"everyfloat.example/everyfloat/internal/render/plot"
	"everyfloat.example/everyfloat/internal/request"
	"everyfloat.example/everyfloat/internal/request/sources"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// Drawing says how signatures are drawn.
type Drawing struct {
	// Request gives the jobs, the supervisor, and any ranges to draw in place of those swept.
	Request request.Request
	// Progress returns a plan's Progress, and a function to call at its end.
	Progress func(label string) (update func(done, total uint64), wipe func())
	Warnings io.Writer
}

// Draw adds the signatures that it can. The tallies are worth a page without the others.
func (r *Report) Draw(ctx context.Context, how Drawing) error {
	for i := range r.Entries {
		e := &r.Entries[i]
		if e.Result == nil || e.Result.Fault != nil {
			continue
		}
		if err := e.draw(ctx, how); err != nil && ctx.Err() != nil {
			return err
		} else if err != nil {
			e.Notes = append(e.Notes, fmt.Sprintf("There is no error signature: %v", err))
			fmt.Fprintf(how.Warnings, "warning: no plot of %s of %s: %v\n", e.Function, e.Implementation, err)
		}
	}
	return nil
}

// planAgain returns the plan that runs a result's candidate again.
func planAgain(ctx context.Context, r *results.Result, asked request.Request) (plan runner.Plan, err error) {
	suite, err := suites.FromSpec(r.Plan.Suite)
	if err != nil {
		return plan, err
	}
	if len(asked.Ranges) == 0 && r.Plan.Depth != suites.Full {
		return plan, errors.New("the sweep ran only a sample, and a plot runs every input; choose some with --range")
	}
	candidate, err := sources.Parse(r.Candidate.Source)
	if err == nil && !suite.HasOracle() {
		asked.Reference, err = sources.Parse(r.Reference.Source)
	}
	if err != nil {
		return plan, err
	}
	asked.Candidates, asked.Modes, asked.Environment = []source.Source{candidate}, r.Plan.Modes, r.Plan.Environment
	if plan, err = asked.Plan(ctx, suite); len(asked.Ranges) == 0 {
		plan.Ranges = r.Plan.Ranges
	}
	return plan, err
}

// draw refuses a candidate that is no longer the code that was swept.
func (e *Entry) draw(ctx context.Context, how Drawing) error {
	r := e.Result
	plan, err := planAgain(ctx, r, how.Request)
	if err != nil {
		return err
	}
	var wipe func()
	plan.Progress, wipe = how.Progress(e.Function)
	defer wipe()
	figure, err := plot.Measure(ctx, plot.Request{Plan: plan, Sources: []source.Source{plan.Candidate}, Labels: []string{e.Implementation}})
	if err != nil {
		return err
	}
	if changes := r.Candidate.CodeChanges(figure.Sides[0]); len(changes) > 0 {
		return fmt.Errorf("%s is not the code that was swept: %s; sweep it again, or leave out --plots", r.Candidate.Source, strings.Join(changes, "; "))
	}
	var picture bytes.Buffer
	if err := figure.Write(&picture, "png"); err != nil {
		return err
	}
	e.Signature = picture.Bytes()
	return nil
}
