package suites

import (
	"math"

	"everyfloat.example/everyfloat/oracle"
)

// Atan2 is atan2f, whose arguments are y and then x.
var Atan2 = several("atan2f", &operation{
	about: "angle of the point (x, y)", names: []string{"y", "x"}, binary: oracle.Atan2, goFunc: narrowedBinary(math.Atan2),
	bounds: &[2]float32{-math.Pi, math.Pi},
	families: []family{
		{"aligned", "magnitudes within 2^30 of each other", func(rng random) (y, x, _ float32) { return aligned(&rng, 30) }},
		{"diagonal", "equal magnitudes and their neighbours", func(rng random) (y, x, _ float32) { return nearlyEqual(&rng) }},
		{"hard", "small angles, where y/x all but meets a rounding boundary", func(rng random) (y, x, _ float32) {
			y, x = hardQuotient(&rng, rng.between(-40, -12))
			return rng.flip(y), x, 0
		}},
		{"underflow", "y/x at boundaries among the subnormals, in every quadrant", func(rng random) (y, x, _ float32) {
			return quotientAtEdge(&rng, true)
		}},
	},
})

// Hypot is hypotf.
var Hypot = several("hypotf", &operation{
	about: "√(x² + y²)", binary: oracle.Hypot, goFunc: narrowedBinary(math.Hypot),
	bounds: fromZero,
	families: []family{
		{"aligned", "magnitudes within 2^14 of each other", func(rng random) (x, y, _ float32) { return aligned(&rng, 14) }},
		{"exact", "Pythagorean triples: exact results and ties", func(rng random) (x, y, _ float32) {
			p := rng.between(2, 4500)
			if rng.oneIn(4) {
				p = rng.between(2, 64)
			}
			q, e := rng.between(1, p-1), rng.between(-149, 102)
			return rng.flip(scaled(float64(p*p-q*q), e)), rng.flip(scaled(float64(2*p*q), e)), 0
		}},
		{"hard", "results that all but meet a rounding boundary", func(rng random) (x, y, _ float32) {
			x = rng.magnitude(-135, 126)
			return legs(&rng, x, float64(x)+float64(halfULP(x)*float64(rng.between(1, 8))))
		}},
		{"overflow", "results around the largest float32", func(rng random) (x, y, _ float32) {
			return legs(&rng, rng.magnitude(126, 127), rng.edge(false))
		}},
		{"underflow", "arguments among the subnormals and just above", func(rng random) (x, y, _ float32) {
			return rng.number(-149, -125), rng.number(-149, -125), 0
		}},
	},
})

// aligned returns numbers of any size whose exponents differ by at most gap.
func aligned(rng *random, gap int) (a, b, _ float32) {
	e := rng.between(-140, 127)
	return rng.number(e, e), rng.number(max(e-gap, -149), min(e+gap, 127)), 0
}

func nearlyEqual(rng *random) (a, b, _ float32) {
	a = rng.number(-149, 127)
	return a, rng.flip(rng.nudge(a)), 0
}

// legs returns leg and about the other one of a right triangle, in either order. The hypotenuse has at most 25 bits.
func legs(rng *random, leg float32, hypotenuse float64) (x, y, _ float32) {
	x, y = leg, rng.nudge(narrow(math.Sqrt(float64(hypotenuse*hypotenuse)-float64(float64(leg)*float64(leg)))))
	if rng.oneIn(2) {
		x, y = y, x
	}
	return rng.flip(x), rng.flip(y), 0
}
