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
	if s.Name() == s.spec.CName() { // a part is found through its function
		registered = append(registered, s)
	}
	return s
}

// All returns the built-in suites in order of name. A function that has [Suite.Parts] is there as those, in their order.
func All() []*Suite {
	var all []*Suite
	for _, s := range functions() {
		all = append(all, s.Parts()...)
	}
	return all
}

func functions() []*Suite {
	return slices.SortedFunc(slices.Values(registered), func(a, b *Suite) int { return cmp.Compare(a.Name(), b.Name()) })
}

// Lookup returns the suite of a function by its C name, in either letter case and with or without the final f. So "erf"
// is erff. One of its [Suite.Parts] may be named after a dot.
func Lookup(name string) (*Suite, error) {
	wanted, part, isPart := strings.Cut(strings.ToLower(strings.TrimSpace(name)), ".")
	var names []string
	for _, s := range functions() {
		found := s.Name() == wanted || s.Name() == wanted+"f" || slices.Contains(s.aliases, wanted)
		if found && !isPart {
			return s, nil
		} else if found && s.parts != nil {
			return s.part(part)
		}
		names = append(names, s.Name())
	}
	return nil, words.Unknown("function", name, names)
}
