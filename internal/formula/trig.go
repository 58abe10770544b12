package formula

import (
	"math"
	"math/big"

	"everyfloat.example/everyfloat/internal/ball"
)

// sinPi returns sin(πw).
func (e *Evaluator) sinPi(w value) value {
	switch w = e.settle(w); {
	case w.isInf():
		return undefined
	case w.kind != finite:
		return w
	}
	if quarters, rest, ok := e.nearQuarterTurn(w); ok {
		var y value
		if angle := e.mul(rest, e.exactValue(exactPi)); quarters%2 == 1 {
			y = e.sumSeries(cosSeries, e.mul(angle, angle))
		} else if y = e.oddSeries(sinSeries, angle); y.isZero() {
			return e.mul(zero, w) // as sinpi has it
		}
		if quarters >= 2 {
			return e.neg(y)
		}
		return y
	}
	y := e.apply(ball.Real.SinPi, e.reduce(w))
	if _, most := y.Magnitude(); !(most <= 2) {
		y = e.lift(0).Widen(e.lift(1))
	}
	return numeric(scaled{m: y}.normal())
}

// nearQuarterTurn writes w as a multiple of 1/2, which it counts modulo 4, and a small rest.
func (e *Evaluator) nearQuarterTurn(w value) (quarters int, rest value, ok bool) {
	if e.isSmall(w) {
		return 0, w, true
	}
	if w.head == nil {
		return 0, w, false
	}
	// The terms that are even integers are dropped.
	if _, w = e.splitWhole(w, 2); w.kind != finite || e.isSmall(w) {
		return 0, w, w.kind != unknown
	}
	mid := e.flat(w.lead).Mid()
	n := math.RoundToEven(2 * mid)
	if w.head == nil || math.Abs(n) > 0x1p50 || math.Abs(mid-n/2) > 0x1p-8 {
		return 0, w, false
	}
	rest = e.sub(w, e.float(n/2))
	return int(int64(n) & 3), rest, e.isSmall(rest)
}

// reduce returns w less some even integer. A single x is a whole number of steps, so the angle of one step is reduced in
// math/big, once for each binade.
func (e *Evaluator) reduce(w value) ball.Real {
	if w.head == nil || !e.single || e.prec > 0 || w.lead.size() < 16 {
		return e.flat(e.sum(w))
	}
	first, rest := e.exactCut(w.head, 1, false)
	t := first.terms[0]
	if t.powers[sizeOfX] != 2 || t.powers[logOfX] != 0 || e.at(first).size() > flatReach {
		return e.flat(e.sum(w))
	}
	angle, _ := e.remember(question{op: reducing, a: first, number: e.step}, func() (_, _ *exact) {
		precise := Evaluator{prec: flatReach + 192, like: ball.Precise(0, flatReach+192)}
		turns := precise.flat(precise.timesSymbol(rationalAt(t.c, precise.prec), pi, t.powers[pi])).Times(e.step / 2)
		centre, _ := turns.Centre().Rat(nil)
		centre.Sub(centre, new(big.Rat).SetInt(floorOf(centre)))
		return constant(centre.Add(centre, centre)), nil
	})
	// The angle of a step is under 2^flatReach, so its centre is within 2^-160.
	step := e.flat(e.at(angle)).Widen(ball.Exact(0x1p-160))
	return step.Times(math.Abs(e.x) / e.step).Add(e.flat(e.plus(e.at(rest), w.tail)))
}

func (e *Evaluator) atan(u value) value {
	u = e.settle(u)
	if u.kind == unknown || u.isNaN() {
		return u
	}
	if e.isSmall(u) {
		return e.oddSeries(atanSeries, u)
	}
	if sign, known := e.standIn(u); known && (u.isInf() || e.sum(u).size() > -small) {
		if inverse := e.div(e.one(), u); e.isSmall(inverse) {
			quarterTurn := e.exactValue(e.exactProduct(exactPi, e.exactFloat(math.Copysign(0.5, sign))))
			return e.sub(quarterTurn, e.oddSeries(atanSeries, inverse))
		}
	}
	return e.numerically(ball.Real.Atan, u)
}

// numerically applies a function to a finite value that has no power.
func (e *Evaluator) numerically(f func(ball.Real) ball.Real, u value) value {
	y := e.apply(f, e.flat(e.sum(u)))
	if (y == ball.Real{}) {
		return value{}
	}
	return numeric(scaled{m: y}.normal())
}
