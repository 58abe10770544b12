package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/sweep/survey"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// view is a report as the template needs it.
type view struct {
	Report
	Modes            []ranges.Mode // those that some entry ran
	Groups           []group
	Problems, Passes []entryView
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

// table is a heading and rows. The first cell of a row names it.
type table [][]string

func newView(r Report) view {
	v := view{Report: r}
	v.Modes = slices.DeleteFunc(ranges.AllModes(), func(m ranges.Mode) bool {
		return !slices.ContainsFunc(r.Entries, func(e Entry) bool { return e.Result != nil && slices.Contains(e.Result.Plan.Modes, m) })
	})
	var all []entryView
	for i, e := range r.Entries {
		shown := entryView{Entry: e, ID: fmt.Sprintf("e%d", i+1)}
		for _, m := range v.Modes {
			shown.Cells = append(shown.Cells, e.cell(m))
		}
		all = append(all, shown)
	}
	slices.SortStableFunc(all, func(a, b entryView) int { return cmp.Compare(a.Status.rank(), b.Status.rank()) })
	for _, e := range all {
		at := slices.IndexFunc(v.Groups, func(g group) bool { return g.Name == e.Implementation })
		if at < 0 {
			at, v.Groups = len(v.Groups), append(v.Groups, group{Name: e.Implementation})
		}
		v.Groups[at].Entries = append(v.Groups[at].Entries, e)
		if e.Status == Pass {
			v.Passes = append(v.Passes, e)
		} else {
			v.Problems = append(v.Problems, e)
		}
	}
	if v.Verdict == "" {
		v.Status, v.Verdict = verdictOf(r.Entries)
		v.Verdict += words.Skipped(r.missing, r.findable, r.inapplicable)
	}
	return v
}

// Columns counts those of the matrix.
func (v view) Columns() int { return len(v.Modes) + 1 }

func verdictOf(entries []Entry) (Status, string) {
	counts := map[Status]int{}
	var all []*results.Result
	for _, e := range entries {
		counts[e.Status]++
		all = append(all, e.Result)
	}
	status, count, did := Pass, counts[Pass], "passed"
	switch {
	case counts[Incomplete]+counts[Error] > 0 || len(entries) == 0:
		status = Incomplete
	case counts[Fail] > 0:
		status, count, did = Fail, counts[Fail], "failed"
	}
	return status, fmt.Sprintf("%s: %d of %s %s%s", strings.ToUpper(string(status)), count, words.Plural(uint64(len(entries)), "sweep"), did, survey.Shortfalls(all))
}

// Coverage says how much was run in each mode, since a pass means no more than that.
func (e Entry) Coverage() string {
	if e.Result.Exhaustive {
		return "all inputs"
	}
	return fmt.Sprintf("%s (%s)", words.Plural(e.Result.Modes[0].Inputs, "input"), survey.Extent(e.Result))
}

// Excused reports whether the entry passes with mismatches, as only a gate lets it.
func (e Entry) Excused() bool { return e.Status == Pass && e.Result.Mismatches > 0 }

// Totals is the sweep's verdict without its first word, which a gate may overrule.
func (e Entry) Totals() string {
	_, totals, _ := strings.Cut(e.Result.Verdict(), ": ")
	return totals
}

// Rerun returns the command of the whole sweep, if the entry does not show it already.
func (e Entry) Rerun() []Command {
	line := rerun(e.Result)
	if slices.ContainsFunc(e.Commands, func(c Command) bool { return c.Line == line }) {
		return nil
	}
	return commands(Command{"Run the whole sweep", line})
}

// Origin returns a name and the values of the candidate and the reference, for each fact that either has.
func (e Entry) Origin() table {
	rows := table{{"", "candidate", "reference"}}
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
			at := slices.IndexFunc(rows, func(row []string) bool { return row[0] == fact[0] })
			if at < 0 {
				at, rows = len(rows), append(rows, []string{fact[0], "", ""})
			}
			rows[at][i+1] = strings.TrimSpace(rows[at][i+1] + " " + fact[1])
		}
	}
	return slices.DeleteFunc(rows, func(row []string) bool { return row[1]+row[2] == "" })
}
