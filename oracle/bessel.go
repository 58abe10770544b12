package oracle

import (
	"math"

	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
)

// J0 is the Bessel function of the first kind and order 0.
var J0 = newUnary(Unary{
	formula: func(x ball.Real) ball.Real { return ball.J0.At(x.Abs()) },
	exact: func(x float64) (float64, bool) {
		if x == 0 {
			return 1, true
		}
		return 0, math.IsInf(x, 0)
	},
	stretches: []stretch{
		{either, 0, 0x1p-23, constant(1, justBelow)}, // 1 - x²/4 + ...
		{either, ball.HankelFrom, onward, hankelWave(ball.J0, 1)},
	},
})

// J1 is the Bessel function of the first kind and order 1. It is odd, so it gives -0 at -Inf.
var J1 = newUnary(Unary{
	formula: odd(ball.J1.At),
	exact:   func(x float64) (float64, bool) { return math.Copysign(0, x), x == 0 || math.IsInf(x, 0) },
	stretches: []stretch{
		{either, 0, 0x1p-23, fillUnderHalf}, // x/2 (1 - x²/8 + ...)
		{either, ball.HankelFrom, onward, hankelWave(ball.J1, -1)},
	},
})

// Y0 is the Bessel function of the second kind and order 0.
var Y0 = secondKind(ball.Y0)

// Y1 is the Bessel function of the second kind and order 1.
var Y1 = secondKind(ball.Y1)

func secondKind(b *ball.Bessel) *Unary {
	return newUnary(Unary{
		formula: b.At,
		exact: func(x float64) (float64, bool) {
			switch {
			case x < 0:
				return nan, true
			case x == 0:
				return -inf, true
			}
			return 0, x == inf
		},
		stretches: []stretch{
			{negative, 0, onward, undefined},
			{positive, ball.HankelFrom, onward, hankelWave(b, 1)},
		},
	})
}

// fillUnderHalf is for results that are just under x/2 in magnitude.
func fillUnderHalf(_ *Unary, r run) {
	sign, size := r.first&number.SignBit, r.first&^number.SignBit
	if size >= 2*number.LeastNormal {
		kernel.Ramp(r.nearest, r.residual, r.first-number.LeastNormal, 1, float32(justBelow))
		return
	}
	// The result is subnormal, and half of an odd input is a midpoint.
	for i := range r.len() {
		steps := size + uint32(i)
		r.set(i, result{sign | steps/2, [2]float32{float32(justBelow), number.MostResidual}[steps%2]})
	}
}

// For large x a Bessel function is A sin θ + B cos θ, where θ is a line in the index, as in [wave], and A and B are smooth.
// A constant is added to θ that makes B vanish in the middle of the run, so that the two terms seldom cancel.
//
// The error of a result y, with u = 2^-53. The sine and cosine are each within 9u, and 2^-80 besides. A is held to 4u,
// so A sin θ, which is at most |y| + |B|, is within 13u of that. The other product is within 10u |B| and the error of B.
// The sum is rounded once. That makes 14u |y|, and a rest that does not shrink with y. A result is trusted where
// the rest is under 8u |y|. One more u covers the products of errors.
const (
	amplitudeError = 4 * 0x1p-53
	cosineError    = 24 * 0x1p-53
	angleError     = 0x1p-79
	restError      = 8 * 0x1p-53
	hankelMargin   = 24
)

// hankelWave is the method for a Bessel function of large arguments. f(-x) is parity × f(x).
func hankelWave(b *ball.Bessel, parity float64) method {
	return func(f *Unary, r run) {
		if r.len() < shortestRun {
			fillPoints(f, r)
			return
		}
		sizes := r
		sizes.first &^= number.SignBit
		x, t := sizes.line(r.len())
		p, q := b.Hankel(x)
		if r.first != sizes.first {
			p, q = p.Times(parity), q.Times(parity)
		}
		// Any turn would be valid. This one is near atan(q/p)/π.
		ratio := q.Mid() / p.Mid()
		turn := ball.Exact(ratio / math.Pi / (1 + float64(ratio*ratio)/3))
		sin, cos := turn.SinPi(), turn.CosPi()
		ofSine, ofCosine := p.Mul(cos).Add(q.Mul(sin)), q.Mul(cos).Sub(p.Mul(sin))

		sineFactor, sineErr := ofSine.Polynomial()
		cosineFactor, cosineErr := ofCosine.Polynomial()
		least, most := ofSine.Magnitude()
		_, mostOfCosine := ofCosine.Magnitude()
		rest := float64(angleError*most) + cosineErr + float64(cosineError*mostOfCosine)
		cosineMatters := mostOfCosine > angleError*most
		if !cosineMatters {
			rest += mostOfCosine
		}
		if !(sineErr <= amplitudeError*least && rest <= restError*least) {
			fillSmooth(f, r)
			return
		}
		// The two steps cover rounding the limit, and the result that is compared with it.
		rule := kernel.Narrowing{Margin: hankelMargin, Least: math.Float32bits(float32(rest/restError)) + 2, Most: number.Infinity - 1}

		spare := spareColumns.Get().(*columns)
		defer spareColumns.Put(spare)
		waves, factors, sums := &spare.a, &spare.b, (*kernel.Lanes)(&r.work.values)
		var phase kernel.Phase
		phase.Step, phase.StepLow = splitAngle(ball.Exact(sizes.step()).HalfTurns())
		for from := 0; from < r.len(); from += batch {
			part, start := r.slice(from, min(from+batch, r.len())), math.FMA(float64(from), t.step, t.start)
			phase.Start, phase.StartLow = splitAngle(b.Angle(ball.Exact(sizes.input(from))).Add(turn))
			n := part.len()
			kernel.Wave(waves[:n], sineTerms(), &phase)
			kernel.Polynomial(factors[:n], &sineFactor, start, t.step)
			kernel.Apply(kernel.OpMul, sums, waves, factors, sums, n)
			if cosineMatters {
				phase.Start += 0.5
				kernel.Wave(waves[:n], sineTerms(), &phase)
				kernel.Polynomial(factors[:n], &cosineFactor, start, t.step)
				kernel.Apply(kernel.OpMulAdd, sums, waves, factors, sums, n)
			}
			f.narrow(part, &rule)
		}
	}
}
