// Package report writes results as one HTML file, which has no script and loads nothing.
package report

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"

	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// Status is how an entry, or one mode of it, ended.
type Status string

// The statuses.
const (
	Pass       Status = "pass"
	Fail       Status = "fail"
	Incomplete Status = "incomplete"
	Error      Status = "error"
)

// Mark returns a sign for the status, so that colour is never all that tells it.
func (s Status) Mark() string {
	return map[Status]string{Pass: "✓", Fail: "✗", Incomplete: "…", Error: "!"}[s]
}

// Report is what a page shows.
type Report struct {
	Title   string
	Verdict string   // empty to have it counted from the entries
	Notes   []string // as sentences without their full stop
	Entries []Entry
}

// Entry is one function of one implementation.
type Entry struct {
	Implementation, Function string
	Status                   Status
	Error                    string
	Notes                    []string
	Result                   *results.Result // nil if the sweep could not start
	Change                   *Change         // nil if there is no baseline
	Signature                []byte          // a PNG, or nil
}

// Change is how an entry differs from its baseline.
type Change struct {
	Summary string
	Details string // lines
	// Modes has a few words for each mode that differs.
	Modes map[ranges.Mode]string
}

var (
	//go:embed page.html
	pageText string
	//go:embed page.css
	style string
)

// Write writes the report as HTML.
func Write(w io.Writer, r Report) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"count": words.Count,
		"style": func() template.CSS { return template.CSS(style) },
		"png": func(data []byte) template.URL {
			return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(data))
		},
	}).Parse(pageText)
	if err != nil {
		return err
	}
	return page.Execute(w, newView(r))
}
