package match

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/compose"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

const formatVersion = 1

// Report is a recovered model and how it did in a sweep against its source. Its JSON keys are public.
type Report struct {
	Version    int            `json:"format_version"`
	Function   string         `json:"function"`
	Source     string         `json:"source"`
	Complete   bool           `json:"complete"`
	Inputs     uint64         `json:"inputs"`
	Mismatches uint64         `json:"mismatches"`
	Exceptions int            `json:"exceptions"`
	Pieces     []PieceReport  `json:"pieces"`
	Tried      int            `json:"candidates_tried"`
	OutOfTime  bool           `json:"out_of_time"`
	Modes      []results.Mode `json:"modes"`
	Given      []string       `json:"given,omitempty"` // the functions that it calls and that were not recovered here
	Notes      []string       `json:"notes,omitempty"`
	Model      *model.Model   `json:"-"`
	narrow     bool           // a search for coefficients failed on few inputs
}

// PieceReport describes one piece of the model.
type PieceReport struct {
	Inputs     ranges.Interval `json:"range"`
	Symmetry   model.Symmetry  `json:"symmetry,omitempty"`
	Method     string          `json:"method,omitempty"`
	Form       string          `json:"form,omitempty"`
	Degree     string          `json:"degree,omitempty"`
	Evaluation string          `json:"evaluation,omitempty"`
	FMA        bool            `json:"fma"`
	*fit.Rational
	Steps string `json:"steps"`          // with a float32 kernel written out, even if the model shares it
	Note  string `json:"note,omitempty"` // why it does not match
}

// newReport also writes the sweep's verdict in the model.
func newReport(m *matcher, found *model.Model, segments []segment, result *results.Result) (_ *Report, err error) {
	r := &Report{
		Version: formatVersion, Function: m.function, Source: result.Reference.Source,
		Complete: result.Complete, Inputs: result.Inputs, Mismatches: result.Mismatches, Modes: result.Modes,
		Exceptions: found.CountExceptions(), Tried: m.tried, OutOfTime: m.outOfTime && result.Mismatches > 0,
	}
	found.Match = &model.Match{Source: strings.ToValidUTF8(r.Source, "?"), Inputs: result.Modes[0].Inputs, Modes: []ranges.Mode{}, Mismatches: map[string]uint64{}}
	for i, mode := range result.Modes {
		r.Modes[i].Worst = nil // only the search needed it
		if mode.Mismatches > 0 {
			found.Match.Mismatches[mode.Mode.String()] = mode.Mismatches
		} else if result.Complete {
			found.Match.Modes = append(found.Match.Modes, mode.Mode)
		}
	}
	for i, s := range segments {
		if result.Complete && result.Mismatches == 0 { // the sweep overrules the search
			found.Pieces[i].Unmatched = ""
		}
		piece := PieceReport{Inputs: s.inputs, Symmetry: s.symmetry, Method: s.Method, Steps: s.steps(), Note: found.Pieces[i].Unmatched}
		piece.FMA = strings.Contains(piece.Steps, "fma(")
		if f := s.formula; f != nil {
			piece.Form, piece.Degree, piece.Evaluation, piece.Rational = f.form.Name, f.r.Degree().String(), f.form.Describe(f.order), &f.r
			piece.Method += ", by " + piece.Evaluation
		}
		if r.Pieces = append(r.Pieces, piece); s.listsOutput() {
			r.Exceptions++
		}
	}
	for _, given := range m.Using {
		if slices.ContainsFunc(found.Routines, func(r model.Routine) bool { return r.Name == compose.RoutineFor(given.Function) }) {
			r.Given = append(r.Given, given.Function)
			found.About += ", with a given model of " + given.Function
		}
	}
	if m.vector {
		r.Notes = append(r.Notes, "the source takes vectors, and was matched only with its inputs in order; "+
			"to run it beside unlike values, sweep it with the model as --ref")
	}
	r.narrow = found.Match.Inputs < fit.Binade && len(m.attempts) > 0
	found.Match.Digest = found.Digest()
	r.Model, err = model.Build(*found) // which chooses its format
	return r, err
}

