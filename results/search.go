package results

import (
	"slices"

	"everyfloat.example/everyfloat/internal/block"
)

func (r *Result) isSearch() bool { return r.Plan.Suite.Mapping == block.Search }

// inputAt returns the input of a fault, a largest error or an example, or "" if none has that index. The suite of a search cannot tell.
func (r *Result) inputAt(index uint64) string {
	if f := r.Fault; f != nil && f.Input != "" && f.Within.Lo == index {
		return f.Input
	}
	for _, m := range r.Modes {
		if m.WorstIndex == Index(index) && m.WorstInput != "" {
			return m.WorstInput
		}
		for _, f := range slices.Concat(m.Kinds, m.Remarks) {
			if at := slices.IndexFunc(f.Examples, func(e Example) bool { return e.Index == Index(index) }); at >= 0 {
				return f.Examples[at].Input
			}
		}
	}
	return ""
}

// withoutRepeats keeps the first case of each input, which a search may run many times.
func withoutRepeats(cases []Case) []Case {
	seen := make(map[string]bool, len(cases))
	return slices.DeleteFunc(cases, func(c Case) bool {
		again := seen[c.Input]
		seen[c.Input] = true
		return again
	})
}
