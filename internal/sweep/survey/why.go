package survey

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/results"
)

const shownKinds = 2

// Why says in a few words why a result does not conform, as in "12 mismatches: zero-sign, errno". It is empty if it does.
func Why(r *results.Result) string {
	var reasons []string
	switch {
	case r.Fault != nil && r.Fault.Input != "":
		reasons = append(reasons, fmt.Sprintf("%s at %s", r.Fault.Kind, r.Fault.Input))
	case r.Fault != nil:
		reasons = append(reasons, r.Fault.Kind)
	case !r.Complete:
		reasons = append(reasons, "stopped early")
	}
	switch found := words.Mismatches(r.Mismatches, r.Counted); {
	case r.Mismatches == 0:
	case r.Counted == "blocks":
		reasons = append(reasons, found)
	default:
		reasons = append(reasons, found+": "+mainKinds(r))
	}
	return strings.Join(reasons, "; ")
}

// mainKinds names the commonest kinds of mismatch in all modes together.
func mainKinds(r *results.Result) string {
	var kinds []string
	counts := map[string]uint64{}
	for _, m := range r.Modes {
		for _, f := range m.Kinds {
			kind := words.Kind(string(f.Kind))
			if !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
			counts[kind] += f.Count
		}
	}
	slices.SortStableFunc(kinds, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	if more := len(kinds) - shownKinds; more > 1 {
		return fmt.Sprintf("%s and %d more kinds", strings.Join(kinds[:shownKinds], ", "), more)
	}
	return strings.Join(kinds, ", ")
}
