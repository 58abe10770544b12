package report

import (
	"fmt"
	"io"
	"slices"

	"everyfloat.example/everyfloat/internal/nightly"
	"everyfloat.example/everyfloat/internal/sweep/survey"
	"everyfloat.example/everyfloat/internal/text/terminal"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
)

// WriteNight writes the report of a night.
func WriteNight(n *nightly.Night, w io.Writer) error { return Write(w, FromNight(n)) }

// FromNight returns the report of a night, with the statuses that its gates gave.
func FromNight(n *nightly.Night) Report {
	r := Report{Title: n.Title(), Status: Status(n.Status), Verdict: n.Verdict(), Output: n.Details(), Revision: revisionOf(n), Notes: n.Notes}
	for _, o := range n.Checks {
		e := Entry{Implementation: o.Name, Function: o.Function, Status: Status(o.Status), Reason: reasonOf(o), Error: o.Error, Result: o.Result}
		e.Notes = slices.Clone(o.Notes)
		if o.Change != nil {
			e.Change = changeOf(o.Change, o.Result.Inputs)
		}
		switch {
		case o.Status == nightly.Pass:
		case o.Status == nightly.Fail && o.BreaksBaseline() && len(e.Change.Commands) > 0:
			e.Commands, e.Change.Commands = e.Change.Commands, nil
		case o.Status == nightly.Fail && o.BreaksPolicy(), o.Result != nil && !o.Result.Complete:
			e.Commands = commands(Command{"Reproduce", reproduce(o.Result)})
		}
		// A sweep would not show a changed bit or a bad baseline, and a check that did not start has no command of its own.
		if o.Status != nightly.Pass && len(e.Commands) == 0 {
			e.Commands = []Command{{"Run the night again, in the folder of its plan", terminal.Command("everyfloat", "nightly", "--plan", n.Plan)}}
		}
		r.Entries = append(r.Entries, e)
	}
	return r
}

func revisionOf(n *nightly.Night) string {
	if n.Revision == nil {
		return ""
	}
	return n.Revision.String()
}

// reasonOf explains the status that a check has. It never decides one.
func reasonOf(o nightly.Outcome) string {
	if o.Status == nightly.Error {
		return "It could not be checked"
	}
	if o.Gate == nightly.GateNoWorse && o.Change != nil && o.Change.Better+o.Change.Worse > 0 {
		return "It has " + o.Rating()
	}
	var found []string
	if o.Changed() && (o.Status == nightly.Pass || o.BreaksBaseline()) {
		found = append(found, changesOf(o.Change)+" from the baseline")
	}
	if o.Broken() && (o.Status == nightly.Pass || o.BreaksPolicy()) {
		found = append(found, survey.Why(o.Result))
	}
	reason := "It has " + words.List(found)
	switch {
	case o.Status == nightly.Fail && o.Gate == nightly.GateAll:
		return reason
	case o.Status == nightly.Fail:
		return fmt.Sprintf("Its gate %q does not allow %s", o.Gate, words.List(found))
	case len(found) > 0:
		reason = fmt.Sprintf("Its gate %q allows %s", o.Gate, words.List(found))
	default:
		reason = "It has no mismatch"
	}
	switch {
	case o.Change == nil:
		return reason + ". It has no baseline"
	case o.Changed():
		return reason
	case o.Change.Compared < o.Result.Inputs:
		return reason + ". No bit differs from the baseline, which has only some of these inputs"
	}
	return reason + ". No bit differs from the baseline"
}

func changeUnit(c *nightly.Change) string {
	if c.Counted == "blocks" {
		return "block"
	}
	return "output"
}

func changesOf(c *nightly.Change) string {
	if c.Changed == 0 && c.Lanes > 0 {
		return words.Plural(c.Lanes, "answer") + " in mixed lanes that changed"
	}
	return words.Plural(c.Changed, changeUnit(c)) + " that changed"
}

func changeOf(from *nightly.Change, inputs uint64) *Change {
	unit := changeUnit(from)
	c := &Change{Modes: map[ranges.Mode]string{}, Commands: commands(Command{"Reproduce", from.Reproduce}, Command{"Find the commit", from.Bisect})}
	c.Details = from.Details()
	c.Summary = fmt.Sprintf("%s in %s compared", words.Plural(from.Changed, "changed "+unit), words.Plural(from.Compared, "output"))
	if from.Compared < inputs {
		c.Summary += fmt.Sprintf("; the baseline lacks the other %s", words.Count(inputs-from.Compared))
	}
	if f := from.Faults; f != nil {
		c.Summary += fmt.Sprintf(". Faults: %s new, %s fixed and %s unchanged", words.Count(f.New), words.Count(f.Fixed), words.Count(f.Unchanged))
		if !f.ByInput {
			c.Summary += ", by comparing counts"
		}
	}
	for _, m := range from.Modes {
		c.Modes[m.Mode] = words.Plural(m.Changed, unit) + " changed"
	}
	return c
}
