package everyfloat

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"everyfloat.example/everyfloat/internal/sweep"
	"everyfloat.example/everyfloat/internal/sweep/moved"
	"everyfloat.example/everyfloat/internal/sweep/survey"
	"everyfloat.example/everyfloat/internal/text/units"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
)

// outcome is what a subtest found. Its result is nil if it could not start.
type outcome struct {
	result     *results.Result
	comparison *moved.Comparison // nil unless there is a recording to be no worse than
	err        error
}

// run runs a part of the test's plan.
func (c *config) run(ctx context.Context, plan runner.Plan) (o outcome) {
	if c.base == nil {
		o.result, o.err = runner.Sweep(ctx, plan)
	} else if o.comparison, o.err = sweep.Compare(ctx, plan, c.base); o.comparison != nil {
		o.result = o.comparison.Candidate
	}
	if nothing, ok := errors.AsType[sweep.NothingJudgedError](o.err); ok {
		o.result = nothing.Result
	}
	return o
}

// judgedNothing reports whether the only thing wrong is that no input was judged.
func (o outcome) judgedNothing() bool {
	_, ok := errors.AsType[sweep.NothingJudgedError](o.err)
	return ok && o.result.Conforms()
}

func (o outcome) passed() bool {
	if o.comparison != nil {
		return o.err == nil && o.comparison.Complete && o.comparison.Worse == 0
	}
	return o.err == nil && o.result.Conforms()
}

// failure tells all that is wrong in one mode.
func (o outcome) failure() string {
	if o.result == nil || o.comparison != nil {
		return o.brief()
	}
	var text strings.Builder
	if o.err != nil {
		fmt.Fprintf(&text, "%v\n", o.err)
	}
	r, mode := o.result, o.result.Modes[0]
	fmt.Fprintf(&text, "%s\n%s\n%s", o.title(), r.Verdict(), r.Findings(mode))
	if mode.MaxError > 0 {
		fmt.Fprintf(&text, "  largest error: %s %s at %s\n", r.LargestError(mode.Counts), r.ErrorUnit, mode.WorstInput)
	}
	if mode.WorstInputAbs != "" {
		fmt.Fprintf(&text, "  largest absolute error: %s at %s\n", units.LargestAbs(mode.OtherUnits), mode.WorstInputAbs)
	}
	if mode.WorstInputRel != "" {
		fmt.Fprintf(&text, "  largest relative error: %s at %s\n", units.LargestRel(mode.OtherUnits), mode.WorstInputRel)
	}
	return strings.TrimSpace(text.String())
}

func (o outcome) title() string {
	r := o.result
	return fmt.Sprintf("%s: %s against %s, %s", r.Function, r.Candidate.Source, r.Reference.Source, r.Plan.Policy)
}

// brief tells the worst that is wrong, in a few lines.
func (o outcome) brief() string {
	switch c := o.comparison; {
	case o.err != nil:
		return o.err.Error()
	case c != nil:
		return fmt.Sprintf("%s\n%s worse than in %s; the largest error was %s and is %s\n%s", o.title(), words.Plural(c.Worse, "input"),
			c.Base.Candidate.Source, units.LargestOf(c.Base, c.Base.Modes...), units.LargestOf(o.result, o.result.Modes...),
			strings.TrimSpace(c.Changes(2, moved.NewFault, moved.WorseFault)))
	}
	lines := []string{o.title()}
	for _, m := range o.result.Modes {
		if worst := m.WorstExample(); worst != nil {
			lines = append(lines, fmt.Sprintf("%s: %s, such as %s", m.Mode, words.Plural(m.Mismatches, "mismatch"), worst))
		}
	}
	return strings.Join(lines, "\n")
}

// why says in a few words what decided the verdict, unless all conforms as before.
func (o outcome) why() string {
	switch c := o.comparison; {
	case o.result == nil:
		return "could not start"
	case o.judgedNothing():
		return "no input was judged"
	case c == nil || !c.Complete:
		return survey.Why(o.result)
	case c.Worse+c.Better > 0:
		return fmt.Sprintf("%s worse, %s better", words.Count(c.Worse), words.Count(c.Better))
	case o.result.Mismatches > 0:
		return words.Plural(o.result.Mismatches, "mismatch") + ", as recorded"
	}
	return ""
}
