package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/text/terminal"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// view is a report as the template needs it.
type view struct {
	Report
	Modes  []ranges.Mode // those that some entry ran
	Groups []group
}

// group is the entries of one implementation.
type group struct {
	Name    string
	Entries []entryView
}

type entryView struct {
	Entry
	ID    string
	Cells []cell // one for each of the view's modes
}

// cell is one mode of an entry. Its tally is nil if the mode was not run.
type cell struct {
	ID      string
	Tally   *results.Mode
	Result  *results.Result
	Status  Status
	Changed string
}

func newView(r Report) view {
	v := view{Report: r}
	v.Modes = slices.DeleteFunc(ranges.AllModes(), func(m ranges.Mode) bool {
		return !slices.ContainsFunc(r.Entries, func(e Entry) bool { return e.Result != nil && slices.Contains(e.Result.Plan.Modes, m) })
	})
	for i, e := range r.Entries {
		shown := entryView{Entry: e, ID: fmt.Sprintf("e%d", i+1)}
		for _, m := range v.Modes {
			shown.Cells = append(shown.Cells, shown.cell(m))
		}
		at := slices.IndexFunc(v.Groups, func(g group) bool { return g.Name == e.Implementation })
		if at < 0 {
			at, v.Groups = len(v.Groups), append(v.Groups, group{Name: e.Implementation})
		}
		v.Groups[at].Entries = append(v.Groups[at].Entries, shown)
	}
	if v.Verdict == "" {
		v.Verdict = verdictOf(r.Entries)
	}
	return v
}

// Columns counts those of the matrix.
func (v view) Columns() int { return len(v.Modes) + 1 }

func verdictOf(entries []Entry) string {
	counts := map[Status]int{}
	for _, e := range entries {
		counts[e.Status]++
	}
	text := fmt.Sprintf("%d of %s passed", counts[Pass], words.Plural(uint64(len(entries)), "sweep"))
	switch {
	case counts[Incomplete]+counts[Error] > 0 || len(entries) == 0:
		return "INCOMPLETE: " + text
	case counts[Fail] > 0:
		return "FAIL: " + text
	}
	return "PASS: " + text
}

func (e entryView) cell(m ranges.Mode) cell {
	c := cell{ID: e.ID + "-" + m.String(), Result: e.Result}
	if e.Result == nil {
		return c
	}
	if at := slices.Index(e.Result.Plan.Modes, m); at >= 0 {
		c.Tally = &e.Result.Modes[at]
		c.Status = statusOf(e.Result, c.Tally.Mismatches)
	}
	if e.Change != nil {
		c.Changed = e.Change.Modes[m]
	}
	return c
}

// Coverage says how much was run in each mode, since a pass means no more than that.
func (e entryView) Coverage() string {
	if e.Result.Exhaustive {
		return "all inputs"
	}
	return words.Plural(e.Result.Modes[0].Inputs, "input")
}

// Found is the cell's main figure.
func (c cell) Found() string {
	switch {
	case c.Tally.Mismatches == 0:
		return string(c.Status)
	case c.Result.Counted == "blocks":
		return words.Plural(c.Tally.Mismatches, "block")
	}
	return words.Count(c.Tally.Mismatches)
}

// Unit is that of the errors, or empty if none was measured.
func (c cell) Unit() string {
	if c.Tally.WorstInput == "" {
		return ""
	}
	return map[string]string{"ulp": "ULP", "steps": "steps"}[c.Result.ErrorUnit]
}

// Reproduce returns the sweep of a few inputs in the cell's mode.
func (c cell) Reproduce(inputs ranges.Interval) string {
	return sweepCommand(c.Result, []ranges.Mode{c.Tally.Mode}, ranges.Set{inputs})
}

// Worst returns the input with the largest error.
func (c cell) Worst() ranges.Interval {
	return ranges.Interval{Lo: uint64(c.Tally.WorstIndex), Hi: uint64(c.Tally.WorstIndex) + 1}
}

// Rerun returns the command of the whole sweep.
func (e entryView) Rerun() string {
	command := sweepCommand(e.Result, e.Result.Plan.Modes, e.Result.Plan.Ranges)
	if command != "" && e.Result.Shard.Count > 1 {
		command += " --shard " + e.Result.Shard.String()
	}
	return command
}

func sweepCommand(r *results.Result, modes []ranges.Mode, inputs ranges.Set) string {
	if len(r.Command) == 0 {
		return ""
	}
	var names []string
	for _, m := range modes {
		names = append(names, m.String())
	}
	line := append(slices.Clone(r.Command), "--mode", strings.Join(names, ","))
	if inputs.Count() != r.Plan.Suite.Size {
		for _, v := range inputs {
			line = append(line, "--range", v.String())
		}
	}
	return terminal.Command(line...)
}

// Origin returns a name and the values of the candidate and the reference, for each fact that either has.
func (e entryView) Origin() (rows [][3]string) {
	for i, side := range []results.Side{e.Result.Candidate, e.Result.Reference} {
		o := side.Origin
		facts := [][2]string{
			{"source", side.Source}, {"library", o.Library}, {"symbol", o.Symbol}, {"version", o.Version}, {"SHA-256", o.SHA256},
			{"recording", side.Recording}, {"system", strings.Trim(o.OS+"/"+o.Arch, "/")}, {"CPU", o.CPU},
			{"CPU features", strings.Join(o.Features, " ")}, {"switched off", strings.Join(o.Disabled, " ")}, {"Go", o.GoVersion},
		}
		for _, more := range []map[string]string{o.Build, o.Details} {
			for _, name := range slices.Sorted(maps.Keys(more)) {
				facts = append(facts, [2]string{name, more[name]})
			}
		}
		for _, fact := range facts {
			at := slices.IndexFunc(rows, func(row [3]string) bool { return row[0] == fact[0] })
			if at < 0 {
				at, rows = len(rows), append(rows, [3]string{fact[0]})
			}
			rows[at][i+1] = strings.TrimSpace(rows[at][i+1] + " " + fact[1])
		}
	}
	return slices.DeleteFunc(rows, func(row [3]string) bool { return row[1]+row[2] == "" })
}
