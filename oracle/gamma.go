package oracle

import (
	"math"
	"sync"

	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
)

// Lgamma is log |Γ(x)|.
var Lgamma = newUnary(Unary{
	formula: ball.Real.LogGamma,
	exact: func(x float64) (float64, bool) {
		if x == inf || x <= 0 && isInteger(x) {
			return inf, true
		}
		return 0, x == 1 || x == 2
	},
	stretches: []stretch{
		{positive, 0x1p122, onward, overflow},
		{negative, 0x1p23 / sineSteps, 0x1p23, fillReflected},
		{negative, 0x1p23, onward, constant(inf, exactly)},
	},
})

// Tgamma is Γ(x).
var Tgamma = newUnary(Unary{
	formula: func(x ball.Real) ball.Real {
		// An interval across which the sign changes holds a pole, and so has no bound anyway.
		size := x.LogGamma().Exp()
		if x.Mid() < 0 && isOdd(math.Floor(x.Mid())) {
			return size.Neg()
		}
		return size
	},
	exact: func(x float64) (float64, bool) {
		switch {
		case x == 0 || x == inf:
			return math.Copysign(inf, x), true
		case !isInteger(x) || x > 23: // 22! is the last factorial that is a float64
			return 0, false
		case x < 0:
			return nan, true
		}
		factorial := 1.0
		for k := 2.0; k < x; k++ {
			factorial *= k
		}
		return factorial, true
	},
	stretches: []stretch{
		{positive, 36, onward, overflow},
		{negative, 48, 0x1p23, fillVanishingGamma}, // next to a pole, at most 2^18/48!
		{negative, 0x1p23, onward, undefined},
	},
})

// fillVanishingGamma is for Γ far below zero, where it underflows with a sign that changes at each pole.
func fillVanishingGamma(_ *Unary, r run) {
	fractionBits := 150 - r.first&^number.SignBit>>23
	unit := uint32(1) << fractionBits
	nearest, residual := r.nearest, r.residual
	for i := range nearest {
		significand := (r.first+uint32(i))%number.LeastNormal + number.LeastNormal
		if significand&(unit-1) == 0 {
			nearest[i], residual[i] = number.QuietNaN, 0
		} else {
			nearest[i], residual[i] = ^significand>>fractionBits<<31, leastResidual
		}
	}
}

// sineSteps is how many inputs there are from one pole to the next, where [fillReflected] starts.
const sineSteps = 1 << 15

// logSines holds log sin(πk/sineSteps) as far as k = sineSteps/2. None is off by more than 2^-49.
var logSines = sync.OnceValue(func() *[sineSteps/2 + 1]float64 {
	logs := [sineSteps/2 + 1]float64{-inf}
	for k := 1; k < len(logs); k++ {
		logs[k] = ball.Exact(float64(k) / sineSteps).SinPi().Log().Mid()
	}
	return &logs
})

// fillReflected is for log |Γ| where its poles are too close together for polynomials. In
// log π - log Γ(1-x) - log |sin πx| the last term comes from a table and the rest is smooth.
func fillReflected(f *Unary, r run) {
	if r.len() < shortestRun {
		fillPoints(f, r)
		return
	}
	x, t := r.line(r.len())
	smooth := ball.LnPi.Like(x).Sub(x.Neg().Plus(1).LogGamma())
	coefficients, err := smooth.Polynomial()
	least, _ := smooth.Magnitude()
	// The table's entries are under 10 and the smooth part is over 1000, so they and the subtraction add under 2^-52.
	relativeError := err/(least-10) + 0x1p-52
	if !(least > 1000 && relativeError <= runError) {
		fillSmooth(f, r)
		return
	}
	rule := kernel.Narrowing{Margin: margin(relativeError), Least: number.LeastNormal, Most: number.Infinity - 1}
	logs, stride := logSines(), uint32(-r.step()*sineSteps)
	for from := 0; from < r.len(); from += batch {
		part := r.slice(from, min(from+batch, r.len()))
		values := r.work.values[:part.len()]
		kernel.Polynomial(values, &coefficients, math.FMA(float64(from), t.step, t.start), t.step)
		for i := range values {
			k := (part.first + uint32(i)) * stride % sineSteps
			values[i] -= logs[min(k, sineSteps-k)]
		}
		f.narrow(part, &rule)
	}
}
