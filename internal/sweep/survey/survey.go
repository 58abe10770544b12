// Package survey gathers the results of several functions or candidates in one table.
package survey

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/session/symbols"
	"everyfloat.example/everyfloat/internal/text/units"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// Survey is the results of several functions, or of several candidates, or both.
type Survey struct {
	Complete   bool              `json:"complete"`
	Inputs     uint64            `json:"inputs"`
	Mismatches uint64            `json:"mismatches"`
	Results    []*results.Result `json:"results"`
	Missing    []string          `json:"missing,omitempty"` // functions that a source lacks
	Skipped    []string          `json:"skipped,omitempty"` // functions that were not asked of it, each with the reason
	Errors     []string          `json:"errors,omitempty"`  // why some could not be run to their end

	Suggestions symbols.Suggestions `json:"suggestions,omitempty"`
}

// Add takes in a function's result, which may be nil, and the error that cut it short, which may be too.
func (s *Survey) Add(r *results.Result, err error) {
	if err != nil {
		s.Errors = append(s.Errors, err.Error())
	}
	if r != nil {
		s.Results, s.Inputs, s.Mismatches = append(s.Results, r), s.Inputs+r.Inputs, s.Mismatches+r.Mismatches
	}
	s.Complete = len(s.Errors) == 0 && len(s.Results) > 0 && !slices.ContainsFunc(s.Results, func(r *results.Result) bool { return !r.Complete })
}

// WriteJSON writes the survey as indented JSON.
func (s *Survey) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(s)
}

// candidates returns the first result of each candidate.
func (s *Survey) candidates() (firsts []*results.Result) {
	for _, r := range s.Results {
		if !slices.ContainsFunc(firsts, func(first *results.Result) bool { return first.Candidate.Source == r.Candidate.Source }) {
			firsts = append(firsts, r)
		}
	}
	return firsts
}

// Table returns a heading and a row for each result: the largest error and the share misrounded in each mode, and why
// it does not conform.
func (s *Survey) Table() [][]string {
	modes := slices.DeleteFunc(ranges.AllModes(), func(m ranges.Mode) bool {
		return !slices.ContainsFunc(s.Results, func(r *results.Result) bool { return slices.Contains(r.Plan.Modes, m) })
	})
	heading := []string{"function", "inputs"}
	for _, m := range modes {
		heading = append(heading, m.String()+": error", "misrounded")
	}
	rows := [][]string{append(heading, "verdict")}
	for _, r := range s.Results {
		row := []string{r.Function, words.Count(r.Modes[0].Inputs)}
		if r.Exhaustive {
			row[1] = "all"
		}
		for _, m := range modes {
			if at := slices.Index(r.Plan.Modes, m); at < 0 {
				row = append(row, "not run", "")
			} else {
				row = append(row, units.LargestOf(r, r.Modes[at]), shareCell(r, r.Modes[at].Counts))
			}
		}
		verdict, _, _ := strings.Cut(r.Verdict(), ":")
		rows = append(rows, append(row, verdict))
	}
	insert := func(at int, heading string, cell func(*results.Result) string) {
		rows[0] = slices.Insert(rows[0], at, heading)
		for i, r := range s.Results {
			rows[i+1] = slices.Insert(rows[i+1], at, cell(r))
		}
	}
	if slices.ContainsFunc(s.Results, func(r *results.Result) bool { return !r.Conforms() }) {
		insert(len(heading), "why", Why)
	}
	if len(s.candidates()) > 1 {
		insert(1, "candidate", func(r *results.Result) string { return r.Candidate.Source })
	}
	return rows
}

// Title names one of the results.
func (s *Survey) Title(r *results.Result) string {
	if len(s.candidates()) > 1 {
		return r.Function + " of " + r.Candidate.Source
	}
	return r.Function
}

// ReproduceLines returns a line for each result that has a command to show its failure again.
func (s *Survey) ReproduceLines() string {
	var text strings.Builder
	for _, r := range s.Results {
		if r.Reproduce != "" {
			fmt.Fprintf(&text, "Reproduce: %s\n", r.Reproduce)
		}
	}
	return text.String()
}

// OriginOf describes the code of a candidate in several results, which a pattern may spread over a file for each function.
func OriginOf(first *results.Result, all []*results.Result) string {
	origin := first.Candidate.Origin
	origin.Symbol = ""
	if slices.ContainsFunc(all, func(r *results.Result) bool {
		return r.Candidate.Source == first.Candidate.Source && r.Candidate.Origin.Library != origin.Library
	}) {
		return fmt.Sprintf("%s, for %s; the JSON has the others", origin, first.Function)
	}
	return origin.String()
}

