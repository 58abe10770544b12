package verify

import (
	"maps"
	"math/rand/v2"
	"slices"

	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// formulas gives the entry that has the same values as each formula.
var formulas = map[string]string{
	"1/(1+exp(-x))": "sigmoidf",
	"log(1+exp(x))": "softplusf",
	"log(x/(1-x))":  "logitf",
	"1/sqrt(x)":     "rsqrtf",
	"1/x":           "recipf",
}

// SuitesIn returns all the suites of a small format, and if it has functions some formulas too.
func SuitesIn(t suites.Type) ([]*suites.Suite, error) {
	all := testkit.SuitesIn(t)
	if t == suites.E4M3 || t == suites.E5M2 {
		return all, nil
	}
	for _, text := range slices.Sorted(maps.Keys(formulas)) {
		s, err := suites.FormulaIn(t, "formula_"+formulas[text], text)
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, nil
}

// Spread returns about n inputs of s in seeded runs, or all of them if it has no more. Half are in short runs. The others
// are in whole binades, which the oracle may fill from their ends.
func Spread(s *suites.Suite, n uint64) ranges.Set {
	if s.Size() <= n {
		return ranges.Span(0, s.Size())
	}
	var runs []ranges.Interval
	rng := rand.New(rand.NewPCG(n, 0))
	for _, length := range []uint64{64, 1024} {
		for range n / 2 / length {
			first := rng.Uint64N(s.Size()/length) * length
			runs = append(runs, ranges.Interval{Lo: first, Hi: first + length})
		}
	}
	return ranges.NewSet(runs...)
}
