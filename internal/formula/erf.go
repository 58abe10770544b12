package formula

import (
	"math"
	"math/big"

	"everyfloat.example/everyfloat/internal/ball"
)

var twoOverRootPi = collect([]term{{c: big.NewRat(2, 1), powers: powers{pi: -1}}})

func (e *Evaluator) erf(u value) value {
	switch u = e.settle(u); {
	case u.kind == special:
		return e.float(math.Erf(u.special))
	case u.kind == unknown:
		return u
	case e.isSmall(u):
		return e.mul(e.exactValue(twoOverRootPi), e.oddSeries(erfSeries, u))
	}
	whole := e.sum(u)
	lo, _ := whole.bounds()
	if lo < 0 {
		return e.numerically(ball.Real.Erf, u)
	}
	size := e.abs(u)
	var scaledErfc value
	if lo < 2*normalReach {
		scaledErfc = e.numerically(ball.Real.Erfcx, size)
	} else {
		// It is 1/(u√π), less under 1/2u² of that.
		nearlyHalf := numeric(scaled{m: e.lift(0.5).Widen(e.lift(0x1p-400))})
		scaledErfc = e.div(e.mul(e.exactValue(twoOverRootPi), nearlyHalf), size)
	}
	y := e.sub(e.one(), e.mul(e.exp(e.neg(e.mul(u, u))), scaledErfc))
	if whole.sign() < 0 {
		return e.neg(y)
	}
	return y
}
