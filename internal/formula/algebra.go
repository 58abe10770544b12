package formula

import (
	"math"
	"math/big"
	"slices"

	"everyfloat.example/everyfloat/internal/ball"
)

// Exact expressions depend on x only through the branches that were taken, so an evaluator remembers each operation on
// them, and a run of inputs costs no rational arithmetic.

type operation uint8

const (
	adding operation = iota
	multiplying
	dividing
	cutting
	raising
	reducing
	splitting
	lifting
)

type question struct {
	op     operation
	lowest bool
	number float64
	a, b   *exact
}

type answer struct {
	first, second *exact
	paidIn        uint64
}

// mostRemembered bounds the memory of a formula such as floor(x), whose exact parts keep changing.
const mostRemembered = 1 << 12

func (e *Evaluator) remember(q question, work func() (*exact, *exact)) (first, second *exact) {
	a := e.answers[q]
	if a == nil {
		if len(e.answers) >= mostRemembered {
			clear(e.answers)
		}
		a = new(answer)
		if a.first, a.second = work(); e.prec == 0 {
			e.answers[q] = a
		}
	}
	// It costs the same whether or not an earlier allowance paid for it, so that no result depends on what ran before.
	if a.paidIn != e.allowance {
		a.paidIn = e.allowance
		e.spend(4 * (max(q.a.words(), 1)*max(q.b.words(), 1) + a.first.words() + a.second.words()))
	}
	return a.first, a.second
}

func (e *Evaluator) exactSum(a, b *exact) *exact {
	if a == nil {
		return b
	} else if b == nil {
		return a
	}
	sum, _ := e.remember(question{op: adding, a: a, b: b}, func() (_, _ *exact) { return a.plus(b), nil })
	return sum
}

func (e *Evaluator) exactProduct(a, b *exact) *exact {
	switch {
	case a == nil || b == nil:
		return nil
	case a == exactOne:
		return b
	case b == exactOne:
		return a
	}
	product, _ := e.remember(question{op: multiplying, a: a, b: b}, func() (_, _ *exact) { return a.times(b), nil })
	return product
}

func (e *Evaluator) exactNeg(a *exact) *exact { return e.exactProduct(a, minusOne) }

func (e *Evaluator) exactQuotient(a, b *exact, lowest bool) (quotient, remainder *exact) {
	return e.remember(question{op: dividing, lowest: lowest, a: a, b: b}, func() (_, _ *exact) { return a.divide(b, lowest) })
}

func (e *Evaluator) exactCut(a *exact, n int, lowest bool) (kept, rest *exact) {
	if n >= len(a.terms) {
		return a, nil
	}
	return e.remember(question{cutting, lowest, float64(n), a, nil}, func() (_, _ *exact) { return a.cut(n, lowest) })
}

func (e *Evaluator) exactFloat(v float64) *exact {
	c, _ := e.remember(question{op: lifting, number: v}, func() (_, _ *exact) { return constant(new(big.Rat).SetFloat64(v)), nil })
	return c
}

// size estimates the binary exponent of a term.
func (e *Evaluator) size(t term) float64 {
	return t.pair.size() + float64(float64(t.powers[sizeOfX])*e.halfExponent)
}

// leading counts the terms of a, from the end whose term is larger, as far as the last that is within 2^-reach of that one.
func (e *Evaluator) leading(a *exact, reach float64) (count int, lowest bool) {
	low, high := e.size(a.first(true)), e.size(a.first(false))
	lowest = low >= high
	for i, t := range a.terms {
		if e.size(t) < max(low, high)-reach {
			continue
		}
		if !lowest {
			return len(a.terms) - i, false
		}
		count = i + 1
	}
	return count, true
}

// at returns the value of a, by Horner's rule in |x|.
func (e *Evaluator) at(a *exact) (sum scaled) {
	if a == nil {
		return sum
	}
	if e.single && e.prec == 0 {
		if y, ok := a.float(math.Abs(e.x)); ok {
			return scaled{m: ball.Exact(y)}.normal()
		}
	}
	halves := a.first(false).powers[sizeOfX]
	for _, t := range slices.Backward(a.terms) {
		c := t.pair
		if e.prec > 0 {
			c = rationalAt(t.c, e.prec)
		}
		c = e.timesSymbol(e.timesSymbol(c, pi, t.powers[pi]), logOfX, t.powers[logOfX])
		sum, halves = e.plus(e.timesSymbol(sum, sizeOfX, halves-t.powers[sizeOfX]), c), t.powers[sizeOfX]
	}
	return e.timesSymbol(sum, sizeOfX, halves)
}

// timesSymbol multiplies s by a symbol to the power halves/2.
func (e *Evaluator) timesSymbol(s scaled, which, halves int) scaled {
	if halves == 0 || s.isZero() {
		return s
	}
	base := e.sizeOfX
	switch which {
	case pi:
		base = scaled{m: ball.Pi.Like(e.like)}
	case logOfX:
		base = e.logarithm(base)
	}
	if halves%2 != 0 {
		base = e.root(base)
	} else {
		halves /= 2
	}
	power := base
	if n := max(halves, -halves); n > 1 {
		power = repeat(base, n, e.times)
	}
	if halves < 0 {
		return e.over(s, power)
	}
	return e.times(s, power)
}

// repeat multiplies n copies of base, by squaring.
func repeat[T any](base T, n int, times func(a, b T) T) T {
	if n == 1 {
		return base
	}
	half := repeat(base, n/2, times)
	if square := times(half, half); n%2 == 0 {
		return square
	} else {
		return times(square, base)
	}
}
