package oracle

import (
	"math"

	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

const (
	leastResidual = number.LeastResidual
	mostBits      = 1 << 14
)

// result is a true value as [Unary.Fill] describes it.
type result struct {
	nearest  uint32
	residual float32
}

func (r result) round(mode ranges.Mode) float32 {
	if r.nearest&number.SignBit != 0 {
		mode = mode.Mirror()
	}
	switch {
	case mode == ranges.Up && r.residual > 0:
		r.nearest++
	case (mode == ranges.Down || mode == ranges.Zero) && r.residual < 0:
		r.nearest--
	}
	return math.Float32frombits(r.nearest)
}

func signOf(y float64) uint32 { return uint32(math.Float64bits(y)>>32) & number.SignBit }

// exactResult rounds a true value that is a float64.
func exactResult(y float64) result {
	switch {
	case math.IsNaN(y):
		return result{nearest: number.QuietNaN}
	case math.IsInf(y, 0):
		return result{nearest: number.Infinity | signOf(y)}
	}
	r, _ := roundPair(y, 0, 0)
	return r
}

// roundFormula rounds a value that is known not to lie on a rounding boundary, first in double-double and then in math/big.
// formula makes each of its arguments with operand.
func roundFormula(formula func(operand func(float64) ball.Real) ball.Real) result {
	r, ok := roundPair(formula(ball.Exact).Pair())
	for prec := uint(128); !ok; prec *= 2 {
		giveUpBeyond(prec, 0)
		y := formula(func(v float64) ball.Real { return ball.Precise(v, prec) })
		// Far outside float32's range only the sign matters, and float64's range must hold the value.
		e := y.Exponent()
		r, ok = roundPair(y.Scale(max(-400, min(e, 400)) - e).Pair())
	}
	return r
}

// giveUpBeyond stops a search that can only be endless: a function's exact cases are incomplete.
func giveUpBeyond(prec, allowance uint) {
	if prec > mostBits+allowance {
		panic("oracle: no precision decides this result")
	}
}

// roundPair rounds a true value that is within rad of hi+lo. It fails unless that decides every mode, and the residual.
func roundPair(hi, lo, rad float64) (r result, ok bool) {
	sign := signOf(hi)
	if sign != 0 {
		hi, lo = -hi, -lo
	}
	if !(hi <= math.MaxFloat64 && rad <= math.MaxFloat64) {
		return r, false
	}
	if hi >= 0x1p128 {
		return result{sign | number.Infinity, -leastResidual}, hi-rad > 0x1p128-0x1p102
	}
	bits := math.Float64bits(hi)
	if lo < 0 && bits > 0 {
		bits-- // just under a power of two is the binade below
	}
	ulpExponent := max(int(bits>>52)-1023-23, -149)
	perULP := math.Float64frombits(uint64(1023-ulpExponent) << 52)
	hi, lo, rad = float64(hi*perULP), float64(lo*perULP), float64(rad*perULP)

	// The boundaries are the multiples of half a ULP. The subtraction is exact, so offset has a small relative error.
	halves := math.RoundToEven(hi + hi)
	offset := (hi - float64(halves/2)) + lo
	if rad > 0 && (rad > 0x1p-25 || math.Abs(offset) <= float64(rad*(1+0x1p-50))) {
		return r, false
	}
	steps, tie := uint32(halves)/2, uint32(halves)%2 == 1
	switch {
	case !tie:
		r.residual = clampResidual(offset)
	case offset == 0:
		r.residual = 0.5 - float32(steps%2)
		steps += steps % 2
	case offset > 0:
		r.residual = clampResidual(offset - 0.5)
		steps++
	default:
		r.residual = clampResidual(offset + 0.5)
	}
	r.nearest = sign | (uint32(ulpExponent+149)<<23 + steps)
	return r, true
}

func clampResidual(v float64) float32 {
	if v == 0 {
		return 0
	}
	return float32(math.Copysign(max(leastResidual, min(math.Abs(v), number.MostResidual)), v))
}