func shareCell(r *results.Result, c results.Counts) string {
	switch {
	case r.Counted == "blocks":
		return words.Plural(c.Mismatches, "block")
	case c.Misrounded == 0:
		return "0"
	case c.Misrounded*100_000 < c.Inputs:
		return words.Plural(c.Misrounded, "input")
	}
	return fmt.Sprintf("%.3f%%", 100*float64(c.Misrounded)/float64(c.Inputs))
}

// Footnotes returns what a reader of the table must also know, as sentences.
func (s *Survey) Footnotes() (notes []string) {
	for _, r := range s.Results {
		if slices.ContainsFunc(r.Modes, func(m results.Mode) bool { return m.NonFinite > 0 }) && len(notes) == 0 {
			notes = append(notes, "+ marks further errors that are infinite or NaN.")
		}
	}
	for _, r := range s.Results {
		for _, note := range r.Remarks() {
			if note = "Note: " + note + "."; !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	notes = append(notes, shortfallNotes(s.Results)...)
	for _, list := range []struct {
		label string
		items []string
	}{{"Missing", s.Missing}, {"Skipped", s.Skipped}} {
		if len(list.items) > 0 {
			notes = append(notes, fmt.Sprintf("%s: %s.", list.label, strings.Join(slices.Compact(slices.Clone(list.items)), ", ")))
		}
	}
	for _, note := range s.Suggestions.Notes() {
		notes = append(notes, note+".")
	}
	for _, err := range s.Errors {
		notes = append(notes, "Error: "+err)
	}
	return notes
}

// Verdict says in one line how many functions conform, or how many failed.
func (s *Survey) Verdict() string {
	var conforming int
	functions := Functions(s.Results)
	for _, parts := range functions {
		if !slices.ContainsFunc(parts, func(r *results.Result) bool { return !r.Conforms() }) {
			conforming++
		}
	}
	unit := "function"
	if len(s.candidates()) > 1 {
		unit = "sweep"
	}
	count, did := conforming, "conform"
	if failed := len(functions) - conforming; s.Complete && failed > 0 {
		count, did = failed, "failed"
	}
	text := fmt.Sprintf("%d of %s %s, on %s", count, words.Plural(uint64(len(functions)), unit), did, words.Plural(s.Inputs, "input"))
	text += Shortfalls(s.Results) + words.Skipped(len(s.Missing), s.Suggestions.Found(), len(s.Skipped))
	return words.Verdict(s.Complete, s.Mismatches) + ": " + text
}

// WriteText writes one table of function by mode.
func (s *Survey) WriteText(w io.Writer) error {
	var text strings.Builder
	for _, first := range s.candidates() {
		fmt.Fprintf(&text, "%s against %s, errors in %s\n  candidate  %s\n", first.Candidate.Source, first.Reference.Source, first.ErrorUnit, OriginOf(first, s.Results))
	}
	for _, r := range s.Results {
		for _, m := range r.Modes {
			if len(m.Worst) > 0 {
				fmt.Fprintf(&text, "\nworst cases of %s, %s\n%s", s.Title(r), m.Mode, words.Table(r.WorstTable(m)))
			}
		}
	}
	if len(s.Results) > 0 {
		fmt.Fprintf(&text, "\n%s\n", words.Table(s.Table()))
	}
	text.WriteString(s.ReproduceLines())
	for _, note := range s.Footnotes() {
		fmt.Fprintln(&text, note)
	}
	if note := hint(s.Results); note != "" {
		fmt.Fprintf(&text, "Note: %s.\n", note)
	}
	fmt.Fprintln(&text, s.Verdict())
	_, err := io.WriteString(w, text.String())
	return err
}

// Merge is [results.Merge] for each function of the shards of one survey.
func Merge(parts ...*Survey) (*Survey, error) {
	whole := new(Survey)
	for i, p := range parts {
		switch {
		case !p.Complete:
			return nil, fmt.Errorf("result %d is unfinished, which leaves a gap: %s", i+1, strings.Join(p.Errors, "; "))
		case len(p.Results) != len(parts[0].Results) || !slices.Equal(p.Missing, parts[0].Missing) || !slices.Equal(p.Skipped, parts[0].Skipped):
			return nil, fmt.Errorf("results 1 and %d are not of one sweep: they have different functions; name the shards of one run", i+1)
		}
		whole.Missing, whole.Skipped, whole.Suggestions = p.Missing, p.Skipped, parts[0].Suggestions
	}
	for at := 0; len(parts) > 0 && at < len(parts[0].Results); at++ {
		var ofFunction []*results.Result
		for _, p := range parts {
			ofFunction = append(ofFunction, p.Results[at])
		}
		merged, err := results.Merge(ofFunction...)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", ofFunction[0].Function, err)
		}
		whole.Add(merged, nil)
	}
	return whole, nil
}
