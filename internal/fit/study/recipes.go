package study

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/text/words"
)

const mostFits = 24

// Choice says which fits to make.
type Choice struct {
	Methods []string
	At      []float64 // the points about which some methods expand; nil means 0
	Degrees []string  // with none, the lowest that meets MaxULP is found

	MaxULP      float64
	Denominator int
}

func (c Choice) searches() bool { return len(c.Degrees) == 0 }

// recipes pairs each method with the degrees that it takes, and with the points if it expands about one.
func (c Choice) recipes() (recipes []fit.Recipe, err error) {
	degrees, err := c.degrees()
	if err != nil {
		return nil, err
	}
	for _, name := range c.Methods {
		method, err := fit.ParseMethod(name)
		if err != nil {
			return nil, err
		}
		points := []float64{0}
		if method.Expands() && c.At != nil {
			points = c.At
		}
		if !slices.ContainsFunc(degrees, method.Takes) {
			return nil, fmt.Errorf("%s cannot have degree %v: pade makes ratios such as 2/1, and taylor and chebyshev make polynomials", method, degrees[0])
		}
		for _, d := range slices.DeleteFunc(slices.Clone(degrees), func(d fit.Degree) bool { return !method.Takes(d) }) {
			for _, at := range points {
				recipes = append(recipes, fit.Recipe{Method: method, Degree: d, At: at})
			}
		}
	}
	for _, d := range degrees {
		if !slices.ContainsFunc(recipes, func(r fit.Recipe) bool { return r.Degree == d }) {
			return nil, fmt.Errorf("none of the methods can have degree %v; add remez to --method, or leave that degree out", d)
		}
	}
	switch {
	case c.At != nil && !slices.ContainsFunc(recipes, func(r fit.Recipe) bool { return r.Method.Expands() }):
		return nil, errors.New("--at needs the method taylor or pade")
	case c.searches() && len(recipes) > 1:
		return nil, errors.New("a search for the lowest degree takes one method and one point; give --degree to compare several")
	case len(recipes) > mostFits:
		return nil, fmt.Errorf("that is %d fits, and the limit is %d; give fewer methods, degrees or points", len(recipes), mostFits)
	}
	return recipes, nil
}

func (c Choice) degrees() ([]fit.Degree, error) {
	if !c.searches() {
		return fit.ParseDegrees(c.Degrees)
	}
	if !(c.MaxULP >= 0.5) || math.IsInf(c.MaxULP, 0) {
		return nil, fmt.Errorf("--max-ulp must be finite and at least 0.5, the error of correct rounding, not %g", c.MaxULP)
	}
	return fit.ParseDegrees([]string{fmt.Sprintf("0/%d", c.Denominator)})
}

var asinReductions = map[string]fit.Choices{
	"float64": {fit.InFloat64}, "float32": {fit.InFloat32}, "split": {fit.SplitConstant}, "compensated": {fit.Compensated},
}

// ParseReduction returns the named way for a whole asinf to compute above 0.5.
func ParseReduction(name string) (fit.Choices, error) {
	reduction, ok := asinReductions[name]
	if !ok {
		return reduction, words.Unknown("reduction", name, slices.Sorted(maps.Keys(asinReductions)))
	}
	return reduction, nil
}
