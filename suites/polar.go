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
		alignedPoints, diagonalPoints,
		{"hard", "small angles, where y/x all but meets a rounding boundary", func(rng random) (y, x, _ column) {
			y, x = hardQuotient(rng, rng.between(-40, -12))
			return rng.flip(y), x, nil
		}},
		{"underflow", "y/x at boundaries among the subnormals, in every quadrant", func(rng random) (y, x, _ column) {
			return quotientAtEdge(rng, true)
		}},
	},
})

// Atan2pi is atan2pif, whose arguments are y and then x.
var Atan2pi = several("atan2pif", &operation{
	about: "angle of the point (x, y), in half turns", names: []string{"y", "x"}, binary: oracle.Atan2pi, bounds: withinOne,
	families: []family{
		alignedPoints, diagonalPoints,
		{"underflow", "y/πx around boundaries among the subnormals, in every quadrant", func(rng random) (y, x, _ column) {
			x = rng.magnitude(1, 126)
			return rng.flip(rng.nudge(rng.edge(true).times(x).times(math.Pi).narrow())), rng.flip(x), nil
		}},
	},
})

var (
	alignedPoints  = family{"aligned", "magnitudes within 2^30 of each other", func(rng random) (y, x, _ column) { return aligned(rng, 30) }}
	diagonalPoints = family{"diagonal", "equal magnitudes and their neighbours", func(rng random) (y, x, _ column) { return nearlyEqual(rng) }}
)

// Hypot is hypotf.
var Hypot = several("hypotf", &operation{
	about: "√(x² + y²)", binary: oracle.Hypot, goFunc: narrowedBinary(math.Hypot),
	bounds: fromZero,
	families: []family{
		{"aligned", "magnitudes within 2^14 of each other", func(rng random) (x, y, _ column) { return aligned(rng, 14) }},
		{"exact", "Pythagorean triples: exact results and ties", func(rng random) (x, y, _ column) {
			p := rng.between(2, 4500)
			small := rng.oneIn(4)
			p = small.choose(rng.where(small).between(2, 64), p)
			q, e := rng.between(1, p.minus(1)), rng.between(-149, 102)
			return rng.flip(p.squared().minus(q.squared()).scaled(e)), rng.flip(p.times(q).times(2).scaled(e)), nil
		}},
		{"hard", "results that all but meet a rounding boundary", func(rng random) (x, y, _ column) {
			x = rng.magnitude(-135, 126)
			return legs(rng, x, x.halfULP().timesPlus(rng.between(1, 8), x))
		}},
		{"overflow", "results around the largest float32", func(rng random) (x, y, _ column) {
			return legs(rng, rng.magnitude(126, 127), rng.edge(false))
		}},
		{"underflow", "arguments among the subnormals and just above", func(rng random) (x, y, _ column) {
			return rng.number(-149, -125), rng.number(-149, -125), nil
		}},
	},
})

// aligned returns numbers of any size whose exponents differ by at most gap.
func aligned(rng random, gap int) (a, b, _ column) {
	e := rng.between(-140, 127)
	return rng.number(e, e), rng.number(e.minus(gap).atLeast(-149), e.plus(gap).atMost(127)), nil
}

func nearlyEqual(rng random) (a, b, _ column) {
	a = rng.number(-149, 127)
	return a, rng.flip(rng.nudge(a)), nil
}

// legs returns leg and about the other one of a right triangle, in either order. The hypotenuse has at most 25 bits.
func legs(rng random, leg, hypotenuse column) (x, y, _ column) {
	other := rng.nudge(hypotenuse.squared().minus(leg.squared()).sqrt().narrow())
	x, y = rng.oneIn(2).swap(leg, other)
	return rng.flip(x), rng.flip(y), nil
}
