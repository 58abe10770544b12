package oracle

import (
	"math"

	"everyfloat.example/everyfloat/internal/kernel"
)

// Powr is exp(y log x). Unlike [Pow] it is NaN for a negative x, for any NaN, and for 0^0, ∞^0 and 1^∞.
var Powr = newBinary(operation{
	proxy: func(x, y, _ float64) float64 {
		if outsidePowr(x, y) {
			return nan
		}
		return pow(math.Abs(x), y, 0)
	},
	proxies: func(w *columns) {
		for i, x := range w.a[:w.n] {
			if w.a[i] = math.Abs(x); outsidePowr(x, w.b[i]) {
				w.a[i], w.b[i] = -1, 0.5 // where pow is NaN too
			}
		}
		Pow.op.proxies(w)
	},
	formula: powFormula,
	shape: func(first, last operands, varied int) shape {
		if first[0] < 0 {
			return monotonic
		}
		first[0] = math.Abs(first[0])
		return Pow.op.shape(first, last, varied)
	},
})

func outsidePowr(x, y float64) bool {
	return !(x >= 0) || math.IsNaN(y) || y == 0 && !kernel.Ordinary(x) || x == 1 && math.IsInf(y, 0)
}
