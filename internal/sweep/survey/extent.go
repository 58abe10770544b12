package survey

import (
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// shortfalls are the ways in which a finished sweep can be less than exhaustive.
var shortfalls = []struct {
	cell, footnote, verdict string
	of                      func(*results.Result) bool
}{
	{"sample", "Only a sample", "on a sample", func(r *results.Result) bool {
		ranWhole := r.Plan.Depth == suites.Full || r.Planned == r.Plan.Ranges.Count()*uint64(len(r.Modes))
		return r.Plan.Suite.Sampled && r.Plan.Suite.Mapping != block.Search || !ranWhole
	}},
	{"search", "Only a search", "by a search", func(r *results.Result) bool { return r.Plan.Suite.Mapping == block.Search }},
	{"part", "Only part of the range", "on part of the range", func(r *results.Result) bool {
		return r.Plan.Ranges.Count() != r.Plan.Suite.Size || r.Shard.Count > 1
	}},
	{"one argument", "Only one argument varied", "with one argument varied", holdsArguments},
	{"some unjudged", "Some inputs not judged", "with inputs not judged", func(r *results.Result) bool {
		return slices.ContainsFunc(r.Modes, func(m results.Mode) bool { return m.Unjudged > 0 })
	}},
	{"some undecided", "Some inputs undecided by the oracle", "with inputs undecided", func(r *results.Result) bool {
		return slices.ContainsFunc(r.Modes, func(m results.Mode) bool { return m.Undecided > 0 })
	}},
}

// holdsArguments reports whether the sweep had --fix.
func holdsArguments(r *results.Result) bool { return r.Plan.Suite.Mapping == block.Fixed }

// Extent says in a few words how much of a function a result covers, for a table.
func Extent(r *results.Result) string {
	var cells []string
	for _, s := range shortfalls {
		if s.of(r) {
			cells = append(cells, s.cell)
		}
	}
	switch {
	case !r.Complete:
		cells = append(cells, "unfinished")
	case cells == nil:
		return "all"
	}
	return strings.Join(cells, ", ")
}

// Shortfalls returns what a verdict on several results must add, such as "; 2 on a sample". Nil results are passed over.
func Shortfalls(all []*results.Result) (text string) {
	for _, s := range shortfalls {
		if short := slices.DeleteFunc(slices.Clone(all), func(r *results.Result) bool { return r == nil || !s.of(r) }); len(short) > 0 {
			text += fmt.Sprintf("; %d %s", len(Functions(short)), s.verdict)
		}
	}
	if lone := loneParts(all); lone != nil {
		text += fmt.Sprintf("; %d in only one part", len(lone))
	}
	return text
}

// shortfallNotes names the functions that fall short in each way.
func shortfallNotes(all []*results.Result) (notes []string) {
	for _, s := range shortfalls {
		var names []string
		for _, r := range all {
			if name := r.Function; s.of(r) {
				if holdsArguments(r) {
					name = r.Plan.Suite.String()
				}
				names = append(names, name)
			}
		}
		if names != nil {
			notes = append(notes, fmt.Sprintf("%s: %s.", s.footnote, strings.Join(slices.Compact(names), ", ")))
		}
	}
	if lone := loneParts(all); lone != nil {
		notes = append(notes, fmt.Sprintf("Only one part of its function: %s.", strings.Join(lone, ", ")))
	}
	return notes
}
