package nightly

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"everyfloat.example/everyfloat/internal/render/cireport"
	"everyfloat.example/everyfloat/internal/sweep/survey"
	"everyfloat.example/everyfloat/internal/text/units"
	"everyfloat.example/everyfloat/internal/text/words"
)

// Title names the plan and the night.
func (n *Night) Title() string {
	return fmt.Sprintf("%s, started %s UTC", n.Plan, n.Started.UTC().Format(time.DateTime))
}

// Table returns a heading and a row for each check.
func (n *Night) Table() [][]string {
	rows := [][]string{{"check", "status", "inputs", "changed", "mismatches", "new", "fixed", "unchanged", "covers"}}
	for _, o := range n.Checks {
		row := []string{o.ID(), string(o.Status), "-", o.changedCell(), "-", "-", "-", "-", "-"}
		if r := o.Result; r != nil {
			row[2], row[4], row[8] = words.Count(r.Inputs), inUnit(r.Mismatches, r.Counted), survey.Extent(r)
		}
		if o.Change != nil && o.Change.Faults != nil {
			f := o.Change.Faults
			row[5], row[6], row[7] = words.Count(f.New), words.Count(f.Fixed), words.Count(f.Unchanged)
		}
		rows = append(rows, row)
	}
	return rows
}

func inUnit(n uint64, counted string) string {
	if counted == "blocks" && n > 0 {
		return words.Plural(n, "block")
	}
	return words.Count(n)
}

func (o Outcome) changedCell() string {
	switch {
	case o.Change != nil:
		return inUnit(o.Change.Changed, o.Change.Counted)
	case o.Recording != "":
		return "no baseline"
	}
	return "-"
}

func (c *Change) found(n uint64) string {
	if c.Counted == "blocks" {
		return words.Plural(n, "changed block")
	}
	return words.Plural(n, "changed output")
}

// Details returns lines that say what differs from the baseline, and are empty if nothing does.
func (c *Change) Details() string {
	if c == nil {
		return ""
	}
	var text strings.Builder
	for _, change := range c.Origin {
		fmt.Fprintf(&text, "origin: %s\n", change)
	}
	if c.Lanes > 0 {
		fmt.Fprintf(&text, "the answers in other lanes or beside other values changed for %s or more\n", words.Plural(c.Lanes, "input"))
	}
	for _, m := range c.Modes {
		fmt.Fprintf(&text, "%s: %s, within %s\n", m.Mode, c.found(m.Changed), m.Blocks)
		for _, e := range m.Examples {
			fmt.Fprintf(&text, "  %s\n", e)
		}
	}
	return text.String()
}

// Rating says what got better and worse, and is empty if nothing is known to have.
func (o Outcome) Rating() string {
	c := o.Change
	if c == nil || c.Better+c.Worse == 0 {
		return ""
	}
	text := fmt.Sprintf("%s worse and %s better than in the baseline", words.Plural(c.Worse, "input"), words.Count(c.Better))
	if c.WasError != "" {
		text += fmt.Sprintf("; the largest error was %s and is %s", c.WasError, units.LargestOf(o.Result, o.Result.Modes...))
	}
	return text
}

// commands returns lines with the commands that show a change and find its commit.
func (c *Change) commands() (text string) {
	if c != nil && c.Reproduce != "" {
		text = "Reproduce the change: " + c.Reproduce + "\n"
	}
	if c != nil && c.Bisect != "" {
		text += "Find its commit: " + c.Bisect + "\n"
	}
	return text
}

// revisionLine is empty for a night that names no revision.
func (n *Night) revisionLine() string {
	if n.Revision == nil {
		return ""
	}
	return fmt.Sprintf("Revision: %s\n", n.Revision)
}

// News returns lines on all that a reader has not seen before: an error, changes, and faults that the baseline may not
// have had.
func (o Outcome) News() string {
	var text strings.Builder
	if o.Error != "" {
		fmt.Fprintf(&text, "error: %s\n", o.Error)
	}
	if rating := o.Rating(); rating != "" {
		fmt.Fprintln(&text, rating)
	}
	text.WriteString(o.Change.Details() + o.Change.commands())
	switch known := o.Change != nil && o.Change.Faults != nil && o.Change.Faults.New == 0; {
	case !o.Broken():
	case !known:
		fmt.Fprintf(&text, "%s against %s (%s)\n%s", words.Mismatches(o.Result.Mismatches, o.Result.Counted),
			o.Result.Reference.Source, o.Result.Plan.Policy, cireport.Findings(o.Result))
	case o.Gate.needsPolicy():
		fmt.Fprintf(&text, "the policy is still broken, by no new fault (%s)\n", o.Result.Plan.Policy)
	}
	for _, note := range o.allNotes() {
		fmt.Fprintf(&text, "note: %s\n", note)
	}
	return text.String()
}

