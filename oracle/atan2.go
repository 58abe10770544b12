package oracle

import (
	"math"
	"sync"

	"everyfloat.example/everyfloat/internal/ball"
)

// Atan2 is the angle of the point (x, y), in [-π, π]. Its arguments are y and then x.
var Atan2 = &Binary{operation{
	proxy:   atan2,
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
}}

func atan2Formula(y, x, _ ball.Real) ball.Real {
	angle := y.Div(x).Atan()
	if x.Mid() < 0 {
		return angle.Add(ball.Pi.Like(x).Times(math.Copysign(1, y.Mid())))
	}
	return angle
}

const atanNodes = 64

// atanOfNodes holds atan(i/64), each within u = 2^-53 of itself.
var atanOfNodes = sync.OnceValue(func() (table *[atanNodes + 1]float64) {
	table = new([atanNodes + 1]float64)
	for i := 1; i <= atanNodes; i++ {
		table[i], _, _ = ball.Exact(float64(i) / atanNodes).Atan().Pair()
	}
	return table
})

// atan2 uses atan(n/d) = atan(c) + atan(t), where c is the node nearest to n/d ≤ 1 and t = (n - cd)/(d + cn).
//
// Both parts of t are exact, |t| ≤ 2^-7, and the series leaves out 2^-59 of it. Relative to their sum, the table errs by
// 2u, atan(t) by 2.1u and the addition by u. Taking the sum from π/2 and from π never enlarges that, and adds 2u each
// time. So the error is under 10u, and so under 10 ULP.
func atan2(y, x, _ float64) float64 {
	if !ordinary(x) || !ordinary(y) {
		return math.Atan2(y, x) // a constant, nowhere near a boundary unless it is zero
	}
	n, d := math.Abs(y), math.Abs(x)
	if n < x*0x1p-26 {
		// The angle is short of y/x by under 2^-53 of it, and y/x is a boundary or, as Div says, 8 ULP from any.
		return beside(y/x, -y)
	}
	steep := n > d
	if steep {
		n, d = d, n
	}
	node := int(float64(n/d*atanNodes) + 0.5)
	c := float64(node) / atanNodes
	t := (n - float64(c*d)) / (d + float64(c*n))
	square := float64(t * t)
	angle := atanOfNodes()[node] + (t + float64(float64(t*square)*horner(square, -1.0/3, 1.0/5, -1.0/7)))
	if steep {
		angle = math.Pi/2 - angle
	}
	if x < 0 {
		angle = math.Pi - angle
	}
	angle = math.Copysign(angle, y)
	boundary, near := nearBoundary(angle)
	switch {
	case !near:
		return angle
	case x > 0 && float64(boundary*x) == y:
		return beside(boundary, -y) // |atan t| < |t|
	}
	return separate(atan2Formula, y, x, boundary) // by Lindemann's theorem the angle is irrational
}

// horner returns c0 + c1 x + c2 x², rounding each step, so that it has the same bits on every architecture.
func horner(x, c0, c1, c2 float64) float64 { return c0 + float64(x*(c1+float64(x*c2))) }
