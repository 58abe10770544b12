package oracle

import (
	"math"

	"everyfloat.example/everyfloat/internal/ball"
)

// Sin is the sine.
var Sin = newUnary(Unary{
	formula: func(x ball.Real) ball.Real { return x.HalfTurns().SinPi() },
	exact:   func(x float64) (float64, bool) { return finiteOnly(x, x, x == 0) },
	stretches: []stretch{
		{either, 0, 0x1p-23, identity(justBelow)}, // x (1 - x²/6 + ...)
		{either, 8, onward, wave(sine, ball.Real.HalfTurns)},
	},
})

// Cos is the cosine.
var Cos = newUnary(Unary{
	formula: func(x ball.Real) ball.Real { return x.HalfTurns().CosPi() },
	exact:   func(x float64) (float64, bool) { return finiteOnly(x, 1, x == 0) },
	stretches: []stretch{
		{either, 0, 0x1p-24, constant(1, justBelow)}, // 1 - x²/2 + ...
		{either, 8, onward, wave(cosine, ball.Real.HalfTurns)},
	},
})

// Tan is the tangent.
var Tan = newUnary(Unary{
	formula: func(x ball.Real) ball.Real { return tanPi(x.HalfTurns()) },
	exact:   Sin.exact,
	stretches: []stretch{
		{either, 0, 0x1p-23, identity(justAbove)}, // x (1 + x²/3 + ...)
		{either, 1, onward, wave(tangent, ball.Real.HalfTurns)},
	},
})

// By Niven's theorem the next three are rational only where they are 0, ±1/2 or ±1, and no float gives ±1/2.

// Sinpi is sin(πx).
var Sinpi = newUnary(Unary{
	formula: ball.Real.SinPi,
	exact: func(x float64) (float64, bool) {
		eighth, ok := eighthTurn(x)
		return finiteOnly(x, math.Copysign(1, x)*[8]float64{2: 1, 6: -1}[eighth], ok && eighth%2 == 0)
	},
	stretches: []stretch{
		{either, 2, cycleFrom, wave(sine, unchanged)},
		{either, cycleFrom, 0x1p23, cycle()},
		{either, 0x1p23, onward, signed(0, exactly)},
	},
})

// Cospi is cos(πx).
var Cospi = newUnary(Unary{
	formula: ball.Real.CosPi,
	exact: func(x float64) (float64, bool) {
		eighth, ok := eighthTurn(x)
		return finiteOnly(x, [8]float64{0: 1, 4: -1}[eighth], ok && eighth%2 == 0)
	},
	stretches: []stretch{
		{either, 0, 0x1p-25, constant(1, justBelow)}, // 1 - π²x²/2 + ...
		{either, 2, cycleFrom, wave(cosine, unchanged)},
		{either, cycleFrom, 0x1p24, cycle()},
		{either, 0x1p24, onward, constant(1, exactly)},
	},
})

// Tanpi is tan(πx). Its zeros and poles have the sign of sinpi(x)/cospi(x).
var Tanpi = newUnary(Unary{
	formula: tanPi,
	exact: func(x float64) (float64, bool) {
		eighth, ok := eighthTurn(x)
		values := [8]float64{0, 1, inf, -1, math.Copysign(0, -1), 1, -inf, -1}
		return finiteOnly(x, math.Copysign(1, x)*values[eighth], ok)
	},
	stretches: []stretch{
		{either, 0.25, cycleFrom, wave(tangent, unchanged)},
		{either, cycleFrom, 0x1p24, cycle()},
		{either, 0x1p24, onward, signed(0, exactly)},
	},
})

func tanPi(x ball.Real) ball.Real { return x.SinPi().Div(x.CosPi()) }

func unchanged(x ball.Real) ball.Real { return x }

// finiteOnly is the exact result of a periodic function: NaN at the infinities, and otherwise y if ok.
func finiteOnly(x, y float64, ok bool) (float64, bool) {
	if math.IsInf(x, 0) {
		return nan, true
	}
	return y, ok
}

// eighthTurn returns 4|x| modulo 8, if that is an integer.
func eighthTurn(x float64) (eighth uint64, ok bool) {
	quarters := math.Abs(x) * 4
	if quarters >= 0x1p62 {
		return 0, true
	}
	return uint64(quarters) % 8, isInteger(quarters)
}

func isOdd(integer float64) bool { return !isInteger(integer / 2) }
