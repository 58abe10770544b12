package suites

import (
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/formula"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
)

// Formula returns the suite of a user's own function from float32 to float32, whose true value is an expression in x such as
// "x/(1+exp(-x))". The declared ranges must not overlap. The inputs that they leave are classed by their results.
func Formula(name, expression string, declared ...ranges.Range) (*Suite, error) {
	s, err := Own(name, Float32, Float32, declared...)
	if err != nil {
		return nil, err
	}
	f, err := oracle.Formula(expression)
	if err != nil {
		return nil, fmt.Errorf("the formula of %s: %w", name, err)
	}
	// A stored spec declares every input, so it keeps its ranges whatever a later release would find.
	if len(s.ranges) > len(declared) {
		left, all := s.ranges[len(declared)].Set, slices.Clone(declared)
		sealed.Of(f).WithSpans(func(span formula.Span) {
			for _, r := range findRanges(span) {
				if r.Set = r.Set.Intersect(left); len(r.Set) > 0 {
					all = append(all, r)
				}
			}
		})
		if s, err = Own(name, Float32, Float32, all...); err != nil {
			return nil, err
		}
	}
	s.spec.Formula = strings.Join(strings.Fields(expression), " ")
	s.setOracle(f)
	sealed.Of(s).Conduct = block.NoErrno
	return s, nil
}