// Text returns the report for people.
func (r *Report) Text() string {
	var b strings.Builder
	var modes []ranges.Mode
	for _, mode := range r.Modes {
		modes = append(modes, mode.Mode)
	}
	indented := func(steps string) string {
		return "    " + strings.ReplaceAll(strings.TrimSpace(steps), "\n", "\n    ") + "\n"
	}
	fmt.Fprintf(&b, "%s of %s, from its outputs in %s\n", r.Function, r.Source, words.List(modes))
	for _, t := range r.Model.Tables {
		fmt.Fprintf(&b, "\nTable %s, of %d values\n", t.Name, len(t.Values))
	}
	for _, routine := range r.Model.Routines {
		steps := cmp.Or(routine.Steps, "a model in "+words.Plural(uint64(len(routine.Pieces)), "piece"))
		fmt.Fprintf(&b, "\nRoutine %s\n%s", routine.Name, indented(steps))
	}
	for i, p := range r.Pieces {
		fmt.Fprintf(&b, "\n%v", p.Inputs)
		if p.Symmetry != model.None {
			fmt.Fprintf(&b, ", %s", p.Symmetry)
		}
		if p.Method != "" {
			fmt.Fprintf(&b, ": %s", p.Method)
		}
		if p.Note != "" {
			fmt.Fprintf(&b, "\n  NO MATCH: %s", p.Note)
		}
		fmt.Fprintf(&b, "\n%s", indented(r.Model.Pieces[i].Steps))
	}
	r.writeExceptions(&b)
	r.writeVerdict(&b)
	return b.String()
}

func (r *Report) writeExceptions(b *strings.Builder) {
	for _, owner := range append([]model.Routine{{Name: r.Function, Exceptions: r.Model.Exceptions}}, r.Model.Routines...) {
		if len(owner.Exceptions) > 0 {
			fmt.Fprintf(b, "\nExceptions of %s\n", owner.Name)
		}
		for _, e := range owner.Exceptions {
			fmt.Fprintf(b, "    %08x gives %08x", uint32(e.Input), uint32(e.Result))
			if e.Modes != nil {
				fmt.Fprintf(b, " in %s", words.List(e.Modes))
			}
			b.WriteString("\n")
		}
	}
}

func (r *Report) writeVerdict(b *strings.Builder) {
	match, listed := r.Model.Match, ""
	if r.Exceptions > 0 {
		listed = ", with " + words.Plural(uint64(r.Exceptions), "exception")
	}
	if len(r.Given) > 0 {
		fmt.Fprintf(b, "\nThe model of %s in it was given, and not recovered here.\n", words.List(r.Given))
	}
	for _, note := range r.Notes {
		fmt.Fprintf(b, "\nNote: %s.\n", note)
	}
	same := fmt.Sprintf("the same bits on all %s in %s%s", words.Plural(match.Inputs, "input"), words.List(match.Modes), listed)
	if r.Mismatches == 0 {
		fmt.Fprintf(b, "\nPASS: the model gives %s\n", same)
		return
	}
	fmt.Fprintf(b, "\nThe search tried %s.\n", words.Plural(uint64(r.Tried), "proposal"))
	if r.narrow {
		b.WriteString("Less than a binade of inputs seldom settles the coefficients, so try a wider --range.\n")
	}
	if len(match.Modes) > 0 {
		fmt.Fprintf(b, "The model gives %s.\n", same)
	}
	worst := slices.MaxFunc(r.Modes, func(a, b results.Mode) int { return cmp.Compare(a.MaxError, b.MaxError) })
	fmt.Fprintf(b, "FAIL: no exact match; the closest has %s in %s", words.Plural(r.Mismatches, "mismatch"), words.Plural(r.Inputs, "input"))
	if worst.MaxError >= 1 { // against exact it can be a fraction, which is no count of steps
		fmt.Fprintf(b, ", the largest of %s at %s", words.Plural(uint64(worst.MaxError), "step"), worst.WorstInput)
	}
	b.WriteString("\n")
}
