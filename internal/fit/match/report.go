package match

import (
	"fmt"
	"strings"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
)

const (
	formatVersion = 1
	binade        = 1 << 23
)

// Report is a recovered model and how it did in a sweep against its source. Its JSON keys are public.
type Report struct {
	Version    int            `json:"format_version"`
	Function   string         `json:"function"`
	Source     string         `json:"source"`
	Complete   bool           `json:"complete"`
	Inputs     uint64         `json:"inputs"`
	Mismatches uint64         `json:"mismatches"`
	Pieces     []PieceReport  `json:"pieces"`
	Tried      int            `json:"candidates_tried"`
	OutOfTime  bool           `json:"out_of_time"`
	Modes      []results.Mode `json:"modes"`
	Model      *model.Model   `json:"-"`
}

// PieceReport describes one piece of the model.
type PieceReport struct {
	Inputs     ranges.Interval `json:"range"`
	Symmetry   model.Symmetry  `json:"symmetry,omitempty"`
	Form       string          `json:"form,omitempty"`
	Degree     string          `json:"degree,omitempty"`
	Evaluation string          `json:"evaluation,omitempty"`
	FMA        bool            `json:"fma"`
	*fit.Rational
	Steps string `json:"steps"`
	Note  string `json:"note,omitempty"`
}

func newReport(plan runner.Plan, found Result) *Report {
	r := &Report{Version: formatVersion, Function: plan.Suite.Name(), Source: plan.Candidate.String(), Tried: found.Tried, OutOfTime: found.OutOfTime}
	for _, p := range found.Pieces {
		piece := PieceReport{Inputs: p.Inputs, Symmetry: p.Symmetry, Steps: p.Steps, Note: p.Why}
		if p.Form != nil {
			piece.Form, piece.Degree, piece.Evaluation = p.Form.Name, p.R.Degree().String(), p.Form.Describe(p.Order)
			piece.FMA, piece.Rational = strings.Contains(p.Steps, "fma("), &p.R
		}
		r.Pieces = append(r.Pieces, piece)
	}
	return r
}

func (r *Report) addSweep(result *results.Result) {
	r.Complete, r.Inputs, r.Mismatches, r.Modes = result.Complete, result.Inputs, result.Mismatches, result.Modes
}

// Text returns the report for people.
func (r *Report) Text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s of %s, from its outputs in nearest\n", r.Function, r.Source)
	for _, p := range r.Pieces {
		fmt.Fprintf(&b, "\n%v", p.Inputs)
		if p.Symmetry != model.None {
			fmt.Fprintf(&b, ", %s", p.Symmetry)
		}
		if p.Form != "" {
			fmt.Fprintf(&b, ": %s of degree %s, by %s", p.Form, p.Degree, p.Evaluation)
		}
		if p.Note != "" {
			fmt.Fprintf(&b, ": no formula, since %s", p.Note)
		}
		fmt.Fprintf(&b, "\n    %s\n", strings.ReplaceAll(strings.TrimSpace(p.Steps), "\n", "\n    "))
	}
	inputs := words.Plural(r.Inputs, "input")
	if r.Mismatches == 0 {
		fmt.Fprintf(&b, "\nPASS: the model gives the same bits on all %s in nearest\n", inputs)
		return b.String()
	}
	why := "the likely candidates ran out"
	if r.OutOfTime {
		why = "time ran out; a larger --budget may find one"
	}
	fmt.Fprintf(&b, "\nThe search tried %s, and %s.\n", words.Plural(uint64(r.Tried), "candidate"), why)
	if r.Inputs < binade {
		b.WriteString("Less than a binade of inputs seldom settles the coefficients, so try a wider --range.\n")
	}
	fmt.Fprintf(&b, "FAIL: no exact match; the closest has %s in %s, the largest of %s at %s\n",
		words.Plural(r.Mismatches, "mismatch"), inputs, words.Plural(uint64(r.Modes[0].MaxError), "step"), r.Modes[0].WorstInput)
	return b.String()
}