func (o Outcome) allNotes() []string {
	if o.Result == nil {
		return o.Notes
	}
	return append(o.Notes[:len(o.Notes):len(o.Notes)], o.Result.Remarks()...)
}

// WriteText writes the table, the news of each check that has any, and the verdict.
func (n *Night) WriteText(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n%s\n", n.Title(), n.revisionLine())
	if details := n.Details(); details != "" {
		fmt.Fprintf(&text, "%s\n\n", details)
	}
	if len(n.Checks) > 0 {
		fmt.Fprintln(&text, words.Table(n.Table()))
	}
	for _, o := range n.Checks {
		if news := o.News(); news != "" {
			fmt.Fprintf(&text, "%s\n  %s\n\n", o.ID(), strings.ReplaceAll(strings.TrimSpace(news), "\n", "\n  "))
		}
	}
	for _, note := range n.Notes {
		fmt.Fprintf(&text, "Note: %s.\n", note)
	}
	_, err := fmt.Fprintf(w, "%s%s\n", &text, n.Verdict())
	return err
}

// WriteMarkdown writes what WriteText does, for a job summary.
func (n *Night) WriteMarkdown(w io.Writer) error {
	var m cireport.Markdown
	m.Heading(2, n.Title())
	m.Strong(n.Verdict())
	m.List(append(slices.Collect(strings.Lines(n.revisionLine())), n.Notes...)...)
	m.Section("Details", n.Details())
	if len(n.Checks) > 0 {
		m.Table(n.Table())
	}
	for _, o := range n.Checks {
		m.Section(o.ID(), o.News())
	}
	return m.Write(w)
}

// WriteJUnit writes a suite for each entry. A function has a case for each mode, and one for its baseline.
func (n *Night) WriteJUnit(w io.Writer) error {
	var suites []cireport.Suite
	for _, o := range n.Checks {
		if len(suites) == 0 || suites[len(suites)-1].Name != o.Name {
			suites = append(suites, cireport.Suite{Name: o.Name})
		}
		suite := &suites[len(suites)-1]
		suite.Cases = append(suite.Cases, o.cases()...)
	}
	if len(suites) == 0 {
		stopped := cireport.Case{Name: "nightly", Class: n.Plan, Error: &cireport.Problem{Message: n.Verdict(), Details: n.Details()}}
		suites = append(suites, cireport.Suite{Name: n.Plan, Cases: []cireport.Case{stopped}})
	}
	if rest := cireport.NotRun(n.Missing, n.Skipped, n.Suggestions); len(rest.Cases) > 0 {
		suites = append(suites, rest)
	}
	for _, suite := range suites {
		for i := range suite.Cases {
			suite.Cases[i].Output = n.revisionLine() + suite.Cases[i].Output
		}
	}
	return cireport.WriteJUnit(w, suites...)
}

// cases fail only where the gate does. What it lets through is kept as output.
func (o Outcome) cases() []cireport.Case {
	if o.Result == nil {
		return []cireport.Case{{Name: o.Function, Class: o.Name, Error: &cireport.Problem{Message: o.Error}}}
	}
	cases := cireport.Cases(o.Name, o.Result)
	for i := range cases {
		if c := &cases[i]; c.Failure != nil && !o.Gate.needsPolicy() {
			c.Failure, c.Output = nil, "not gated: "+c.Failure.Message+"\n"+c.Failure.Details
		}
	}
	bits := cireport.Case{Name: o.Function + " baseline", Class: o.Name, Output: strings.Join(o.Notes, "\n")}
	switch {
	case !o.Result.Complete, o.Recording == "" && o.Error == "":
		return cases
	case o.Status == Error:
		bits.Error = &cireport.Problem{Message: cmp.Or(o.Error, "there is no baseline")}
	case o.Change == nil:
		bits.Skipped = &cireport.Problem{Message: "there is no baseline"}
	case o.BreaksBaseline():
		bits.Failure = &cireport.Problem{Message: o.Change.found(o.Change.Changed), Details: o.Change.Details() + o.Change.commands()}
		if o.Gate == GateNoWorse {
			bits.Failure.Message = o.Rating()
		}
	default:
		bits.Output = o.Change.Details() + o.Change.commands() + bits.Output
	}
	return append(cases, bits)
}
