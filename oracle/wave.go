package oracle

import (
	"math"
	"sync"

	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/kernel"
)

// Large arguments of the circular functions are too far apart for a polynomial in the index, but each is a fixed angle
// on from the last. So the angle, in half turns, is a line in the index, and its sine a polynomial in what is left after
// the nearest integer.
//
// The error, with u = 2^-53. The line's start and step are each within 2^-93, and its low part is under 2^-31 and is
// rounded once, so within a batch the angle is off by under 2^-82. Results under 2^-24 (or tangents over 2^24) are not
// trusted, which makes that under u/8 of the result. The rest is relative, and largest at r = ±1/2: 1u from rounding r,
// 0.5u from its square, 2.3u from the coefficients, 3.2u from Horner's rule, 1u from the last product and 0.1u from the
// terms left out. A sine is thus within 9u, and a quotient of two within 19u.
const (
	sineMargin    = 10
	tangentMargin = 20
	leastTrusted  = (127 - 24) << 23
	mostTrusted   = (127 + 24) << 23
)

type waveform uint8

const (
	sine waveform = iota
	cosine
	tangent
)

// sineTerms are the Taylor coefficients of sin(πr)/r in r².
var sineTerms = sync.OnceValue(func() *[11]float64 {
	var terms [11]float64
	pi := ball.Pi.Like(ball.Exact(0))
	term := pi
	for k := range terms {
		terms[k] = term.Mid()
		term = term.Mul(pi).Mul(pi).Div(ball.Exact(float64(-(2*k + 2) * (2*k + 3))))
	}
	return &terms
})

// wave is the method for a circular function. halfTurns gives the angle of a float32, under 2^11 in magnitude.
func wave(form waveform, halfTurns func(ball.Real) ball.Real) method {
	rule := kernel.Narrowing{Margin: sineMargin, Least: leastTrusted, Most: mostTrusted}
	if form == tangent {
		rule.Margin = tangentMargin
	}
	return func(f *Unary, r run) {
		if r.len() == 1 {
			fillPoints(f, r)
			return
		}
		var phase kernel.Phase
		phase.Step, phase.StepLow = splitAngle(halfTurns(ball.Exact(r.step())))
		for from := 0; from < r.len(); from += batch {
			part := r.slice(from, min(from+batch, r.len()))
			phase.Start, phase.StartLow = splitAngle(halfTurns(ball.Exact(part.input(0))))
			form.evaluate(r.work, part.len(), phase)
			f.narrow(part, &rule)
		}
	}
}

// splitAngle returns a multiple of 2^-40, so that a batch of steps adds up exactly, and the rest.
func splitAngle(angle ball.Real) (high, low float64) {
	hi, lo, _ := angle.Pair()
	high = float64(math.RoundToEven(hi*0x1p40) * 0x1p-40)
	return high, (hi - high) + lo
}

func (form waveform) evaluate(w *workspace, n int, phase kernel.Phase) {
	quarterOn := phase
	quarterOn.Start += 0.5
	switch form {
	case sine:
		kernel.Wave(w.values[:n], sineTerms(), &phase)
	case cosine:
		kernel.Wave(w.values[:n], sineTerms(), &quarterOn)
	case tangent:
		kernel.Wave(w.values[:n], sineTerms(), &phase)
		kernel.Wave(w.divisors[:n], sineTerms(), &quarterOn)
		kernel.Divide(w.values[:n], w.divisors[:n])
	}
}

// From cycleFrom on, a period of 2 holds no more than cycleLength inputs.
const (
	cycleFrom   = 0x1p11
	cycleLength = 0x1p24 / cycleFrom
)

// cycle is the method for a function of period 2 at large inputs, where exact results crowd. It repeats the first period.
func cycle() method {
	var periods [2]struct {
		once    sync.Once
		results []result
	}
	return func(f *Unary, r run) {
		period := &periods[r.first>>31]
		period.once.Do(func() {
			period.results = make([]result, cycleLength)
			for k := range period.results {
				period.results[k] = f.point(math.Copysign(float64(2*k)/cycleLength, r.step()))
			}
		})
		results := (*[cycleLength]result)(period.results)
		stride := uint32(math.Abs(r.step()) * (cycleLength / 2))
		done := min(r.len(), int(cycleLength/stride))
		for i := range done {
			y := results[(r.first+uint32(i))*stride%cycleLength]
			r.nearest[i], r.residual[i] = y.nearest, y.residual
		}
		for ; done < r.len(); done *= 2 {
			copy(r.nearest[done:], r.nearest[:done])
			copy(r.residual[done:], r.residual[:done])
		}
	}
}
