package report

import (
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/text/units"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// cell is one mode of an entry. It has figures and no verdict, since only the entry has one.
type cell struct {
	Mode    ranges.Mode
	Tally   *results.Mode // nil if the mode was not run
	Result  *results.Result
	Changed string
	Marked  bool // the entry failed, and this mode has a mismatch or a change
}

func (e Entry) cell(m ranges.Mode) cell {
	c := cell{Mode: m, Result: e.Result}
	if e.Result == nil {
		return c
	}
	if e.Change != nil {
		c.Changed = e.Change.Modes[m]
	}
	if at := slices.Index(e.Result.Plan.Modes, m); at >= 0 {
		c.Tally = &e.Result.Modes[at]
		c.Marked = e.Status == Fail && (c.Tally.Mismatches > 0 || c.Changed != "")
	}
	return c
}

// Found is the cell's main figure.
func (c cell) Found() string {
	if c.Result.Counted == "blocks" {
		return words.Plural(c.Tally.Mismatches, "block")
	}
	return words.Count(c.Tally.Mismatches)
}

// Mismatches is that figure with its noun.
func (c cell) Mismatches() string { return words.Mismatches(c.Tally.Mismatches, c.Result.Counted) }

// Unit is that of the errors, or empty if none was measured.
func (c cell) Unit() string {
	if c.Tally.WorstInput == "" {
		return ""
	}
	return words.Unit(c.Result.ErrorUnit)
}

// Ranges returns the tally of each range.
func (c cell) Ranges() table {
	rows := table{{"range", "inputs", "mismatches", "misrounded", "largest error, " + c.Unit(), "worst input"}}
	if c.Result.Counted == "blocks" {
		rows[0][2] = "differing blocks"
	}
	for _, r := range c.Tally.Ranges {
		rows = append(rows, []string{
			r.Name, words.Count(r.Inputs), words.Count(r.Mismatches), words.Count(r.Misrounded), c.Result.LargestError(r.Counts),
			strings.ReplaceAll(r.WorstInput, ",", ", "), // so that it wraps between arguments
		})
	}
	if c.Unit() == "" {
		for i := range rows {
			rows[i] = rows[i][:3]
		}
	}
	return units.AddColumns(rows, func(i int) results.OtherUnits { return c.Tally.Ranges[i].OtherUnits })
}

// WorstCases words the last column so that it does not read as a second verdict.
func (c cell) WorstCases() table {
	rows := c.Result.WorstTable(*c.Tally)
	reword := strings.NewReplacer("verdict", "kind", "passes", "allowed")
	for _, row := range rows {
		row[len(row)-1] = reword.Replace(row[len(row)-1])
	}
	return rows
}

// Worst returns the sweep of the worst mismatch, or else of the largest error.
func (c cell) Worst() []Command {
	inputs := ranges.Interval{Lo: uint64(c.Tally.WorstIndex), Hi: uint64(c.Tally.WorstIndex) + 1}
	switch {
	case c.Tally.WorstMismatch != nil, c.Tally.NonFinite > 0 && c.Tally.WorstExample() != nil:
		inputs = c.Tally.WorstExample().Rerun
	case c.Unit() == "" || c.Tally.Differences == 0:
		return nil
	}
	return c.Reproduce("Run the worst input", inputs)
}

// Reproduce returns the sweep of a few inputs in the cell's mode.
func (c cell) Reproduce(purpose string, inputs ranges.Interval) []Command {
	return commands(Command{purpose, c.Result.Rerun(c.Result.Plan.Ranges.Intersect(ranges.Set{inputs}), c.Mode)})
}
