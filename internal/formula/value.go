package formula

import (
	"math"
)

// value is what a part of a formula comes to, at one input or all along a run.
//
// A real value is exp(power) × (head + tail). The first two are exact, so they cancel exactly, and what is left in the tail
// keeps its sign and its digits however small it is. A head is kept only while the tail is far smaller.
type value struct {
	kind    kind
	special float64

	power, head *exact
	lead, tail  scaled // lead is the value of head
}

type kind uint8

const (
	unknown kind = iota // it may be anything, even undefined
	special             // a zero, an infinity, or NaN for undefined
	finite              // a real number, which may be a zero that could not be shown to be one
)

// small is the binary exponent below which one value is small beside another.
const small = -8

var (
	undefined = specialValue(math.NaN())
	zero      = specialValue(0)
)

func specialValue(v float64) value { return value{kind: special, special: v} }

func (v value) isNaN() bool { return v.kind == special && math.IsNaN(v.special) }

func (v value) isZero() bool { return v.kind == special && v.special == 0 }

func (v value) isInf() bool { return v.kind == special && math.IsInf(v.special, 0) }

// numeric returns a value with no exact part.
func numeric(s scaled) value {
	switch {
	case s.isZero():
		return zero
	case !bounded(s.m):
		return value{}
	}
	return value{kind: finite, tail: s}
}

func (e *Evaluator) exactValue(a *exact) value {
	return e.normal(value{kind: finite, head: a, lead: e.at(a)})
}

func (e *Evaluator) float(v float64) value {
	if v == 0 || math.IsNaN(v) || math.IsInf(v, 0) {
		return specialValue(v)
	}
	return e.exactValue(e.exactFloat(v))
}

// sum returns head + tail.
func (e *Evaluator) sum(v value) scaled { return e.plus(v.lead, v.tail) }

// normal restores the rules for a head after an operation.
func (e *Evaluator) normal(v value) value {
	if v.lead.isZero() {
		v.head = nil
	}
	if v.head != nil && len(v.head.terms) > mostTerms {
		var rest *exact
		v.head, rest = e.exactCut(v.head, mostTerms, e.halfExponent <= 0)
		if moved := e.at(rest); moved.size() < v.lead.size()+small {
			v.lead, v.tail = e.plus(v.lead, moved.neg()), e.plus(v.tail, moved)
		} else {
			v.head = nil
		}
	}
	if v.head == nil || v.head.tooLarge() || !v.tail.isZero() && (v.tail.size() > v.lead.size()+small || v.tail.loose > 0) {
		power := v.power
		if v = numeric(e.sum(v)); v.kind == finite {
			v.power = power
		}
	} else if !bounded(v.lead.m) || !bounded(v.tail.m) {
		return value{}
	}
	if v.power != nil && (len(v.power.terms) > mostTerms || v.power.tooLarge()) {
		return e.settle(v)
	}
	return v
}

// settle multiplies out the power of v.
func (e *Evaluator) settle(v value) value { return e.rebase(v, nil) }

// rebase returns v with another power.
func (e *Evaluator) rebase(v value, power *exact) value {
	if v.power == power || v.kind != finite {
		return v
	}
	difference := e.exactSum(v.power, e.exactNeg(power))
	if v.power = nil; difference != nil {
		if difference != e.expanded.of {
			e.expanded.of, e.expanded.value = difference, e.expand(value{kind: finite, head: difference, lead: e.at(difference)})
		}
		v = e.mul(v, e.expanded.value)
	}
	if v.kind == finite {
		v.power = power
	}
	return v
}

// standIn returns v if it is special, and otherwise its sign. It fails if that is not known.
func (e *Evaluator) standIn(v value) (float64, bool) {
	if v.kind != finite {
		return v.special, v.kind == special
	}
	sign := e.sum(v).sign()
	return float64(sign), sign != 0
}

func (e *Evaluator) neg(v value) value {
	v.special, v.head, v.lead, v.tail = -v.special, e.exactNeg(v.head), v.lead.neg(), v.tail.neg()
	return v
}

func (e *Evaluator) sub(a, b value) value { return e.add(a, e.neg(b)) }

