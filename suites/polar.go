package suites

import (
	"math"

	"everyfloat.example/everyfloat/oracle"
)

// Atan2 is atan2f, whose arguments are y and then x.
var Atan2 = several("atan2f", &operation{
	about: "angle of the point (x, y)", names: []string{"y", "x"}, binary: oracle.Atan2, goFunc: narrowedBinary(math.Atan2),
	families: []family{
		{"aligned", "magnitudes within 2^30 of each other", func(d dice) (y, x, _ float32) { return aligned(&d, 30) }},
		{"diagonal", "equal magnitudes and their neighbours", func(d dice) (y, x, _ float32) { return nearlyEqual(&d) }},
		{"hard", "small angles, where y/x all but meets a rounding boundary", func(d dice) (y, x, _ float32) {
			y, x = hardQuotient(&d, d.between(-40, -12))
			return d.flip(y), x, 0
		}},
		{"underflow", "y/x at boundaries among the subnormals, in every quadrant", func(d dice) (y, x, _ float32) {
			return quotientAtEdge(&d, true)
		}},
	},
})

// Hypot is hypotf.
var Hypot = several("hypotf", &operation{
	about: "√(x² + y²)", binary: oracle.Hypot, goFunc: narrowedBinary(math.Hypot),
	families: []family{
		{"aligned", "magnitudes within 2^14 of each other", func(d dice) (x, y, _ float32) { return aligned(&d, 14) }},
		{"exact", "Pythagorean triples: exact results and ties", func(d dice) (x, y, _ float32) {
			p := d.between(2, 4500)
			if d.oneIn(4) {
				p = d.between(2, 64)
			}
			q, e := d.between(1, p-1), d.between(-149, 102)
			return d.flip(scaled(float64(p*p-q*q), e)), d.flip(scaled(float64(2*p*q), e)), 0
		}},
		{"hard", "results that all but meet a rounding boundary", func(d dice) (x, y, _ float32) {
			x = d.magnitude(-135, 126)
			return legs(&d, x, float64(x)+float64(halfULP(x)*float64(d.between(1, 8))))
		}},
		{"overflow", "results around the largest float32", func(d dice) (x, y, _ float32) {
			return legs(&d, d.magnitude(126, 127), d.edge(false))
		}},
		{"underflow", "arguments among the subnormals and just above", func(d dice) (x, y, _ float32) {
			return d.number(-149, -125), d.number(-149, -125), 0
		}},
	},
})

// aligned returns numbers of any size whose exponents differ by at most gap.
func aligned(d *dice, gap int) (a, b, _ float32) {
	e := d.between(-140, 127)
	return d.number(e, e), d.number(max(e-gap, -149), min(e+gap, 127)), 0
}

func nearlyEqual(d *dice) (a, b, _ float32) {
	a = d.number(-149, 127)
	return a, d.flip(d.nudge(a)), 0
}

// legs returns leg and about the other one of a right triangle, in either order. The hypotenuse has at most 25 bits.
func legs(d *dice, leg float32, hypotenuse float64) (x, y, _ float32) {
	x, y = leg, d.nudge(narrow(math.Sqrt(float64(hypotenuse*hypotenuse)-float64(float64(leg)*float64(leg)))))
	if d.oneIn(2) {
		x, y = y, x
	}
	return d.flip(x), d.flip(y), 0
}
