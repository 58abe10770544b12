// Package eval shows what a source returns for one input, beside the true value.
package eval

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"
	"strings"
	"text/tabwriter"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
)

const trueValueBits, trueValueDigits = 128, 25

// Evaluation is what a source gives for one input.
type Evaluation struct {
	Part         string       `json:"part,omitempty"` // of a function with several results
	Input        string       `json:"input"`
	InputDecimal string       `json:"input_decimal"`
	TrueValue    string       `json:"true_value,omitempty"`
	Modes        []ModeResult `json:"modes"`
	Notes        []string     `json:"notes,omitempty"` // on how the numbers were read
}

// ModeResult is its result in one mode.
type ModeResult struct {
	Mode        ranges.Mode `json:"mode"`
	Got         string      `json:"got"`
	GotDecimal  string      `json:"got_decimal"`
	Want        string      `json:"want,omitempty"`
	WantDecimal string      `json:"want_decimal,omitempty"`
	Allowed     bool        `json:"allowed,omitempty"` // an integer is not the one wanted, and C leaves that choice
	// WantBefore is the right result under flush-to-zero where tininess is detected before rounding, if that is another.
	WantBefore string   `json:"want_tininess_before,omitempty"`
	ErrorULP   *float64 `json:"error_ulp,omitempty"`
}

func onePart(ctx context.Context, plan runner.Plan, input string, fixed bool) (e Evaluation, err error) {
	e.Notes = notes(plan, input)
	var index uint64
	if fixed {
		if index, err = plan.Suite.Spec().Args[0].Parse(input); err != nil {
			return e, fmt.Errorf("with --fix, an input is the one argument left: %w", err)
		}
		input, _ = plan.Suite.Input(index)
	}
	listed, err := plan.Suite.List(input)
	if err != nil {
		return e, err
	}
	// A recording knows inputs only by their index, so keep the suite's own where it is the argument.
	if plan.Suite.Spec().IndexIsArgument() {
		index = listed.Args(0)[0]
	} else if !fixed {
		plan.Suite = listed
	}
	plan.Ranges, plan.Jobs = ranges.Span(index, index+1), 1
	decided, undecided := decidedModes(plan, index)
	if len(undecided) > 0 {
		e.Notes = append(e.Notes, fmt.Sprintf("at %s the oracle leaves the correct result undecided in %s", input, words.List(undecided)))
		if len(decided) > 0 && session.TraitsOf(plan.Candidate).Oracle {
			plan.Modes = decided
		}
	}
	modes, got, err := runner.Outputs(ctx, plan)
	if err != nil {
		return e, err
	}
	var want, wantBefore [][]uint32
	plan.Candidate = source.Exact()
	plan.Modes = slices.DeleteFunc(slices.Clone(modes), func(m ranges.Mode) bool { return slices.Contains(undecided, m) })
	if plan.Suite.HasOracle() && len(plan.Modes) > 0 {
		if _, want, err = runner.Outputs(ctx, plan); err != nil {
			return e, err
		}
		if way := &plan.Environment.Tininess; plan.Environment.FlushToZero && *way == "" {
			*way = results.BeforeRounding
			if _, wantBefore, err = runner.Outputs(ctx, plan); err != nil {
				return e, err
			}
		}
	}
	e.Input, e.InputDecimal = listed.Input(0)
	truth, t := listed.TrueValue(listed.Args(0), trueValueBits), listed.Spec().Result
	if truth != nil && !truth.IsInf() && max(truth.MantExp(nil), -truth.MantExp(nil)) < 1<<14 {
		e.TrueValue = truth.Text('g', trueValueDigits)
	}
	format := number.Of(t)
	for i, m := range modes {
		bits := uint64(got[i][0])
		r := ModeResult{Mode: m}
		r.Got, r.GotDecimal = listed.Output(got[i][0])
		if k := slices.Index(plan.Modes, m); want != nil && k >= 0 {
			r.Want, r.WantDecimal = t.Hex(uint64(want[k][0])), t.Decimal(uint64(want[k][0]))
			r.Allowed = !format.IsFloat() && r.Got != r.Want && listed.Allows(listed.Args(0), got[i][0])
			if wantBefore != nil && wantBefore[k][0] != want[k][0] {
				r.WantBefore = t.Hex(uint64(wantBefore[k][0]))
			}
		}
		if y := t.Value(bits); e.TrueValue != "" && format.IsFloat() && !math.IsNaN(y) && !math.IsInf(y, 0) {
			r.ErrorULP = new(errorULP(format, y, truth))
		}
		e.Modes = append(e.Modes, r)
	}
	return e, nil
}

