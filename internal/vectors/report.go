package vectors

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/text/units"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// Of each kind of mismatch in a file, a report keeps maxExamples, and its text shows shownExamples.
const formatVersion, maxExamples, shownExamples = 1, 100, 5

// Report is what a check found.
type Report struct {
	Version int `json:"format_version"`
	Tally
	Policy      results.Policy      `json:"policy"`
	Environment results.Environment `json:"environment"`
	Files       []*FileReport       `json:"files"`
}

// Tally has the keys of a sweep's result, for one file or for all.
type Tally struct {
	Function      string         `json:"function"` // several are joined by commas
	Complete      bool           `json:"complete"`
	Inputs        uint64         `json:"inputs"` // one for each case and mode
	Mismatches    uint64         `json:"mismatches"`
	Differences   uint64         `json:"differences"`
	Skipped       uint64         `json:"skipped"`                  // lines
	RowTolerances uint64         `json:"row_tolerances,omitempty"` // the inputs that were judged by their row's own
	Modes         []results.Mode `json:"modes"`
	Errors        []string       `json:"errors,omitempty"`

	functions []string
}

// FileReport is what a check found in one file.
type FileReport struct {
	Path   string `json:"path"`
	Format string `json:"format"`
	Tally
	Candidates []results.Side          `json:"candidates"` // one for each function
	Kinds      map[results.Kind]uint64 `json:"kinds,omitempty"`
	Examples   []Mismatch              `json:"examples,omitempty"`
	Skips      skips                   `json:"skips,omitempty"`
	Notes      []string                `json:"notes,omitempty"`

	fromTruth, inSteps bool // how errors were measured
}

// Mismatch is one way in which one case is wrong.
type Mismatch struct {
	Line         int          `json:"line"`
	Function     string       `json:"function"`
	Mode         ranges.Mode  `json:"mode"`
	Kind         results.Kind `json:"kind"`
	Input        string       `json:"input"`
	InputDecimal string       `json:"input_decimal"`
	Got          string       `json:"got"`
	GotDecimal   string       `json:"got_decimal"`
	Want         string       `json:"want"`
	WantDecimal  string       `json:"want_decimal"`
	Note         string       `json:"note,omitempty"`
}

func (f *FileReport) note(text string) {
	if !slices.Contains(f.Notes, text) {
		f.Notes = append(f.Notes, text)
	}
}

// mode returns the tally of a mode, and starts one if there is none.
func (t *Tally) mode(mode ranges.Mode) *results.Mode {
	at, found := slices.BinarySearchFunc(t.Modes, mode, func(m results.Mode, mode ranges.Mode) int { return cmp.Compare(m.Mode, mode) })
	if !found {
		t.Modes = slices.Insert(t.Modes, at, results.Mode{Mode: mode})
	}
	return &t.Modes[at]
}

// total brings the totals up to date with the modes.
func (t *Tally) total() {
	var sum results.Counts
	for _, m := range t.Modes {
		sum.Add(m.Counts)
	}
	t.Inputs, t.Mismatches, t.Differences = sum.Inputs, sum.Mismatches, sum.Differences
	t.Function, t.Complete = strings.Join(t.functions, ","), len(t.Errors) == 0
	t.Modes = append([]results.Mode{}, t.Modes...) // never null in JSON
}

func (r *Report) add(f *FileReport) {
	for _, s := range f.Skips {
		f.Skipped += s.Lines
	}
	f.total()
	slices.SortStableFunc(f.Examples, func(a, b Mismatch) int { return cmp.Compare(a.Line, b.Line) })
	for _, m := range f.Modes {
		r.mode(m.Mode).Add(m, 1)
	}
	for _, name := range f.functions {
		if !slices.Contains(r.functions, name) {
			r.functions = append(r.functions, name)
		}
	}
	r.RowTolerances += f.RowTolerances
	r.Version, r.Files, r.Skipped, r.Errors = formatVersion, append(r.Files, f), r.Skipped+f.Skipped, append(r.Errors, f.Errors...)
	r.total()
}

