package suites

import (
	"cmp"
	"slices"
	"strings"
	"sync"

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
// is erff. In a 16-bit format it is erff16 or erfbf16, or either with _ before the suffix. One of its [Suite.Parts] may be named after a dot.
func Lookup(name string) (*Suite, error) {
	wanted, part, isPart := strings.Cut(strings.ToLower(strings.TrimSpace(name)), ".")
	var names []string
	for _, e := range entries() {
		found := slices.Contains(e.names, wanted)
		if found && !isPart {
			return e.suite(), nil
		} else if found && e.suite().parts != nil {
			return e.suite().part(part)
		}
		names = append(names, e.names[0])
	}
	return nil, words.Unknown("function", name, names)
}

// entries lists every name. It is first called once all functions are registered.
var entries = sync.OnceValue(func() (list []entry) {
	for _, s := range functions() {
		list = append(list, entry{append([]string{s.Name(), strings.TrimSuffix(s.Name(), "f")}, s.aliases...), func() *Suite { return s }})
	}
	for _, t := range smallTypes {
		list = append(list, entriesOf(t)...)
	}
	return list
})
