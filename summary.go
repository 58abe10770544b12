package everyfloat

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/sweep/survey"
	"everyfloat.example/everyfloat/internal/text/units"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// summary is the table with which [TestAll] ends.
type summary struct {
	planned int
	keys    map[string]string // the table's key for each row, which the parts of a function share
	failed  map[string]bool   // for each of those that was run
	rows    [][]string
	whys    []string
	results []*results.Result
	notes   news
	absent  map[string][]string // for each known fault, the functions that lack it
	sampled suites.Depth
}

func (s *summary) add(name string, c *config, o outcome) {
	row := []string{name, "-", "-", "-", "PASS"}
	if r := o.result; r != nil {
		row[1], row[2], row[3] = words.List(r.Plan.Modes), words.Count(r.Inputs), units.LargestOf(r, r.Modes...)
	}
	if !o.passed() {
		row[4] = "FAIL"
	}
	s.failed[s.keys[name]] = s.failed[s.keys[name]] || !o.passed()
	s.rows, s.whys, s.results = append(s.rows, row), append(s.whys, o.why()), append(s.results, o.result)
	c.add(o)
	s.notes.note(c.remarks()...)
	for _, fault := range c.absentFaults() {
		if s.absent == nil {
			s.absent = map[string][]string{}
		}
		s.absent[fault] = append(s.absent[fault], name)
	}
	if c.plan.Depth != suites.Full {
		s.sampled = c.plan.Depth
	}
}

func (s *summary) String() string {
	lines := strings.Split(words.Table(append([][]string{{"function", "modes", "inputs", "largest error", "verdict"}}, s.rows...)), "\n")
	for i, why := range s.whys {
		lines[i+1] = strings.TrimSpace(lines[i+1] + "  " + why)
	}
	text := "everyfloat:\n" + strings.Join(lines, "\n")
	if slices.ContainsFunc(s.rows, func(row []string) bool { return strings.HasSuffix(row[3], "+") }) {
		text += "+ marks further errors that are infinite or NaN.\n"
	}
	for _, fault := range slices.Sorted(maps.Keys(s.absent)) {
		s.notes.note(fault + " in " + words.List(s.absent[fault]))
	}
	for _, note := range s.notes.notes {
		text += "Note: " + note + ".\n"
	}
	total := words.Plural(uint64(len(s.failed)), "function")
	if failed := slices.DeleteFunc(slices.Collect(maps.Values(s.failed)), func(failed bool) bool { return !failed }); len(failed) > 0 {
		text += fmt.Sprintf("FAIL: %d of %s failed", len(failed), total)
	} else {
		text += fmt.Sprintf("PASS: %s passed", total)
	}
	if text += survey.Shortfalls(s.results); len(s.rows) < s.planned {
		text += fmt.Sprintf("; %d not run", s.planned-len(s.rows))
	}
	if s.sampled != "" {
		text += fmt.Sprintf(". The depth is %s; %s=full runs every input", s.sampled, depthVariable)
	}
	return text + "."
}
