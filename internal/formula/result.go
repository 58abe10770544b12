package formula

import (
	"math"
	"math/big"

	"everyfloat.example/everyfloat/internal/ball"
)

// Result is the value of a formula. It lives until its evaluator is used again.
type Result struct {
	e *Evaluator
	v value
}

// Special returns the value if it is exactly a zero or an infinity, and NaN if it is undefined.
func (r Result) Special() (y float64, ok bool) { return r.v.special, r.v.kind == special }

// Above 2^overflows and below 2^vanishes only a value's sign matters to float32.
const overflows, vanishes, outside = 129, -175, 200

// Ball encloses a value that is not special. One that is known to lie beyond those comes as exactly 2^±200, with its sign.
func (r Result) Ball() ball.Real {
	if r.v.kind != finite {
		return unbounded.m
	}
	whole := r.e.sum(r.v)
	switch lo, hi := whole.bounds(); {
	case lo > overflows:
		return ball.Exact(math.Ldexp(float64(whole.sign()), outside))
	case hi < vanishes && whole.sign() != 0:
		return ball.Exact(math.Ldexp(float64(whole.sign()), -outside))
	}
	return r.e.flat(whole)
}

// Sign returns 1 or -1 for a value that is not special, or 0 if that is not known.
func (r Result) Sign() int { return r.e.sum(r.v).sign() }

// Compare returns a number with the sign of the value less y. It fails if that is not known.
func (r Result) Compare(y float64) (float64, bool) { return r.e.compare(r.v, r.e.float(y)) }

// Float returns a value from [Evaluator.Precisely], if it is known to a relative 2^-bits. Beyond 2^±65536 it is an infinity
// or a zero.
func (r Result) Float(bits uint) (y *big.Float, ok bool) {
	const reach = 1 << 16
	if r.v.kind != finite {
		return nil, false
	}
	whole := r.e.sum(r.v)
	switch lo, hi := whole.bounds(); {
	case lo > reach:
		return new(big.Float).SetInf(whole.sign() < 0), true
	case hi < -reach:
		return big.NewFloat(math.Copysign(0, float64(whole.sign()))), true
	case !(hi <= 2*reach && lo >= -2*reach):
		return nil, false
	default:
		whole.twos -= int(lo)
		if y, ok = r.e.flat(whole).Float(bits); ok {
			y = new(big.Float).SetMantExp(y, int(lo))
		}
		return y, ok
	}
}

// Main is a value along a run as a polynomial in x with rational coefficients, and a trace beside it.
type Main struct {
	// Trace has the sign of the rest of the value, and at least its magnitude. It is 0 if there is no rest.
	Trace float64
	terms *exact
}

// Main returns that form of the value, if it has one.
func (r Result) Main() (m Main, ok bool) {
	const reach = 40 // terms further below the largest are part of the trace
	if r.v.kind != finite || r.v.head == nil {
		return m, false
	}
	count, lowest := r.e.leading(r.v.head, reach)
	terms, others := r.e.exactCut(r.v.head, count, lowest)
	rest := r.e.plus(r.e.at(others), r.v.tail)
	if m.terms = terms; rest.isZero() {
		return m, terms.whole != nil
	}
	_, hi := rest.bounds()
	m.Trace = math.Ldexp(float64(rest.sign()), int(math.Ceil(max(-2*flatReach, min(hi, flatReach)))))
	return m, terms.whole != nil && m.Trace != 0 && hi <= flatReach
}

// LacksOnlyTrace reports, of a form that was not found, whether a shorter run may have it.
func (m Main) LacksOnlyTrace() bool { return m.terms != nil && m.terms.whole != nil }

// At returns the polynomial at x, if that is plainly a float64.
func (m Main) At(x float64) (y float64, ok bool) { return m.terms.float(math.Abs(x)) }

// Straight reports whether the polynomial has a degree of 0 or 1.
func (m Main) Straight() bool {
	return m.terms.first(true).powers[sizeOfX] >= 0 && m.terms.first(false).powers[sizeOfX] <= 2
}
