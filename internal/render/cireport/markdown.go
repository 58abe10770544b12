package cireport

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"everyfloat.example/everyfloat/internal/sweep/survey"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/results"
)

// maxSummary leaves room below the 1 MiB that GitHub shows of a job summary.
const maxSummary = 900 << 10

// Markdown builds a document in which every string given stays plain text.
type Markdown struct {
	text    strings.Builder
	leftOut uint64
}

func escape(text string) string {
	var safe strings.Builder
	for _, c := range strings.TrimSpace(text) {
		switch {
		case unicode.IsControl(c):
			c = ' '
		case strings.ContainsRune("\\`*_[]<>|&~#$@!+", c):
			safe.WriteByte('\\')
		}
		safe.WriteRune(c)
	}
	return safe.String()
}

// Heading adds a heading of a level from 1 to 6.
func (m *Markdown) Heading(level int, text string) {
	fmt.Fprintf(&m.text, "%s %s\n\n", strings.Repeat("#", level), escape(text))
}

// Strong adds a paragraph in bold.
func (m *Markdown) Strong(text string) { fmt.Fprintf(&m.text, "**%s**\n\n", escape(text)) }

// List adds a list, if it has items.
func (m *Markdown) List(items ...string) {
	for _, item := range items {
		fmt.Fprintf(&m.text, "- %s\n", escape(item))
	}
	if len(items) > 0 {
		m.text.WriteString("\n")
	}
}

// Table adds a table whose first row is its heading.
func (m *Markdown) Table(rows [][]string) {
	for i, row := range rows {
		for _, cell := range row {
			fmt.Fprintf(&m.text, "| %s ", escape(cell))
		}
		if m.text.WriteString("|\n"); i == 0 {
			m.text.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	m.text.WriteString("\n")
}

// Section adds a heading and text in fixed width, unless the text is empty or the document is full.
func (m *Markdown) Section(heading, text string) {
	if text == "" {
		return
	}
	if m.text.Len()+len(text) > maxSummary {
		m.leftOut++
		return
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	m.Heading(3, heading)
	fmt.Fprintf(&m.text, "%stext\n%s\n%s\n\n", fence, strings.TrimRight(text, "\n"), fence)
}

// Write writes the document.
func (m *Markdown) Write(w io.Writer) error {
	if m.leftOut > 0 {
		m.Strong(words.Plural(m.leftOut, "section") + " left out for length; the JSON result has everything.")
	}
	_, err := io.WriteString(w, strings.TrimRight(m.text.String(), "\n")+"\n")
	return err
}

// Findings lists a result's mismatches mode by mode, with the command that shows one again.
func Findings(r *results.Result) string {
	var text strings.Builder
	for _, m := range r.Modes {
		if len(m.Kinds) > 0 {
			fmt.Fprintf(&text, "%s\n%s", m.Mode, r.Findings(m))
		}
	}
	if r.Reproduce != "" {
		fmt.Fprintf(&text, "Reproduce: %s\n", r.Reproduce)
	}
	return text.String()
}

// ResultMarkdown writes one result.
func ResultMarkdown(r *results.Result, w io.Writer) error {
	var m Markdown
	m.Heading(2, fmt.Sprintf("%s: %s against %s", r.Plan.Suite, r.Candidate.Source, r.Reference.Source))
	m.Strong(r.Verdict())
	facts := []string{"Candidate: " + r.Candidate.Origin.String(), "Reference: " + r.Reference.Origin.String(), "Policy: " + r.Plan.Policy.String()}
	if r.Plan.Environment != (results.Environment{}) {
		facts = append(facts, "State: "+r.Plan.Environment.String())
	}
	if r.Fault != nil {
		facts = append(facts, "Fault: "+r.Fault.Error())
	}
	for _, note := range r.Remarks() {
		facts = append(facts, "Note: "+note)
	}
	m.List(facts...)
	rows := [][]string{{"mode", "inputs", "mismatches", "largest error, " + r.ErrorUnit, "at input"}}
	if r.Counted == "blocks" {
		rows[0][2], rows[0][3] = "differing blocks", "largest error"
	}
	for _, t := range r.Modes {
		rows = append(rows, []string{t.Mode.String(), words.Count(t.Inputs), words.Count(t.Mismatches), r.LargestError(t.Counts), t.WorstInput})
	}
	m.Table(rows)
	m.Section("Mismatches", Findings(r))
	return m.Write(w)
}

// SurveyMarkdown writes one table of function by mode, and the mismatches of each function.
func SurveyMarkdown(s *survey.Survey, w io.Writer) error {
	var m Markdown
	var candidates []string
	for _, r := range s.Results {
		if !slices.Contains(candidates, r.Candidate.Source) {
			candidates = append(candidates, r.Candidate.Source)
		}
	}
	if len(s.Results) > 0 {
		first := s.Results[0]
		m.Heading(2, fmt.Sprintf("%s against %s, errors in %s", words.List(candidates), first.Reference.Source, first.ErrorUnit))
	}
	m.Strong(s.Verdict())
	if len(s.Results) > 0 {
		m.Table(s.Table())
	}
	m.List(s.Footnotes()...)
	for _, r := range s.Results {
		title := r.Function
		if len(candidates) > 1 {
			title += " of " + r.Candidate.Source
		}
		m.Section(title, Findings(r))
	}
	return m.Write(w)
}
