// Package cireport writes results as CI systems take them: JUnit XML, and Markdown for a job summary.
package cireport

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"everyfloat.example/everyfloat/internal/session/symbols"
	"everyfloat.example/everyfloat/internal/sweep/survey"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/results"
)

// Case is a JUnit test case. It passes unless one of its problems is set.
type Case struct {
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"`
	Time    seconds  `xml:"time,attr"`
	Skipped *Problem `xml:"skipped"`
	Error   *Problem `xml:"error"`
	Failure *Problem `xml:"failure"`
	Output  string   `xml:"system-out,omitempty"`
}

// Problem is why a case did not pass.
type Problem struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

// Suite is a JUnit test suite.
type Suite struct {
	Name  string
	Cases []Case
}

// seconds has three decimals and no exponent, as Jenkins's schema demands.
type seconds float64

func (s seconds) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.3f", float64(s)), nil }

type totals struct {
	Name     string  `xml:"name,attr"`
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Time     seconds `xml:"time,attr"`
}

func (t *totals) count(c Case) {
	t.Tests, t.Time = t.Tests+1, t.Time+c.Time
	if c.Failure != nil {
		t.Failures++
	}
	if c.Error != nil {
		t.Errors++
	}
}

// WriteJUnit writes suites as one document.
func WriteJUnit(w io.Writer, suites ...Suite) error {
	type counted struct {
		totals
		Skipped int    `xml:"skipped,attr"`
		Cases   []Case `xml:"testcase"`
	}
	var document struct {
		XMLName xml.Name `xml:"testsuites"`
		totals
		Suites []counted `xml:"testsuite"`
	}
	document.Name = "everyfloat"
	for _, s := range suites {
		suite := counted{totals: totals{Name: s.Name}, Cases: s.Cases}
		for _, c := range s.Cases {
			suite.count(c)
			if document.count(c); c.Skipped != nil {
				suite.Skipped++
			}
		}
		document.Suites = append(document.Suites, suite)
	}
	text, err := xml.MarshalIndent(document, "", " ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

// Cases returns a case for each rounding mode of a result.
func Cases(class string, r *results.Result) (cases []Case) {
	for _, m := range r.Modes {
		c := Case{Name: r.Function + " " + m.Mode.String(), Class: class, Time: seconds(r.Seconds / float64(len(r.Modes)))}
		details := r.Findings(m)
		if r.Reproduce != "" {
			details += "Reproduce: " + r.Reproduce + "\n"
		}
		switch {
		case r.Fault != nil:
			c.Error = &Problem{r.Fault.Error(), details}
		case !r.Complete:
			c.Error = &Problem{r.Verdict(), details}
		case m.Mismatches > 0:
			c.Failure = &Problem{fmt.Sprintf("%s in %s", words.Mismatches(m.Mismatches, r.Counted), words.Plural(m.Inputs, "input")), details}
		}
		c.Output = strings.Join(append([]string{r.Verdict(), "candidate: " + r.Candidate.Origin.String()}, r.Remarks()...), "\n")
		cases = append(cases, c)
	}
	for _, m := range r.ModesNotRun {
		cases = append(cases, Case{Name: r.Function + " " + m.String(), Class: class, Skipped: &Problem{Message: "this mode was not run"}})
	}
	return cases
}

// ResultJUnit writes one result.
func ResultJUnit(r *results.Result, w io.Writer) error {
	return WriteJUnit(w, Suite{r.Function, Cases(r.Candidate.Source, r)})
}

// NotRun returns a skipped case for each function that a source lacks, or that the flags do not apply to.
func NotRun(missing, skipped []string, suggestions symbols.Suggestions) Suite {
	rest := Suite{Name: "not run"}
	for _, name := range missing {
		rest.Cases = append(rest.Cases, Case{Name: name, Class: rest.Name, Skipped: &Problem{Message: "a source lacks it" + suggestions.For(name)}})
	}
	for _, name := range skipped {
		rest.Cases = append(rest.Cases, Case{Name: name, Class: rest.Name, Skipped: &Problem{Message: "the flags do not apply to it"}})
	}
	return rest
}

// SurveyJUnit writes a suite for each function, and one for those that were not run.
func SurveyJUnit(s *survey.Survey, w io.Writer) error {
	var suites []Suite
	for _, r := range s.Results {
		suites = append(suites, Suite{r.Function, Cases(r.Candidate.Source, r)})
	}
	var failure *Problem
	if len(s.Errors) > 0 || len(s.Results) == 0 {
		failure = &Problem{s.Verdict(), strings.Join(s.Errors, "\n")}
	}
	return writeWithRest(w, suites, NotRun(s.Missing, s.Skipped, s.Suggestions), "sweep", failure)
}

// writeWithRest writes suites, and then that of what was not run, if it has a case. A command's failure, which may be nil, is one.
func writeWithRest(w io.Writer, suites []Suite, rest Suite, command string, failure *Problem) error {
	if failure != nil {
		rest.Cases = append(rest.Cases, Case{Name: command, Class: rest.Name, Error: failure})
	}
	if len(rest.Cases) > 0 {
		suites = append(suites, rest)
	}
	return WriteJUnit(w, suites...)
}
