package compare

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/session/symbols"
	"everyfloat.example/everyfloat/internal/sweep/moved"
	"everyfloat.example/everyfloat/internal/sweep/survey"
	"everyfloat.example/everyfloat/internal/text/units"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/results"
)

const formatVersion = 1

// Report is what a comparison found. Its JSON has one shape for any number of functions.
type Report struct {
	Version     int                 `json:"comparison_format_version"`
	Complete    bool                `json:"complete"`
	Inputs      uint64              `json:"inputs"`
	Better      uint64              `json:"better"`
	Worse       uint64              `json:"worse"`
	Comparisons []*moved.Comparison `json:"comparisons"`
	Missing     []string            `json:"missing,omitempty"` // functions that the base or the reference lacks
	New         []string            `json:"new,omitempty"`     // those of them that the candidate has and the base lacks
	Skipped     []string            `json:"skipped,omitempty"`
	Errors      []string            `json:"errors,omitempty"`
	Suggestions symbols.Suggestions `json:"suggestions,omitempty"`
}

func (r *Report) add(c *moved.Comparison) {
	r.Comparisons = append(r.Comparisons, c)
	r.Inputs, r.Better, r.Worse = r.Inputs+c.Candidate.Inputs, r.Better+c.Better, r.Worse+c.Worse
}

// WriteText writes a table, examples of what changed, and the verdict.
func (r *Report) WriteText(w io.Writer) error {
	var text strings.Builder
	first, examples := r.Comparisons[0], 3
	base, candidate := first.Base.Candidate, first.Candidate.Candidate
	fmt.Fprintln(&text, r.Title())
	was, now := base.Origin.String(), candidate.Origin.String()
	if len(r.Comparisons) > 1 {
		var bases []*results.Result
		for _, c := range r.Comparisons {
			bases = append(bases, c.Base)
		}
		was, now, examples = survey.OriginOf(first.Base, bases), survey.OriginOf(first.Candidate, r.results()), 1
	}
	fmt.Fprintf(&text, "  base       %s\n  candidate  %s\n", was, now)
	if len(r.Comparisons) == 1 {
		fmt.Fprintf(&text, "  policy     %s\n", first.Candidate.Plan.Policy)
	}
	fmt.Fprintf(&text, "\n%s\n", words.Table(r.Table()))
	for _, c := range r.Comparisons {
		if details := Details(c, examples); details != "" {
			fmt.Fprintf(&text, "%s\n%s\n", c.Function, details)
		}
	}
	for _, note := range r.Footnotes() {
		fmt.Fprintln(&text, note)
	}
	_, err := fmt.Fprintf(w, "%s%s\n", &text, r.Verdict())
	return err
}

// Title names the sources.
func (r *Report) Title() string {
	was, now := r.Comparisons[0].Base, r.Comparisons[0].Candidate
	return fmt.Sprintf("%s beside its base %s, against %s, errors in %s", now.Candidate.Source, was.Candidate.Source, now.Reference.Source, now.ErrorUnit)
}

// Details returns lines with examples of what got worse or better in a function, and the command that shows it again.
func Details(c *moved.Comparison, examples int) string {
	changes := c.Changes(examples, moved.NewFault, moved.WorseFault, moved.Fixed, moved.LesserFault)
	if changes == "" {
		return ""
	}
	text := "  " + strings.ReplaceAll(strings.TrimSpace(changes), "\n", "\n  ") + "\n"
	if c.Reproduce != "" {
		text += "Reproduce: " + c.Reproduce + "\n"
	}
	return text
}

// Table returns a heading, and a row for each function and mode.
func (r *Report) Table() [][]string {
	rows := [][]string{{"function", "mode", "inputs", "changed", "better", "worse", "mismatches: before", "after", "largest error: before", "after"}}
	for _, c := range r.Comparisons {
		for i, t := range c.Modes {
			was, now := c.Base.Modes[i], c.Candidate.Modes[i]
			rows = append(rows, []string{
				c.Function, t.Mode.String(), words.Count(now.Inputs), words.Count(t.Changed), words.Count(t.Better), words.Count(t.Worse),
				words.Count(was.Mismatches), words.Count(now.Mismatches), units.LargestOf(c.Base, was), units.LargestOf(c.Candidate, now),
			})
		}
	}
	return rows
}

// Footnotes returns what a reader of the table must also know, as sentences.
func (r *Report) Footnotes() []string {
	all := survey.Survey{Results: r.results(), Missing: r.Missing, Skipped: r.Skipped, Errors: r.Errors, Suggestions: r.Suggestions}
	notes := all.Footnotes()
	for _, c := range r.Comparisons {
		for _, note := range c.Base.Notes {
			if note = "Note: " + note + "."; !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	if len(r.New) > 0 {
		notes = append(notes, fmt.Sprintf("New, and not checked since the base has nothing to compare with: %s. Run sweep on those.", strings.Join(r.New, ", ")))
	}
	return notes
}

func (r *Report) results() (all []*results.Result) {
	for _, c := range r.Comparisons {
		all = append(all, c.Candidate)
	}
	return all
}

// Verdict says in one line how many inputs got worse.
func (r *Report) Verdict() string {
	text := fmt.Sprintf("%s worse and %s better, of %s", words.Count(r.Worse), words.Count(r.Better), words.Plural(r.Inputs, "input"))
	if len(r.Comparisons) == 1 {
		_, covered, _ := strings.Cut(r.Comparisons[0].Candidate.Verdict(), " (")
		text += " (" + covered
	} else {
		text += fmt.Sprintf(" of %s%s", words.Plural(uint64(len(survey.Functions(r.results()))), "function"), survey.Shortfalls(r.results()))
	}
	if len(r.New) > 0 {
		text += fmt.Sprintf("; %s not checked", words.Plural(uint64(len(r.New)), "new function"))
	}
	text += words.Skipped(len(r.Missing)-len(r.New), r.Suggestions.Found(), len(r.Skipped))
	return words.Verdict(r.Complete, r.Worse) + ": " + text
}
