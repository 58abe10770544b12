package suites

import (
	"cmp"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/text/words"
)

var registered []*Suite

// register makes s known to Lookup and All.
func register(s *Suite) *Suite {
	sealed.Of(s).Conduct, sealed.Of(s).Bounds = s.conduct, s.bounds
	registered = append(registered, s)
	return s
}

// All returns the built-in suites in order of name.
func All() []*Suite {
	return slices.SortedFunc(slices.Values(registered), func(a, b *Suite) int { return cmp.Compare(a.Name(), b.Name()) })
}

// Lookup returns the suite of a function by its C name, in either letter case and with or without the final f. So "erf"
// is erff.
func Lookup(name string) (*Suite, error) {
	wanted := strings.ToLower(strings.TrimSpace(name))
	var names []string
	for _, s := range All() {
		if s.Name() == wanted || s.Name() == wanted+"f" || slices.Contains(s.aliases, wanted) {
			return s, nil
		}
		names = append(names, s.Name())
	}
	return nil, words.Unknown("function", name, names)
}
