package rounding

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
)

var directions = [...]string{ranges.Nearest: "to nearest", ranges.Zero: "toward zero", ranges.Up: "up", ranges.Down: "down"}

func anyOf(modes []ranges.Mode) string {
	var said []string
	for _, m := range modes {
		said = append(said, directions[m])
	}
	return strings.Join(said, " or ")
}

func (v Value) String() string { return fmt.Sprintf("%s (%s)", v.Hex, v.Decimal) }

func (run Run) name() string {
	if run.Ambient == nil {
		return "CPU's mode unknown"
	}
	return "CPU in " + run.Ambient.String()
}

// Summary gives the verdict in a sentence or two.
func (r *Report) Summary() string {
	switch r.Verdict {
	case Follows:
		if r.Model == r.Source {
			return fmt.Sprintf("Its outputs reveal the ambient mode: they change with it on %s.", words.Plural(r.Varying, "input"))
		}
		return "It follows the ambient mode, so its outputs reveal that mode."
	case Forces:
		var ignored []ranges.Mode
		for _, run := range r.Runs {
			if run.ignoresAmbient() {
				ignored = append(ignored, *run.Ambient)
			}
		}
		return fmt.Sprintf("It forces its own mode: it rounds %s while the CPU is in %s.", anyOf(r.Consistent), words.List(ignored))
	case Hidden:
		return "These outputs cannot reveal the ambient mode: all four modes give the same."
	case Undecided:
		return fmt.Sprintf("It rounds %s. Only outputs made with the CPU in another mode can tell whether it follows the "+
			"ambient mode or forces its own.", anyOf(r.Consistent))
	case Remaps:
		var parts []string
		for _, run := range r.Runs {
			parts = append(parts, fmt.Sprintf("%s with the %s", anyOf(run.Consistent), run.name()))
		}
		return fmt.Sprintf("It changes with the ambient mode, but does not follow it: it rounds %s.", words.List(parts))
	}
	text := "No rounding mode fits these outputs."
	if r.Varying > 0 {
		text += fmt.Sprintf(" They change with the ambient mode on %s.", words.Plural(r.Varying, "input"))
	}
	return text
}

// WriteText writes the report for a person.
func (r *Report) WriteText(w io.Writer) error {
	var text strings.Builder
	against := " against " + r.Model
	if r.Model == r.Source {
		against = " against itself in each mode"
	}
	fmt.Fprintf(&text, "%s: %s%s, on %s\n\n%s\n%s\n", r.Function, r.Source, against, r.Coverage, r.table(), r.Summary())
	switch r.Verdict {
	case NoFit:
		r.Runs[slices.IndexFunc(r.Runs, func(run Run) bool { return len(run.Consistent) == 0 })].writeEvidence(&text, maxExamples)
	case Forces, Remaps:
		r.Runs[slices.IndexFunc(r.Runs, Run.ignoresAmbient)].writeEvidence(&text, 1)
	case Undecided:
		for _, run := range r.Runs {
			run.writeEvidence(&text, 1)
		}
	}
	if len(r.Probes) > 0 {
		fmt.Fprintf(&text, "\nTo tell %s apart, try:\n", words.List(r.open()))
		for _, p := range r.Probes {
			fmt.Fprintf(&text, "  %s\n%s", p.Input, p.outcomes(r.open(), "    "))
		}
	}
	for _, group := range r.Alike {
		fmt.Fprintf(&text, "\nNothing tells %s apart in %s.\n", words.List(group), r.Searched)
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func (r *Report) table() string {
	rows := [][]string{{"outputs that contradict", "nearest", "zero", "up", "down"}}
	for _, run := range r.Runs {
		row := []string{run.name()}
		for _, c := range run.Against {
			row = append(row, words.Count(c.Count))
		}
		rows = append(rows, row)
	}
	return words.Table(rows)
}

// outcomes has a line for each output that the modes give.
func (p Probe) outcomes(modes []ranges.Mode, indent string) (text string) {
	for _, m := range modes {
		same := modesWhere(func(n ranges.Mode) bool { return slices.Contains(modes, n) && p.Gives[n] == p.Gives[m] })
		if same[0] == m {
			text += fmt.Sprintf("%s%s in %s\n", indent, p.Gives[m], words.List(same))
		}
	}
	return text
}

func (e Example) call() string {
	text := fmt.Sprintf("%s gave %s", e.Input, e.Got)
	if e.Row > 0 {
		return fmt.Sprintf("row %d: %s", e.Row, text)
	}
	return text
}

func (run Run) writeEvidence(text *strings.Builder, most int) {
	list := func(heading string, c Contradictions, describe func(Example) string) {
		shown := c.Examples[:min(len(c.Examples), most)]
		if len(shown) == 0 {
			return
		}
		if heading += ": " + words.Plural(c.Count, "output"); uint64(len(shown)) < c.Count {
			heading += ", such as"
		}
		fmt.Fprintf(text, "  %s\n", heading)
		for _, e := range shown {
			fmt.Fprintf(text, "    %s%s", e.call(), describe(e))
		}
	}
	fmt.Fprintf(text, "\nWith the %s:\n", run.name())
	list("right in no mode", run.Unexplained, func(e Example) string { return ", not\n" + e.outcomes(ranges.AllModes(), "      ") })
	for m, c := range run.Against {
		list("against "+ranges.Mode(m).String(), c, func(e Example) string { return fmt.Sprintf(", not %s\n", e.Gives[m]) })
	}
}
