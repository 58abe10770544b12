package report

import (
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/sweep/survey"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// AddSweep adds the result of a sweep.
func (r *Report) AddSweep(result *results.Result) {
	e := Entry{Implementation: result.Candidate.Source, Function: result.Function, Result: result, Status: statusOf(result, result.Mismatches)}
	if result.Fault != nil {
		e.Error = result.Fault.Error()
	}
	r.Entries = append(r.Entries, e)
}

// AddSurvey adds the results of a sweep of several functions, and says which were not run.
func (r *Report) AddSurvey(name string, s *survey.Survey) {
	for _, result := range s.Results {
		r.AddSweep(result)
		name = result.Candidate.Source
	}
	if slices.ContainsFunc(s.Results, func(other *results.Result) bool { return other.Candidate.Source != name }) {
		name = "a candidate"
	}
	if len(s.Missing) > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("%s lacks %s", name, words.List(s.Missing)))
	}
	if len(s.Skipped) > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("Skipped for %s: %s", name, words.List(s.Skipped)))
	}
	if len(s.Errors) > 0 {
		r.Entries = append(r.Entries, Entry{Implementation: name, Function: "the sweep", Status: Error, Error: strings.Join(s.Errors, "\n")})
	}
}

// statusOf never gives a pass to a run that did not finish.
func statusOf(r *results.Result, mismatches uint64) Status {
	switch {
	case !r.Complete:
		return Incomplete
	case mismatches > 0:
		return Fail
	}
	return Pass
}

// CompareWith gives each entry that has no baseline the one among earlier of the same function: of the same
// implementation, or else the only one. It returns how many it matched.
func (r *Report) CompareWith(earlier []Entry) (matched int) {
	for i := range r.Entries {
		e := &r.Entries[i]
		if e.Result == nil || e.Change != nil {
			continue
		}
		fitting := slices.DeleteFunc(slices.Clone(earlier), func(old Entry) bool {
			return old.Result == nil || !old.Result.Plan.Suite.SameInputs(e.Result.Plan.Suite)
		})
		if at := slices.IndexFunc(fitting, func(old Entry) bool { return old.Implementation == e.Implementation }); at >= 0 {
			fitting = fitting[at : at+1]
		}
		if len(fitting) == 1 {
			e.Change = compare(fitting[0].Result, e.Result)
			matched++
		}
	}
	return matched
}

func compare(was, now *results.Result) *Change {
	c := &Change{Modes: map[ranges.Mode]string{}}
	for _, change := range was.Candidate.Origin.Changes(now.Candidate.Origin) {
		c.Details += "origin: " + change + "\n"
	}
	switch changes := was.Plan.Changes(now.Plan); {
	case len(changes) > 0:
		c.Summary = "Not compared: the plans differ in their " + words.List(changes)
		return c
	case was.Reference.Source != now.Reference.Source || was.Shard != now.Shard || !was.Complete || !now.Complete:
		c.Summary = "Not compared: the reference or the shard differs, or a sweep is incomplete"
		return c
	}
	for i, m := range now.Modes {
		old := was.Modes[i]
		if old.Counts == m.Counts && slices.Equal(old.Ranges, m.Ranges) && slices.EqualFunc(old.Kinds, m.Kinds, func(a, b results.Finding) bool {
			return a.Kind == b.Kind && slices.Equal(a.Cells, b.Cells)
		}) {
			continue
		}
		if c.Modes[m.Mode] = "was " + words.Count(old.Mismatches); old.Mismatches == m.Mismatches {
			c.Modes[m.Mode] = "changed"
		}
		c.Details += fmt.Sprintf("%s: mismatches were %s and are %s; differences were %s and are %s; the largest error was %s and is %s\n", m.Mode,
			words.Count(old.Mismatches), words.Count(m.Mismatches), words.Count(old.Differences), words.Count(m.Differences),
			was.LargestError(old.Counts), now.LargestError(m.Counts))
	}
	if c.Summary = "The tallies differ from those of " + was.Candidate.Source; len(c.Modes) == 0 {
		c.Summary = "The tallies equal those of " + was.Candidate.Source + ". Only a recording can show that no bit changed"
	}
	return c
}
