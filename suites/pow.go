package suites

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/oracle"
)

// Pow is powf.
var Pow = several("powf", &operation{
	about: "x to the power y", binary: oracle.Pow, goFunc: narrowedBinary(math.Pow),
	turns: func(args block.Args, varied int) bool { return varied == 1 && args[0] >= number.SignBit },
	families: []family{
		widePowers, powersNearOne,
		{"exact", "exact powers, ties and their neighbours", exactPower},
		{"negative", "negative x, with y at or beside an integer", func(rng random) (x, y, _ column) {
			width := rng.between(1, 26)
			x = rng.sign().timesPlus(rng.magnitude(width.negated(), width.from(6)), 1).narrow()
			y = rng.odd(width).plus(rng.between(0, 1)).narrow()
			return x.abs().negated(), rng.flip(rng.nudge(y)), nil
		}},
		hugePowers, tinyPowers,
	},
})

// Powr is powrf.
var Powr = several("powrf", &operation{
	about: "exp(y log x)", binary: oracle.Powr, bounds: fromZero, signals: powrSignals,
	families: []family{
		widePowers, powersNearOne,
		{"exact", "exact powers, ties and their neighbours", func(rng random) (x, y, _ column) {
			x, y, _ = exactPower(rng)
			return x.abs(), y, nil
		}},
		hugePowers, tinyPowers,
	},
})

// powrSignals lets a negative x be a domain error beside a NaN too, which IEEE 754 leaves open.
func powrSignals(args block.Args, _ uint32) (required, optional block.Flags, ok bool) {
	x, y, _ := floatsOf(&args)
	return 0, block.Invalid | block.EDOM, x < 0 && math.IsNaN(float64(y))
}

var (
	widePowers = family{"wide", "any positive x, with a result in range", func(rng random) (x, y, _ column) {
		x = rng.magnitude(-149, 127)
		return x, exponentFor(x, rng.between(-150<<16, 128<<16).times(0x1p-16)), nil
	}}
	powersNearOne = family{"one", "x near 1, with a huge y or a short one", func(rng random) (x, y, _ column) {
		x = rng.sign().timesPlus(rng.magnitude(-24, -8), 1).narrow()
		short := rng.oneIn(4)
		few, huge := rng.where(short), rng.where(short.not())
		y = few.flip(few.between(1, 16).shifted(few.between(0, 3).negated()))
		return x, short.choose(y, exponentFor(x, huge.number(-4, 6))), nil
	}}
	hugePowers = family{"overflow", "results around the largest float32", func(rng random) (x, y, _ column) { return powerAtEdge(rng, false) }}
	tinyPowers = family{"underflow", "results at boundaries among the subnormals", func(rng random) (x, y, _ column) { return powerAtEdge(rng, true) }}
)

func narrowedBinary(f func(a, b float64) float64) func(a, b float32) float32 {
	return func(a, b float32) float32 { return float32(f(float64(a), float64(b))) }
}

// roughLog2 is good to 2^-28, and unlike math.Log2 has the same bits everywhere. It sums the series of 2 atanh z.
func roughLog2(x column) column {
	e := x.times(math.Sqrt2).exponent()
	m := x.shifted(e.negated())
	z := m.minus(1).over(m.plus(1))
	square := z.squared()
	sum := square.timesPlus(1.0/9, 1.0/7).timesPlus(square, 1.0/5).timesPlus(square, 1.0/3).timesPlus(square, 1)
	return z.times(sum).timesPlus(2/math.Ln2, e)
}

// exponentFor returns the y for which x^y is about 2^log, or log if x is 1.
func exponentFor(x, log column) column {
	isOne := x.minus(1).abs().below(0x1p-25)
	return log.over(isOne.choose(1, roughLog2(x))).narrow()
}

func powerAtEdge(rng random, under bool) (x, y, _ column) {
	x = shortOrAny(rng, -149, 127)
	nearOne := rng.oneIn(2)
	x = nearOne.choose(shortOrAny(rng.where(nearOne), -2, 1), x)
	return x, rng.nudge(exponentFor(x, roughLog2(rng.edge(under)))), nil
}

// exactPower draws x = root^(2^k) and y = n/2^k, where root^n has up to about 26 bits.
func exactPower(rng random) (x, y, _ column) {
	k, n := rng.between(0, 3), rng.between(1, 15)
	part := rng.constant(1).shifted(k.negated())
	widest := part.times(24).atMost(n.plus(24).quotient(n))
	root := rng.odd(rng.between(widest.minus(2).atLeast(1), widest))
	ofTwo := rng.oneIn(8) // any power of a power of two
	root, n = ofTwo.choose(1, root), ofTwo.choose(rng.where(ofTwo).between(-150, 150), n)

	// Aim at any binade, and often at the subnormal ones, where more results are ties.
	aim := rng.between(-150, 127)
	subnormal := rng.oneIn(4)
	aim = subnormal.choose(rng.where(subnormal).between(-151, -126), aim)
	oddN := n.plus(150).quotient(2).timesPlus(2, -149) // n|1
	limit := part.times(120)
	root = root.shifted(aim.quotient(oddN).atLeast(limit.negated()).atMost(limit).minus(root.exponent()))
	for done := range 3 {
		root = k.below(done+1).choose(root, root.squared())
	}

	x = root.narrow()
	beside, whole := rng.oneIn(4), k.below(1)
	x = beside.choose(rng.where(beside).nudge(x), x)
	return whole.choose(rng.flip(x), x), n.times(part), nil
}
