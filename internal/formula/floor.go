package formula

import (
	"math"
	"math/big"
)

func floorOf(r *big.Rat) *big.Int { return new(big.Int).Div(r.Num(), r.Denom()) }

// splitWhole parts a finite v into exact multiples of unit, and the rest. x is a whole number of steps, so a large one
// may make a term such a multiple all along a run.
func (e *Evaluator) splitWhole(v value, unit int64) (whole, rest value) {
	if v.head == nil || v.lead.size() < 20 {
		return zero, v
	}
	multiples, others := e.remember(question{op: splitting, a: v.head, number: e.step, lowest: unit == 1}, func() (_, _ *exact) {
		var multiples []term
		for _, t := range v.head.terms {
			halves := t.powers[sizeOfX]
			if halves < 0 || t.powers != (powers{sizeOfX: halves &^ 1}) {
				continue
			}
			units := new(big.Rat).Quo(t.c, big.NewRat(unit, 1))
			for range halves / 2 {
				units.Mul(units, new(big.Rat).SetFloat64(e.step))
			}
			if halves == 0 {
				multiples = append(multiples, term{c: new(big.Rat).SetInt(new(big.Int).Mul(floorOf(units), big.NewInt(unit)))})
			} else if units.IsInt() {
				multiples = append(multiples, t)
			}
		}
		if sum := collect(multiples); sum != nil {
			return sum, v.head.plus(sum.times(minusOne))
		}
		return nil, v.head
	})
	return e.exactValue(multiples), e.normal(value{kind: finite, head: others, lead: e.at(others), tail: v.tail})
}

func (e *Evaluator) floor(v value) value {
	if v = e.settle(v); v.kind != finite {
		return v
	}
	whole, rest := e.splitWhole(v, 1)
	if rest.kind != finite {
		return e.add(whole, rest)
	}
	mid, _, rad := e.flat(e.sum(rest)).Pair()
	if n := math.RoundToEven(mid); rad < 0.25 && math.Abs(mid) < 0x1p50 {
		if order, known := e.compare(rest, e.float(n)); known && order < 0 {
			return e.add(whole, e.float(n-1))
		} else if known {
			return e.add(whole, e.float(n+0)) // +0, where n is -0
		}
	}
	return e.add(v, numeric(scaled{m: e.lift(-0.5).Widen(e.lift(0.5))}))
}
