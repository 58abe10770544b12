package interval

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"everyfloat.example/everyfloat/internal/fit/interval/barrier"
)

// series is a polynomial to be fitted on [lo, hi]. Its unknowns correct a Taylor series in Chebyshev's basis, since
// powers are too nearly dependent to solve for.
type series struct {
	taylor []float64
	lo, hi float64
}

// newSeries takes the Taylor coefficients of the powers first to last, and divides out the first power.
func newSeries(first, last int, lo, hi float64, coefficient func(power int) float64) series {
	s := series{lo: lo, hi: hi}
	for power := first; power <= last; power++ {
		s.taylor = append(s.taylor, coefficient(power))
	}
	return s
}

// line returns the map from [lo, hi] to [-1, 1].
func (s series) line() (slope, intercept float64) {
	return 2 / (s.hi - s.lo), -(s.hi + s.lo) / (s.hi - s.lo)
}

// coefficients returns those of the powers, from the lowest.
func (s series) coefficients(unknowns []float64) []float64 {
	sum, n := slices.Clone(s.taylor), len(s.taylor)
	slope, intercept := s.line()
	previous, current := make([]float64, n+1), make([]float64, n+1)
	previous[0], previous[1], current[0] = intercept, slope, 1
	for _, weight := range unknowns[:n] {
		floats.AddScaled(sum, weight, current[:n])
		floats.Scale(-1, previous)
		floats.AddScaled(previous, 2*intercept, current)
		floats.AddScaled(previous[1:], 2*slope, current[:n])
		previous, current = current, previous
	}
	return sum
}

// gradient appends the derivatives of factor times the polynomial at t. Its unknowns are numbered from first.
func (s series) gradient(terms []barrier.Term, first int, t, factor float64) []barrier.Term {
	slope, intercept := s.line()
	u := slope*t + intercept
	terms = slices.Grow(terms, len(s.taylor))
	for i, previous, current := 0, u, 1.0; i < len(s.taylor); i, previous, current = i+1, current, 2*u*current-previous {
		terms = append(terms, barrier.Term{Index: first + i, Value: factor * current})
	}
	return terms
}

func factorial(n int) float64 {
	product := 1.0
	for i := 2; i <= n; i++ {
		product *= float64(i)
	}
	return product
}
