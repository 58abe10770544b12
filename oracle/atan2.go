package oracle

import (
	"math"
	"sync"

	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/kernel"
)

// Atan2 is the angle of the point (x, y), in [-π, π]. Its arguments are y and then x.
var Atan2 = newBinary(operation{
	proxy:   atan2,
	proxies: func(w *columns) { w.approximate(atanOfNodes().Atan2s, decideAtan2) },
	formula: atan2Formula,
	angle:   true,
	shape: func(_, last operands, varied int) shape {
		// Here the angle is y/x less a part in 2^47. Per step, y/x gains on a line by nothing or by at least 2^-24 ULP,
		// and that part changes by far less.
		if varied == 0 && math.Abs(last[0]) < last[1]*0x1p-23 {
			return monotonic | straight | smooth
		}
		return monotonic | smooth
	},
})

func atan2Formula(y, x, _ ball.Real) ball.Real {
	angle := y.Div(x).Atan()
	if x.Mid() < 0 {
		return angle.Add(ball.Pi.Like(x).Times(math.Copysign(1, y.Mid())))
	}
	return angle
}

var atanOfNodes = sync.OnceValue(func() *kernel.AtanTable {
	var table kernel.AtanTable
	for i := 1; i < len(table); i++ {
		table[i], _, _ = ball.Exact(float64(i) / kernel.AtanNodes).Atan().Pair()
	}
	return &table
})

func atan2(y, x, _ float64) float64 {
	angle, open := atanOfNodes().Atan2(y, x)
	if open {
		return decideAtan2(y, x, angle)
	}
	return angle
}

// decideAtan2 returns a proxy for an angle that the kernel left open.
func decideAtan2(y, x, angle float64) float64 {
	if !kernel.Ordinary(x) || !kernel.Ordinary(y) {
		return math.Atan2(y, x) // a constant, nowhere near a boundary unless it is zero
	}
	boundary, _ := kernel.NearBoundary(angle)
	if x > 0 && float64(boundary*x) == y {
		return kernel.Beside(boundary, -y) // |atan t| < |t|
	}
	return separate(atan2Formula, y, x, boundary) // by Lindemann's theorem the angle is irrational
}
