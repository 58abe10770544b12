// Package report writes results as one HTML file, which has no script and loads nothing.
package report

import (
	"bufio"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/text/units"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// Status is how an entry ended.
type Status string

// The statuses.
const (
	Pass       Status = "pass"
	Fail       Status = "fail"
	Incomplete Status = "incomplete"
	Error      Status = "error"
	NotRun     Status = "not run" // of a check in a history, on a night that lacks it
)

// Mark returns a sign for the status, so that colour is never all that tells it.
func (s Status) Mark() string {
	return map[Status]string{Pass: "✓", Fail: "✗", Incomplete: "…", Error: "!", NotRun: "–"}[s]
}

// Class returns the status's name in the style sheet.
func (s Status) Class() string { return strings.ReplaceAll(string(s), " ", "-") }

// rank puts failures and errors first.
func (s Status) rank() int { return slices.Index([]Status{Fail, Error, Incomplete, Pass, NotRun}, s) }

// Report is what a page shows.
type Report struct {
	Title    string
	Status   Status
	Verdict  string   // empty to have it and the status counted from the entries
	Output   string   // lines on why a night stopped, such as its build's output
	Revision string   // of a night
	Notes    []string // as sentences without their full stop
	Entries  []Entry
	History  *History // nil unless there are several nights; the rest is then of the latest

	missing, findable, inapplicable int // functions that sweeps skipped
}

// Entry is one function of one implementation.
type Entry struct {
	Implementation, Function string
	Status                   Status // its only verdict
	Reason                   string // for the status, as sentences without the last full stop
	Error                    string
	Commands                 []Command // for an entry that did not pass
	Notes                    []string
	Result                   *results.Result // nil if the sweep could not start
	Change                   *Change         // nil if there is no baseline
	Signature                []byte          // a PNG, or nil
}

// Command is a command line, and what it is for.
type Command struct{ Purpose, Line string }

// commands leaves out those that have no line.
func commands(all ...Command) []Command {
	return slices.DeleteFunc(all, func(c Command) bool { return c.Line == "" })
}

// Change is how an entry differs from its baseline.
type Change struct {
	Summary  string
	Details  string    // lines
	Commands []Command // unless the entry has them
	// Modes has a few words for each mode that differs.
	Modes map[ranges.Mode]string
}

var (
	//go:embed *.html
	templates embed.FS
	//go:embed page.css
	style string
)

// Write writes the report as HTML.
func Write(w io.Writer, r Report) error {
	page, err := template.New("page.html").Funcs(template.FuncMap{
		"count":      words.Count,
		"largestAbs": units.LargestAbs,
		"largestRel": units.LargestRel,
		"list":       words.List[ranges.Mode],
		"style":      func() template.CSS { return template.CSS(style) },
		"png": func(data []byte) template.URL {
			return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(data))
		},
	}).ParseFS(templates, "*.html")
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(w)
	if err := page.Execute(buffered, newView(r)); err != nil {
		return err
	}
	return buffered.Flush()
}
