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
	return FormulaIn(Float32, name, expression, declared...)
}

// FormulaIn is [Formula] for a function that takes and gives a [Float32], a [Float16] or a [BFloat16].
func FormulaIn(t Type, name, expression string, declared ...ranges.Range) (*Suite, error) {
	if t != Float32 && suffixOf(t) == "" {
		return nil, noFunctionsIn(t)
	}
	s, err := Own(name, t, t, declared...)
	if err != nil {
		return nil, err
	}
	f, err := oracle.Formula(expression)
	if err != nil {
		return nil, fmt.Errorf("the formula of %s: %w", name, err)
	}
	s.setFormula(f)
	// A stored spec declares every input, so it keeps its ranges whatever a later release would find.
	if len(s.ranges) > len(declared) {
		left, all := s.ranges[len(declared)].Set, slices.Clone(declared)
		for _, r := range s.formulaRanges(f) {
			if r.Set = r.Set.Intersect(left); len(r.Set) > 0 {
				all = append(all, r)
			}
		}
		if s, err = Own(name, t, t, all...); err != nil {
			return nil, err
		}
		s.setFormula(f)
	}
	s.spec.Formula = strings.Join(strings.Fields(expression), " ")
	return s, nil
}

func (s *Suite) setFormula(f *oracle.Unary) {
	if t := s.spec.Result; t == Float32 {
		s.setOracle(f)
	} else {
		wide := &Suite{spec: bitsSpec(s.Name(), Float32, Float32)}
		wide.setOracle(f)
		small := widening{t, wide}.suite()
		*sealed.Of(s), s.value = *sealed.Of(small), small.value
	}
	sealed.Of(s).Conduct = block.NoErrno
}

func (s *Suite) formulaRanges(f *oracle.Unary) (found []ranges.Range) {
	if s.spec.Result == Float32 {
		sealed.Of(f).WithSpans(func(span formula.Span) { found = findRanges(span) })
		return found
	}
	return s.classifyResults(Asymmetric, func(r *ranges.Range) {
		if r.Set = fewIntervals(r.Set); r.Name == "domain" {
			*r = undefined(r.Set)
		}
	})
}
