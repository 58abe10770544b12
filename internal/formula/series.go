package formula

import (
	"math/big"
	"sync"

	"everyfloat.example/everyfloat/internal/ball"
)

// seriesOrder is the power of a small argument up to which a function's series is kept exact.
const seriesOrder = 4

// series is the Taylor coefficients of a function at 0. None is zero, and none is over 1 in magnitude.
type series struct {
	terms func() []*exact
	// exactTerms is how many are kept exact.
	exactTerms int
}

// newSeries starts at 1, and gets each further coefficient from the k'th by a ratio.
func newSeries(exactTerms int, ratio func(k int64) (num, den int64)) *series {
	return &series{exactTerms: exactTerms, terms: sync.OnceValue(func() []*exact {
		terms := []*exact{exactOne}
		for k := range int64(mostSeriesTerms) {
			terms = append(terms, constant(new(big.Rat).Mul(terms[k].rational(), big.NewRat(ratio(k)))))
		}
		return terms
	})}
}

const mostSeriesTerms = 64

var (
	expSeries = newSeries(seriesOrder+1, func(k int64) (_, _ int64) { return 1, k + 1 })
	// log(1+u)/u
	logSeries = newSeries(seriesOrder, func(k int64) (_, _ int64) { return -k - 1, k + 2 })
	// These are in u²: cos u, sin(u)/u, atan(u)/u, erf(u) √π/2u, j0(u) and 2 j1(u)/u.
	cosSeries  = newSeries(seriesOrder/2+1, func(k int64) (_, _ int64) { return -1, (2*k + 1) * (2*k + 2) })
	sinSeries  = newSeries(seriesOrder/2, func(k int64) (_, _ int64) { return -1, (2*k + 2) * (2*k + 3) })
	atanSeries = newSeries(seriesOrder/2, func(k int64) (_, _ int64) { return -2*k - 1, 2*k + 3 })
	erfSeries  = newSeries(seriesOrder/2, func(k int64) (_, _ int64) { return -2*k - 1, (k + 1) * (2*k + 3) })
	j0Series   = newSeries(seriesOrder/2+1, func(k int64) (_, _ int64) { return -1, 4 * (k + 1) * (k + 1) })
	j1Series   = newSeries(seriesOrder/2, func(k int64) (_, _ int64) { return -1, 4 * (k + 1) * (k + 2) })
)

// isSmall reports whether a series may be used for v, which has no power. In math/big v must be small enough for the terms
// that there are, and the ordinary way has the digits to spare otherwise.
func (e *Evaluator) isSmall(v value) bool {
	if v.kind != finite {
		return v.isZero()
	}
	_, hi := e.sum(v).bounds()
	return hi <= min(small, -e.bits()/(mostSeriesTerms-seriesOrder-4))
}

// sumSeries returns the series at a small u, as its first term and the rest.
func (e *Evaluator) sumSeries(s *series, u value) value {
	if u.kind != finite {
		return e.add(e.one(), u) // zero or unknown
	}
	terms, exactTerms, whole := s.terms(), s.exactTerms, e.sum(u)
	if u.head == nil {
		exactTerms = 1
	}
	_, hi := whole.bounds()
	if !(hi <= -1) {
		return value{}
	}
	// What follows the last term used is under twice its power of u. A run needs no more than a float64's digits.
	digits := e.bits()
	if !e.single {
		digits = 70
	}
	count := min(exactTerms+1+int(digits/-hi), mostSeriesTerms)
	flat, rest := e.flat(whole), ball.Real{}.Widen(ball.Exact(2))
	for k := count - 1; k >= exactTerms; k-- {
		rest = rest.Mul(flat).Add(e.flat(e.at(terms[k])))
	}
	sum := numeric(scaled{m: rest}.normal())
	for k := exactTerms - 1; k >= 0; k-- {
		sum = e.add(e.mul(sum, u), e.exactValue(terms[k]))
	}
	return sum
}

// oddSeries returns u times a series in u².
func (e *Evaluator) oddSeries(s *series, u value) value { return e.mul(u, e.sumSeries(s, e.mul(u, u))) }
