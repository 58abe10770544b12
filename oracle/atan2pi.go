package oracle

import (
	"math"

	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/kernel"
)

// Atan2pi is [Atan2] in half turns, in [-1, 1].
var Atan2pi = newBinary(operation{
	proxy: func(y, x, _ float64) float64 {
		angle, _ := atanOfNodes().Atan2(y, x)
		return decideAtan2pi(y, x, angle/math.Pi)
	},
	proxies: func(w *columns) { w.approximate(atan2pis, decideAtan2pi) },
	formula: atan2piFormula,
	shape:   everywhere(monotonic | smooth),
})

func atan2piFormula(y, x, z ball.Real) ball.Real { return atan2Formula(y, x, z).Div(ball.Pi.Like(x)) }

// atan2pis is off by under 12 ULP: 10 from the angle, and one each from π and the division.
func atan2pis(dst []float64, open *kernel.Mask, y, x []float64) {
	atanOfNodes().Atan2s(dst, open, y, x)
	for i := range dst {
		dst[i] /= math.Pi
		if _, near := kernel.NearBoundary(dst[i]); near {
			open.Set(i)
		}
	}
}

// decideAtan2pi makes a proxy of what [atan2pis] gives.
func decideAtan2pi(y, x, halfTurns float64) float64 {
	if !kernel.Ordinary(x) || !kernel.Ordinary(y) || math.Abs(x) == math.Abs(y) {
		return math.Round(math.Atan2(y, x)*(4/math.Pi)) / 4
	}
	switch boundary, near := kernel.NearBoundary(halfTurns); {
	case !near:
		return halfTurns
	case math.Abs(boundary) == 1:
		return kernel.Beside(boundary, -y)
	case math.Abs(boundary) == 0.5:
		return kernel.Beside(boundary, -x*y)
	default:
		return separate(atan2piFormula, y, x, boundary) // by Niven's theorem it is irrational off the diagonals
	}
}
