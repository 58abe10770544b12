package cireport

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"everyfloat.example/everyfloat/internal/sweep/survey"
	"everyfloat.example/everyfloat/internal/text/units"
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
	if text == "" || !m.hasRoom(len(text)) {
		return
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	m.Heading(3, heading)
	fmt.Fprintf(&m.text, "%stext\n%s\n%s\n\n", fence, strings.TrimRight(text, "\n"), fence)
}

// tableSection adds a heading and a table, unless the table has no row below its own heading or the document is full.
func (m *Markdown) tableSection(heading string, rows [][]string) {
	var table Markdown
	if table.Table(rows); len(rows) > 1 && m.hasRoom(table.text.Len()) {
		m.Heading(3, heading)
		m.text.WriteString(table.text.String())
	}
}

// hasRoom counts a section as left out if it does not fit.
func (m *Markdown) hasRoom(size int) bool {
	if m.text.Len()+size > maxSummary {
		m.leftOut++
		return false
	}
	return true
}

func (m *Markdown) worstCases(title string, r *results.Result) {
	for _, t := range r.Modes {
		m.tableSection(fmt.Sprintf("Worst cases of %s, %s", title, t.Mode), r.WorstTable(t))
	}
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
	if r.Reproduce == "" {
		return findingsByMode(r)
	}
	return findingsByMode(r) + "Reproduce: " + r.Reproduce + "\n"
}

func findingsByMode(r *results.Result) string {
	var text strings.Builder
	for _, m := range r.Modes {
		if len(m.Kinds) > 0 {
			fmt.Fprintf(&text, "%s\n%s", m.Mode, r.Findings(m))
		}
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
	m.Table(units.AddColumns(rows, func(i int) results.OtherUnits { return r.Modes[i].OtherUnits }))
	m.tableSection("Histogram of errors", histogram(r))
	m.Section("Mismatches", Findings(r))
	m.worstCases(r.Function, r)
	return m.Write(w)
}

// histogram returns a heading and a row for each distance from the reference's result, or nothing if all are 0.
func histogram(r *results.Result) [][]string {
	heading, counts := []string{"off by"}, map[results.Bin][]string{}
	for i, t := range r.Modes {
		heading = append(heading, t.Mode.String())
		for _, b := range t.Histogram {
			bin := results.Bin{Least: b.Least, Most: b.Most}
			if counts[bin] == nil {
				counts[bin] = slices.Repeat([]string{"0"}, len(r.Modes))
			}
			counts[bin][i] = words.Count(b.Count)
		}
	}
	if len(counts) == 1 && counts[results.Bin{}] != nil {
		return nil
	}
	rows := [][]string{heading}
	for _, bin := range slices.SortedFunc(maps.Keys(counts), func(a, b results.Bin) int { return cmp.Compare(a.Least, b.Least) }) {
		rows = append(rows, append([]string{bin.String()}, counts[bin]...))
	}
	return rows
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
	m.Section("To see each failure again", s.ReproduceLines())
	for _, r := range s.Results {
		m.Section(s.Title(r), findingsByMode(r))
	}
	for _, r := range s.Results {
		m.worstCases(s.Title(r), r)
	}
	return m.Write(w)
}