// WriteText writes each file's findings, and the verdict.
func (r *Report) WriteText(w io.Writer) error {
	var text strings.Builder
	for _, f := range r.Files {
		f.writeText(&text)
	}
	policy := r.Policy.String()
	if strict := (results.Policy{}).String(); r.RowTolerances == r.Inputs && r.Inputs > 0 {
		policy = "within each row's tolerance" + strings.TrimPrefix(policy, strict)
	} else if r.RowTolerances > 0 {
		policy = "within a row's tolerance; elsewhere " + policy
	}
	if r.Environment != (results.Environment{}) {
		policy += "; " + r.Environment.String()
	}
	verdict := words.Verdict(r.Complete, r.Mismatches)
	fmt.Fprintf(&text, "%s: %s in %s from %s (%s; %s skipped)%s\n", verdict, words.Plural(r.Mismatches, "mismatch"),
		words.Plural(r.Inputs, "input"), words.Plural(uint64(len(r.Files)), "file"), policy, words.Plural(r.Skipped, "line"), r.whatWasSkipped())
	_, err := io.WriteString(w, text.String())
	return err
}

// whatWasSkipped returns the end of the verdict: the lines for each reason, and the files of which nothing was run.
func (r *Report) whatWasSkipped() (text string) {
	var reasons, files []string
	lines := map[string]uint64{}
	for _, f := range r.Files {
		for _, s := range f.Skips {
			if lines[s.Reason] == 0 {
				reasons = append(reasons, s.Reason)
			}
			lines[s.Reason] += s.Lines
		}
		if f.Inputs == 0 {
			files = append(files, f.Path)
		}
	}
	for i, reason := range reasons {
		reasons[i] = fmt.Sprintf("%s (%s)", reason, words.Count(lines[reason]))
	}
	if reasons != nil {
		text += ". Skipped: " + strings.Join(reasons, ", ")
	}
	if files != nil {
		text += ". Nothing was run from " + words.List(files)
	}
	return text
}

func (f *FileReport) writeText(text *strings.Builder) {
	fmt.Fprintf(text, "%s (%s)\n", f.Path, f.Format)
	for i, side := range f.Candidates {
		fmt.Fprintf(text, "  %s by %s: %s\n", f.functions[i], side.Source, side.Origin)
	}
	if len(f.Modes) > 0 {
		unit := "steps"
		if f.fromTruth && f.inSteps {
			unit = "ULP or steps"
		} else if f.fromTruth {
			unit = "ULP"
		}
		rows := [][]string{{"mode", "inputs", "mismatches", "largest error, " + unit, "at input"}}
		for _, m := range f.Modes {
			rows = append(rows, []string{m.Mode.String(), words.Count(m.Inputs), words.Count(m.Mismatches), fmt.Sprintf("%.7g", m.MaxError), m.WorstInput})
		}
		fmt.Fprintf(text, "\n%s", words.Table(units.AddColumns(rows, func(i int) results.OtherUnits { return f.Modes[i].OtherUnits })))
	}
	for _, kind := range slices.Sorted(maps.Keys(f.Kinds)) {
		fmt.Fprintf(text, "\n  %s: %s\n", kind, words.Count(f.Kinds[kind]))
		examples := slices.DeleteFunc(slices.Clone(f.Examples), func(m Mismatch) bool { return m.Kind != kind })
		for _, m := range examples[:min(len(examples), shownExamples)] {
			fmt.Fprintf(text, "    line %d, %s in %s: %s\n", m.Line, m.Function, m.Mode, results.Example{
				Input: m.Input, InputDecimal: m.InputDecimal, Got: m.Got, GotDecimal: m.GotDecimal, Want: m.Want, WantDecimal: m.WantDecimal, Note: m.Note,
			})
		}
	}
	text.WriteString("\n")
	before := text.Len()
	for _, s := range f.Skips {
		fmt.Fprintf(text, "Skipped %s.\n", s)
	}
	for _, note := range f.Notes {
		fmt.Fprintf(text, "Note: %s.\n", note)
	}
	if text.Len() > before {
		text.WriteString("\n")
	}
}
