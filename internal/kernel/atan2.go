package kernel

import "math"

// AtanNodes is the number of steps in an [AtanTable].
const AtanNodes = 64

// AtanTable holds atan(i/64), each within u = 2^-53 of itself.
type AtanTable [AtanNodes + 1]float64

// atanSeries is the Taylor coefficients of atan t, from the cube on.
var atanSeries = [...]float64{-1.0 / 3, 1.0 / 5, -1.0 / 7}

// Atan2 returns a proxy for the angle of a point whose coordinates are float32 values, unless it leaves that open. Then
// either an argument is not [Ordinary], or angle is [NearBoundary].
//
// It uses atan(n/d) = atan(c) + atan(t), where c is the node nearest to n/d ≤ 1 and t = (n - cd)/(d + cn). Both parts of t
// are exact, |t| ≤ 2^-7, and the series leaves out 2^-59 of it. Relative to their sum, the table errs by 2u, atan(t) by 2.1u
// and the addition by u. Taking the sum from π/2 and from π never enlarges that, and adds 2u each time. So the error is
// under 10u, and so under 10 ULP.
func (table *AtanTable) Atan2(y, x float64) (angle float64, open bool) {
	if !Ordinary(x) || !Ordinary(y) {
		return 0, true
	}
	n, d := math.Abs(y), math.Abs(x)
	if n < x*0x1p-26 {
		// The angle is short of y/x by under 2^-53 of it, and y/x is a boundary or at least 8 ULP from any.
		return Beside(y/x, -y), false
	}
	steep := n > d
	if steep {
		n, d = d, n
	}
	node := int(float64(n/d*AtanNodes) + 0.5)
	c := float64(node) / AtanNodes
	t := (n - float64(c*d)) / (d + float64(c*n))
	square := float64(t * t)
	angle = table[node] + (t + float64(float64(t*square)*horner(square, atanSeries[0], atanSeries[1], atanSeries[2])))
	if steep {
		angle = math.Pi/2 - angle
	}
	if x < 0 {
		angle = math.Pi - angle
	}
	_, open = NearBoundary(angle)
	return math.Copysign(angle, y), open
}

// Atan2s is [AtanTable.Atan2] for each of dst, and marks in open those that it leaves so.
func (table *AtanTable) Atan2s(dst []float64, open *Mask, y, x []float64) {
	y, x = y[:len(dst)], x[:len(dst)]
	for i := atan2sVector(table, dst, open, y, x); i < len(dst); i++ {
		var left bool
		if dst[i], left = table.Atan2(y[i], x[i]); left {
			open.Set(i)
		}
	}
}