func (e *Evaluator) add(a, b value) value {
	switch {
	case a.isNaN() || b.isNaN():
		return undefined
	case a.kind == unknown || b.kind == unknown:
		return value{}
	case a.kind == special && b.kind == special:
		return specialValue(a.special + b.special)
	case a.isInf() || b.isZero():
		return a
	case b.isInf() || a.isZero():
		return b
	}
	if a.power != b.power {
		power := e.commonPower(a, b)
		if a, b = e.rebase(a, power), e.rebase(b, power); a.kind != finite || b.kind != finite {
			return value{}
		}
	}
	sum := value{kind: finite, power: a.power, head: e.exactSum(a.head, b.head), lead: e.plus(a.lead, b.lead), tail: e.plus(a.tail, b.tail)}
	if a.head != nil && b.head != nil && (sum.head == nil || sum.lead.sign() == 0 || sum.lead.size() < a.lead.size()+small/2) {
		sum.lead = e.at(sum.head) // the terms that cancelled are gone from it
	}
	return e.normal(sum)
}

// commonPower returns the power in which to add two values: that of the larger, or none if it is moderate.
func (e *Evaluator) commonPower(a, b value) *exact {
	difference := e.exactSum(a.power, e.exactNeg(b.power))
	if difference == nil {
		return a.power
	}
	size := func(v value) float64 {
		if v.head != nil {
			return v.lead.size()
		}
		return v.tail.size()
	}
	if float64(e.flat(e.at(difference)).Mid()*math.Log2E)+size(a) < size(b) {
		a = b
	}
	if a.power == nil || e.at(a.power).size() < 4 {
		return nil
	}
	return a.power
}

// withSpecial multiplies or divides two values that are not both finite.
func (e *Evaluator) withSpecial(a, b value, op func(a, b float64) float64) value {
	if a.isNaN() || b.isNaN() {
		return undefined
	}
	x, knownX := e.standIn(a)
	y, knownY := e.standIn(b)
	if knownX && knownY {
		return specialValue(op(x, y))
	}
	// A real number of unknown sign still gives zero, if the result is that whether or not the number is zero too.
	if a.kind != unknown && b.kind != unknown && op(x, y) == 0 {
		return numeric(e.timesTwoTo(e.lift(0).Widen(e.lift(1)), -mostTwos, 0))
	}
	return value{}
}

func (e *Evaluator) mul(a, b value) value {
	if a.kind != finite || b.kind != finite {
		return e.withSpecial(a, b, func(a, b float64) float64 { return a * b })
	}
	product := value{kind: finite, power: e.exactSum(a.power, b.power), head: e.exactProduct(a.head, b.head), lead: e.times(a.lead, b.lead)}
	if product.tail = e.times(a.lead, b.tail); !a.tail.isZero() {
		product.tail = e.plus(product.tail, e.times(a.tail, e.sum(b)))
	}
	return e.normal(product)
}

func (e *Evaluator) div(a, b value) value {
	if a.kind != finite || b.kind != finite {
		return e.withSpecial(a, b, func(a, b float64) float64 { return a / b })
	}
	divisor := e.sum(b)
	if divisor.sign() == 0 {
		return value{}
	}
	q := value{kind: finite, power: e.exactSum(a.power, e.exactNeg(b.power))}
	if a.head != nil && b.head != nil {
		// For any head Q, the tail is (a - Q×b) / b.
		count, lowest := e.leading(b.head, -small)
		head, remainder := e.exactQuotient(a.head, b.head, lowest)
		if head != nil && (remainder == nil || count == 1) {
			if q.head = head; remainder == nil {
				q.lead = e.over(a.lead, b.lead)
			} else {
				q.lead = e.at(head)
			}
			q.tail = e.over(e.plus(e.plus(a.tail, e.times(q.lead, b.tail).neg()), e.at(remainder)), divisor)
			if q.tail.isZero() || q.tail.size() <= q.lead.size()+small {
				return e.normal(q)
			}
		}
	}
	return e.normal(value{kind: finite, power: q.power, tail: e.over(e.sum(a), divisor)})
}

// compare returns a number with the sign of a - b, or NaN if either is undefined. It fails if the order is not known.
func (e *Evaluator) compare(a, b value) (float64, bool) {
	if a.isInf() && b.isInf() && a.special == b.special {
		return 0, true
	}
	return e.standIn(e.sub(a, b))
}

func (e *Evaluator) abs(v value) value {
	switch sign, known := e.standIn(v); {
	case known && math.Signbit(sign):
		return e.neg(v)
	case known || v.kind == unknown:
		return v
	}
	s := e.sum(v)
	s.m = e.lift(0).Widen(s.m)
	return value{kind: finite, power: v.power, tail: s}
}

// larger returns the larger of two values. +0 is above -0.
func (e *Evaluator) larger(a, b value) value {
	switch order, known := e.compare(a, b); {
	case !known:
		return e.add(a, e.abs(e.sub(a, b))) // which holds both
	case a.kind == special && b.kind == special || math.IsNaN(order):
		return specialValue(max(a.special, b.special))
	case order < 0:
		return b
	}
	return a
}
