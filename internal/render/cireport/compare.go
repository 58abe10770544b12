package cireport

import (
	"fmt"
	"io"
	"strings"

	"everyfloat.example/everyfloat/internal/sweep/compare"
	"everyfloat.example/everyfloat/internal/text/words"
)

// shownChanges is how many examples of each effect a report gives for a function.
const shownChanges = 3

// ComparisonMarkdown writes the verdict, the table, and examples of what changed in each function.
func ComparisonMarkdown(r *compare.Report, w io.Writer) error {
	var m Markdown
	m.Heading(2, r.Title())
	m.Strong(r.Verdict())
	m.Table(r.Table())
	m.List(r.Footnotes()...)
	for _, c := range r.Comparisons {
		m.Section(c.Function, compare.Details(c, shownChanges))
	}
	return m.Write(w)
}

// ComparisonJUnit writes a suite for each function, in which a mode fails only if an input got worse.
func ComparisonJUnit(r *compare.Report, w io.Writer) error {
	var suites []Suite
	for _, c := range r.Comparisons {
		suite := Suite{Name: c.Function}
		for _, t := range c.Modes {
			counts := fmt.Sprintf("%s worse and %s better", words.Count(t.Worse), words.Count(t.Better))
			one := Case{
				Name: c.Function + " " + t.Mode.String(), Class: c.Candidate.Candidate.Source, Time: seconds(c.Candidate.Seconds / float64(len(c.Modes))),
				Output: strings.Join(append([]string{counts}, c.Base.Notes...), "\n"),
			}
			if !c.Complete {
				one.Error = &Problem{Message: "the comparison did not finish"}
			} else if t.Worse > 0 {
				one.Failure = &Problem{counts, compare.Details(c, shownChanges)}
			}
			suite.Cases = append(suite.Cases, one)
		}
		suites = append(suites, suite)
	}
	var failure *Problem
	if !r.Complete {
		failure = &Problem{r.Verdict(), strings.Join(r.Errors, "\n")}
	}
	return writeWithRest(w, suites, NotRun(r.Missing, r.Skipped, r.Suggestions), "compare", failure)
}
