package report

import (
	"fmt"
	"io"

	"everyfloat.example/everyfloat/internal/nightly"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
)

// WriteNight writes the report of a night.
func WriteNight(n *nightly.Night, w io.Writer) error { return Write(w, FromNight(n)) }

// FromNight returns the report of a night, with the statuses that its gates gave.
func FromNight(n *nightly.Night) Report {
	r := Report{Title: n.Title(), Verdict: n.Verdict(), Notes: n.Notes}
	for _, o := range n.Checks {
		e := Entry{Implementation: o.Name, Function: o.Function, Status: Status(o.Status), Error: o.Error, Result: o.Result}
		if e.Notes = append(e.Notes, o.Notes...); o.Status == nightly.Pass && (o.Broken() || o.Changed()) {
			e.Notes = append(e.Notes, fmt.Sprintf("It passes because its gate is %q", o.Gate))
		}
		if o.Change != nil {
			e.Change = changeOf(o.Change, o.Result.Inputs)
		} else if o.Recording != "" {
			e.Notes = append(e.Notes, "It has no baseline")
		}
		r.Entries = append(r.Entries, e)
	}
	return r
}

func changeOf(from *nightly.Change, inputs uint64) *Change {
	unit := "output"
	if from.Counted == "blocks" {
		unit = "block"
	}
	c := &Change{Details: from.Details(), Modes: map[ranges.Mode]string{}}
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
