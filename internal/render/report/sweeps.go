package report

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/sweep/survey"
	"everyfloat.example/everyfloat/internal/text/units"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// AddSweep adds the result of a sweep.
func (r *Report) AddSweep(result *results.Result) {
	e := Entry{Implementation: result.Candidate.Source, Function: result.Function, Result: result, Status: statusOf(result)}
	switch e.Status {
	case Pass:
		e.Reason = "It has no mismatch"
	case Fail:
		e.Reason = "It has " + survey.Why(result)
	default:
		e.Reason = fmt.Sprintf("It stopped after %s of %s", words.Count(result.Inputs), words.Plural(result.Planned, "input"))
	}
	if result.Fault != nil {
		e.Error = result.Fault.Error()
	}
	if e.Status != Pass {
		e.Commands = commands(Command{"Reproduce", reproduce(result)})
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
	r.Notes = append(r.Notes, s.Suggestions.Notes()...)
	r.missing, r.findable, r.inapplicable = r.missing+len(s.Missing), r.findable+s.Suggestions.Found(), r.inapplicable+len(s.Skipped)
	if len(s.Errors) > 0 {
		r.Entries = append(r.Entries, Entry{
			Implementation: name, Function: "the sweep", Status: Error, Reason: "Some of it could not be run", Error: strings.Join(s.Errors, "\n"),
		})
	}
}

// statusOf never gives a pass to a run that did not finish.
func statusOf(r *results.Result) Status {
	switch {
	case !r.Complete:
		return Incomplete
	case r.Mismatches > 0:
		return Fail
	}
	return Pass
}

// reproduce returns the shortest command that shows what is wrong with a result.
func reproduce(r *results.Result) string {
	if r.Reproduce != "" && (r.Complete || r.Fault != nil && r.Fault.Mode != "") {
		return r.Reproduce
	}
	return rerun(r)
}

// rerun returns the command of the whole sweep.
func rerun(r *results.Result) string {
	command := r.Rerun(r.Plan.Ranges, r.Plan.Modes...)
	if command != "" && r.Shard.Count > 1 {
		command += " --shard " + r.Shard.String()
	}
	return command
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
		if tallyDigest(old) == tallyDigest(m) {
			continue
		}
		if c.Modes[m.Mode] = "was " + words.Count(old.Mismatches); old.Mismatches == m.Mismatches {
			c.Modes[m.Mode] = "changed"
		}
		c.Details += fmt.Sprintf("%s: mismatches were %s and are %s; differences were %s and are %s; the largest error was %s and is %s\n", m.Mode,
			words.Count(old.Mismatches), words.Count(m.Mismatches), words.Count(old.Differences), words.Count(m.Differences),
			units.LargestOf(was, old), units.LargestOf(now, m))
	}
	if c.Summary = "The tallies differ from those of " + was.Candidate.Source; len(c.Modes) == 0 {
		c.Summary = "The tallies equal those of " + was.Candidate.Source + ". Only a recording can show that no bit changed"
	}
	return c
}

// tallyDigest is equal for equal tallies. It leaves out what only some releases keep.
func tallyDigest(modes ...results.Mode) uint64 {
	digest := fnv.New64a()
	for _, m := range modes {
		for _, r := range m.Ranges {
			fmt.Fprintln(digest, m.Mode, r.Name, r.Inputs, r.Mismatches, r.Differences, r.Misrounded, r.NonFinite, r.Accepted, r.Unjudged, r.Excused, r.MaxError, r.WorstInput)
		}
		for _, f := range slices.Concat(m.Kinds, m.Remarks) {
			fmt.Fprintln(digest, m.Mode, f.Kind, f.Cells)
		}
	}
	return digest.Sum64()
}
