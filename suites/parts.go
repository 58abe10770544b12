package suites

import (
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/text/words"
)

// Parts returns the suites that together check the function. Each checks 32 bits, so a function with several results,
// or one of 64 bits, has a part for each result or half. Only those can be run. Any other suite is its own one part.
func (s *Suite) Parts() []*Suite {
	if s.parts == nil {
		return []*Suite{s}
	}
	return slices.Clone(s.parts)
}

// CName returns the function's name without that of a part.
func (s Spec) CName() string {
	name, _, _ := strings.Cut(s.Function, ".")
	return name
}

// inParts registers a function whose parts have been defined under their own names. They must have the same ranges.
func inParts(about string, aliases []string, results []Type, goFunc any, parts ...*Suite) *Suite {
	for i, part := range parts {
		all := []*Suite{part}
		if part.op != nil {
			all = append(all, part.op.base)
		}
		for _, s := range all {
			s.spec.Results, s.spec.Part, s.goFunc = results, i, goFunc
			if len(results) > 1 && (i > 0 || results[0] == Void) {
				s.showResult = showWritten(s.spec.Result)
			}
		}
	}
	whole := wholeOf(parts)
	whole.about, whole.aliases = about, aliases
	return register(whole)
}

func wholeOf(parts []*Suite) *Suite {
	whole := *parts[0]
	whole.spec.Function, whole.parts, whole.oracle = whole.spec.CName(), parts, nil
	return &whole
}

// showWritten prints a result that comes through a pointer.
func showWritten(t Type) func(bits uint32) string {
	return func(bits uint32) string {
		if bits == block.UnwrittenIn(t.format()) {
			return "never written"
		}
		return t.Decimal(uint64(bits))
	}
}

// renamed returns a part whose results are those of another function.
func renamed(name, about string, s *Suite) *Suite {
	part := *s
	part.spec.Function, part.about, part.aliases = name, about, nil
	*sealed.Of(&part) = *sealed.Of(s)
	return &part
}

// eachPart returns the function whose parts are made from these.
func (s *Suite) eachPart(remap func(part *Suite) (*Suite, error)) (_ *Suite, err error) {
	parts := s.Parts()
	for i := range parts {
		if parts[i], err = remap(parts[i]); err != nil {
			return nil, err
		}
	}
	whole := wholeOf(parts)
	whole.about = s.about
	return whole, nil
}

func (s *Suite) part(name string) (*Suite, error) {
	var names []string
	for _, part := range s.parts {
		if names = append(names, part.Name()); part.Name() == s.Name()+"."+name {
			return part, nil
		}
	}
	return nil, words.Unknown("part", s.Name()+"."+name, names)
}
