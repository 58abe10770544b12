package formula

import (
	"math"
	"time"

	"everyfloat.example/everyfloat/internal/ball"
)

// Evaluator computes one formula. It must not be shared between goroutines, and each evaluation ends the life of the last.
type Evaluator struct {
	formula *Formula
	answers map[question]*answer
	values  []value
	known   []bool
	effort

	// Of the evaluation in hand.
	prec         uint      // of math/big, or 0 for double-double
	like         ball.Real // has that precision
	single       bool      // x is one number, not a run
	x, step      float64   // x, or the middle of the run; x is a multiple of step
	halfExponent float64   // of x
	sizeOfX      scaled
	expanded     struct {
		of    *exact
		value value // exp(of)
	}
}

// NewEvaluator returns an evaluator of f, which needs [Evaluator.Allow] before its use.
func (f *Formula) NewEvaluator() *Evaluator {
	return &Evaluator{formula: f, answers: map[question]*answer{}, values: make([]value, len(f.nodes)), known: make([]bool, len(f.nodes))}
}

// foldConstants computes, in double-double, the nodes that do not depend on x.
func (f *Formula) foldConstants() {
	e, constants := f.NewEvaluator(), make([]value, len(f.nodes))
	e.Allow(100*time.Millisecond, 0)
	e.begin(0, true, 1, 1)
	for i, n := range f.nodes {
		if !n.varies && !isConditional(n.op) {
			constants[i] = e.value(i)
		}
	}
	f.constants = constants
}

// Along evaluates the formula on a line from [ball.Arena.Line]. Its inputs have one sign, and are multiples of step.
func (e *Evaluator) Along(x ball.Real, step float64) Result {
	e.begin(0, false, x.Mid(), step)
	return e.from(x.Abs())
}

// At evaluates the formula at one float32, in double-double.
func (e *Evaluator) At(x float64) Result {
	e.begin(0, true, x, math.Ldexp(1, max(exponent(x)-24, -149)))
	if x == 0 || math.IsInf(x, 0) {
		return e.run(specialValue(x))
	}
	return e.from(ball.Exact(math.Abs(x)))
}

// Precisely evaluates the formula at any one number. Its algebra is done in rational numbers, and the rest to prec bits.
func (e *Evaluator) Precisely(x float64, prec uint) Result {
	e.begin(prec, true, 1, 1)
	return e.run(e.float(x))
}

func (e *Evaluator) begin(prec uint, single bool, x, step float64) {
	clear(e.known)
	e.prec, e.single, e.x, e.step, e.halfExponent = prec, single, x, math.Abs(step), float64(exponent(x))/2
	e.like, e.expanded.of, e.cost = e.lift(0), nil, costOf(prec, single)
}

func (e *Evaluator) from(size ball.Real) Result {
	e.sizeOfX = scaled{m: size}.normal()
	return e.run(e.normal(value{kind: finite, head: exactX[math.Float64bits(e.x)>>63], lead: e.times(e.sizeOfX, scaled{m: ball.Exact(math.Copysign(1, e.x))})}))
}

func (e *Evaluator) run(x value) Result {
	e.values[0], e.known[0] = x, true
	return Result{e, e.settle(e.value(e.formula.root))}
}

func (e *Evaluator) value(i int) value {
	n := &e.formula.nodes[i]
	if !n.varies && e.prec == 0 && e.formula.constants != nil {
		return e.formula.constants[i]
	}
	if !e.known[i] {
		if e.spend(e.cost); e.isSpent() {
			return value{}
		}
		e.values[i], e.known[i] = e.compute(n), true
	}
	return e.values[i]
}

var arithmetic = map[string]func(e *Evaluator, a, b value) value{
	"+": (*Evaluator).add, "-": (*Evaluator).sub, "*": (*Evaluator).mul, "/": (*Evaluator).div, "^": (*Evaluator).pow,
	"pow": (*Evaluator).pow, "max": (*Evaluator).larger,
	"min": func(e *Evaluator, a, b value) value { return e.neg(e.larger(e.neg(a), e.neg(b))) },
}

func (e *Evaluator) compute(n *node) value {
	switch n.op {
	case "number", "pi":
		if n.number == nil {
			return specialValue(n.special)
		}
		return e.exactValue(n.number)
	case "where":
		switch e.truth(n.args[0]) {
		case yes:
			return e.value(n.args[1])
		case no:
			return e.value(n.args[2])
		}
		return value{}
	}
	a := e.value(n.args[0])
	switch n.op {
	case opNegate:
		return e.neg(a)
	case opCall:
		if a.isNaN() {
			return a
		}
		if x, ok := e.exactly(a); ok {
			if y, ok := n.function.Exact(x); ok {
				return e.float(y)
			}
		}
		return e.value(n.args[1])
	case opBall:
		if a = e.settle(a); a.kind != finite {
			return value{}
		} else if n.nearZero != nil && e.isSmall(a) {
			return n.nearZero(e, a)
		} else if x, ok := e.exactly(a); ok && e.prec == 0 { // a large angle is reduced well only if it is exact
			a = numeric(scaled{m: ball.Exact(x)})
		}
		e.spend((4 + int(e.prec/64)) * e.functionCost()) // these are the dearest
		return e.numerically(n.function.Ball, a)
	}
	if f := arithmetic[n.op]; f != nil {
		return f(e, a, e.value(n.args[1]))
	}
	return primitives[n.op](e, a)
}

// exactly returns v if it is plainly a float64.
func (e *Evaluator) exactly(v value) (float64, bool) {
	if v.kind != finite || v.head == nil || v.power != nil || !v.tail.isZero() || !e.single && v.head.rational() == nil {
		return v.special, v.kind == special
	}
	return v.head.float(math.Abs(e.x))
}

type truth uint8

const (
	no truth = iota
	perhaps
	yes
)

func (e *Evaluator) truth(i int) truth {
	n := &e.formula.nodes[i]
	switch n.op {
	case "!":
		return yes - e.truth(n.args[0])
	case "&&":
		if first := e.truth(n.args[0]); first != no {
			return min(first, e.truth(n.args[1]))
		}
		return no
	case "||":
		return max(e.truth(n.args[0]), e.truth(n.args[1]))
	}
	order, known := e.compare(e.value(n.args[0]), e.value(n.args[1]))
	switch {
	case !known:
		return perhaps
	case order < 0 && (n.op == "<" || n.op == "<="), order > 0 && (n.op == ">" || n.op == ">="),
		order == 0 && (n.op == "<=" || n.op == ">=" || n.op == "=="), order != 0 && n.op == "!=":
		return yes
	}
	return no
}
