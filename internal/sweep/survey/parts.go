package survey

import (
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/results"
)

// Functions gathers results by function and candidate, which joins the parts of a function that has several. Nil results
// are passed over.
func Functions(all []*results.Result) (functions [][]*results.Result) {
	for _, r := range all {
		if r == nil {
			continue
		}
		at := slices.IndexFunc(functions, func(parts []*results.Result) bool {
			a, b := parts[0], r
			return len(parts) == 1 && a.Plan.Suite.Part != b.Plan.Suite.Part && a.Plan.Suite.CName() == b.Plan.Suite.CName() &&
				a.Candidate.Source == b.Candidate.Source
		})
		if at < 0 {
			at, functions = len(functions), append(functions, nil)
		}
		functions[at] = append(functions[at], r)
	}
	return functions
}

// OnlyInPart returns an error if a function has results for just one of its parts. To skip the other as missing would pass it.
func OnlyInPart(all []*results.Result) error {
	if lone := loneParts(all); lone != nil {
		return fmt.Errorf("a source has %s, but lacks the function's other part", words.List(lone))
	}
	return nil
}

// loneParts returns the names of the parts whose function's other part has no result.
func loneParts(all []*results.Result) (names []string) {
	for _, parts := range Functions(all) {
		if len(parts) == 1 && parts[0].Plan.Suite.Results != nil {
			names = append(names, parts[0].Function)
		}
	}
	return names
}
