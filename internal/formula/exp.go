package formula

import (
	"math"

	"everyfloat.example/everyfloat/internal/ball"
)

func (e *Evaluator) one() value { return e.exactValue(exactOne) }

func (e *Evaluator) exp(u value) value {
	switch u = e.settle(u); u.kind {
	case special:
		return e.float(math.Exp(u.special))
	case unknown:
		return u
	}
	if _, hi := e.sum(u).bounds(); u.head == nil || !(hi <= flatReach+normalReach) || !u.tail.isZero() && e.isSmall(u) {
		return e.expand(u)
	}
	v := e.one()
	if !u.tail.isZero() {
		v = e.expand(numeric(u.tail))
	}
	if v.kind == finite {
		v.power = u.head
	}
	return v
}

// expand returns exp(u) with no power.
func (e *Evaluator) expand(u value) value {
	if u.kind == unknown {
		return u
	}
	if e.isSmall(u) {
		return e.sumSeries(expSeries, u)
	}
	whole := e.sum(u)
	lo, hi := whole.bounds()
	if lo > flatReach && !(hi <= flatReach+normalReach) {
		return numeric(e.timesTwoTo(e.lift(1), float64(whole.sign())*0x1p400, whole.sign()))
	}
	flat := e.flat(whole)
	if !bounded(flat) {
		return value{}
	}
	if hi <= 8 {
		if m := e.apply(ball.Real.Exp, flat); bounded(m) {
			return numeric(scaled{m: m}.normal())
		}
	}
	return numeric(scaled{m: e.lift(1), growth: &growth{u.head, e.flat(u.tail), flat}})
}

func (e *Evaluator) log(v value) value {
	switch sign, known := e.standIn(v); {
	case !known:
		return value{}
	case v.kind == special || sign < 0:
		return specialValue(math.Log(sign))
	}
	if power := v.power; power != nil {
		v.power = nil
		return e.add(e.exactValue(power), e.log(v))
	}
	if v.head != nil {
		if size := v.lead.size(); size == 0 || size == 1 {
			if u := e.sub(v, e.one()); e.isSmall(u) {
				return e.log1p(u)
			}
		}
		if t, u, ok := e.factor(v); ok && t.terms[0].c.Cmp(exactOne.rational()) == 0 {
			if p := t.terms[0].powers; p == (powers{sizeOfX: p[sizeOfX]}) {
				return e.add(e.exactValue(e.exactProduct(exactLog, e.exactFloat(float64(p[sizeOfX])/2))), e.log1p(u))
			}
		}
	}
	return numeric(e.logarithm(e.sum(v)))
}

// log1p is for a small u.
func (e *Evaluator) log1p(u value) value { return e.mul(u, e.sumSeries(logSeries, u)) }

// factor writes head + tail as one term times 1 + u, if u is small.
func (e *Evaluator) factor(v value) (first *exact, u value, ok bool) {
	if v.head == nil {
		return nil, u, false
	}
	count, lowest := e.leading(v.head, -small)
	if count > 1 {
		return nil, u, false
	}
	first, rest := e.exactCut(v.head, 1, lowest)
	u = e.div(e.normal(value{kind: finite, head: rest, lead: e.at(rest), tail: v.tail}), e.exactValue(first))
	return first, u, e.isSmall(u)
}

// mostRepeats is the largest whole exponent that is done by multiplying.
const mostRepeats = 1024

func (e *Evaluator) pow(base, exponent value) value {
	exponent = e.settle(exponent)
	n, isFloat := e.exactly(exponent)
	b, baseIsFloat := e.exactly(base)
	switch {
	case base.isNaN() || exponent.isNaN():
		return undefined
	case base.kind == unknown:
		return base
	case isFloat && n == 0, baseIsFloat && b == 1 && exponent.kind != unknown:
		return e.one()
	case isFloat && n == math.Floor(n) && math.Abs(n) <= mostRepeats:
		if power := repeat(base, int(math.Abs(n)), e.mul); n > 0 {
			return power
		} else {
			return e.div(e.one(), power)
		}
	}
	switch sign, known := e.standIn(base); {
	case !known:
		return value{}
	case math.Signbit(sign):
		return e.negativePow(base, exponent)
	case base.kind == finite && exponent.tail.isZero() && exponent.head.rational() != nil:
		return e.rationalPow(base, exponent)
	}
	return e.exp(e.mul(exponent, e.log(base)))
}

// negativePow has a value for a whole exponent, and for a base that is a zero or an infinity.
func (e *Evaluator) negativePow(base, exponent value) value {
	power := e.pow(e.neg(base), exponent)
	if exponent.isInf() {
		return power
	}
	half := e.mul(exponent, e.exactValue(exactHalf))
	fraction, knownWhole := e.compare(exponent, e.floor(exponent))
	odd, knownOdd := e.compare(half, e.floor(half))
	switch {
	case knownWhole && fraction != 0 && base.kind == finite:
		return undefined
	case knownWhole && fraction != 0, knownOdd && odd == 0:
		return power
	case knownWhole && knownOdd:
		return e.neg(power)
	}
	return value{}
}

// rationalPow keeps an exact root of the largest term of a positive base.
func (e *Evaluator) rationalPow(base, exponent value) value {
	r, power := exponent.head, e.exactProduct(base.power, exponent.head)
	base.power = nil
	var result value
	if first, u, ok := e.factor(base); ok {
		root, _ := e.remember(question{op: raising, a: first, b: r}, func() (_, _ *exact) { return first.terms[0].power(r.rational()), nil })
		if root != nil {
			result = e.mul(e.exactValue(root), e.expand(e.mul(exponent, e.log1p(u))))
		}
	}
	switch {
	case result.kind == finite:
	case r.rational().Cmp(exactHalf.rational()) == 0:
		result = numeric(e.root(e.sum(base)))
	default:
		result = e.exp(e.mul(exponent, e.log(base)))
	}
	if power == nil {
		return result
	}
	return e.mul(result, e.exp(e.exactValue(power)))
}