// decidedModes parts the plan's modes by whether a formula's oracle has one result for an input.
func decidedModes(plan runner.Plan, index uint64) (decided, undecided []ranges.Mode) {
	if plan.Suite.Spec().Formula == "" {
		return nil, nil
	}
	modes, out := plan.Modes, block.NewOutputsFor(1)
	if len(modes) == 0 {
		modes = ranges.AllModes()
	}
	sealed.Of(plan.Suite).Truth(&block.Block{N: 1, Args: []block.Args{plan.Suite.Args(index)}}, modes, out)
	for _, m := range modes {
		if out.Undecided(m, 0) {
			undecided = append(undecided, m)
		} else {
			decided = append(decided, m)
		}
	}
	return decided, undecided
}

// notes returns the plan's, and those on an input's numbers that have two readings or were rounded.
func notes(plan runner.Plan, input string) []string {
	all, types := slices.Clone(plan.Notes), plan.Suite.Spec().Args
	for i, text := range strings.SplitN(input, ",", len(types)) {
		if r, err := number.Of(types[i]).Read(text, number.BareBits); err == nil {
			all = append(all, r.Remarks()...)
		}
	}
	return all
}

// errorULP returns y - truth, in the format's spacing of truth's binade.
func errorULP(format *number.Format, y float64, truth *big.Float) float64 {
	exponent := format.MinExp
	if truth.Sign() != 0 {
		exponent = max(truth.MantExp(nil)-1, exponent)
	}
	difference := new(big.Float).SetPrec(trueValueBits).Sub(big.NewFloat(y), truth)
	ulps, _ := difference.SetMantExp(difference, format.Precision-1-exponent).Float64()
	return ulps
}

// WriteText writes a small table for each evaluation.
func WriteText(w io.Writer, plan runner.Plan, all []Evaluation) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	said := map[string]bool{}
	for _, e := range all {
		fmt.Fprintf(table, "%s(%s), bits %s, by %s\n", cmp.Or(e.Part, plan.Suite.Name()), e.InputDecimal, e.Input, plan.Candidate)
		if e.TrueValue != "" {
			fmt.Fprintf(table, "  true value %s\n", e.TrueValue)
		}
		for _, r := range e.Modes {
			fmt.Fprintf(table, "  %s\t%s\t%s", r.Mode, r.Got, r.GotDecimal)
			if r.ErrorULP != nil {
				fmt.Fprintf(table, "\t%+.6f ULP", *r.ErrorULP)
			}
			if r.WantBefore != "" {
				fmt.Fprintf(table, "\tcorrect is %s if tininess is detected after rounding, and %s if before", r.Want, r.WantBefore)
			} else if r.Allowed {
				fmt.Fprintf(table, "\tC allows this, and exact gives %s (%s)", r.Want, r.WantDecimal)
			} else if r.Want != "" && r.WantDecimal != r.GotDecimal {
				fmt.Fprintf(table, "\tcorrect is %s (%s)", r.Want, r.WantDecimal)
			}
			fmt.Fprintln(table)
		}
		for _, note := range e.Notes {
			if !said[note] {
				fmt.Fprintf(table, "Note: %s.\n", note)
			}
			said[note] = true
		}
	}
	return table.Flush()
}
