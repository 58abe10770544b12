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
		{"wide", "any positive x, with a result in range", func(rng random) (x, y, _ float32) {
			x = rng.magnitude(-149, 127)
			return x, exponentFor(x, float64(rng.between(-150<<16, 128<<16))/(1<<16)), 0
		}},
		{"one", "x near 1, with a huge y or a short one", func(rng random) (x, y, _ float32) {
			x = narrow(1 + float64(rng.sign()*float64(rng.magnitude(-24, -8))))
			if rng.oneIn(4) {
				return x, rng.flip(scaled(float64(rng.between(1, 16)), -rng.between(0, 3))), 0
			}
			return x, exponentFor(x, float64(rng.number(-4, 6))), 0
		}},
		{"exact", "exact powers, ties and their neighbours", exactPower},
		{"negative", "negative x, with y at or beside an integer", func(rng random) (x, y, _ float32) {
			width := rng.between(1, 26)
			x = narrow(-1 - float64(rng.sign()*float64(rng.magnitude(-width, 6-width))))
			y = float32(rng.odd(width) + uint32(rng.between(0, 1)))
			return -float32(math.Abs(float64(x))), rng.flip(rng.nudge(y)), 0
		}},
		{"overflow", "results around the largest float32", func(rng random) (x, y, _ float32) { return powerAtEdge(&rng, false) }},
		{"underflow", "results at boundaries among the subnormals", func(rng random) (x, y, _ float32) { return powerAtEdge(&rng, true) }},
	},
})

func narrowedBinary(f func(a, b float64) float64) func(a, b float32) float32 {
	return func(a, b float32) float32 { return float32(f(float64(a), float64(b))) }
}

// roughLog2 is good to 2^-28, and unlike math.Log2 has the same bits everywhere. It sums the series of 2 atanh z.
func roughLog2(x float64) float64 {
	e := exponentOf(x * math.Sqrt2)
	m := float64(x * powerOfTwo(-e))
	z := (m - 1) / (m + 1)
	square, sum := float64(z*z), 0.0
	for _, c := range [...]float64{1.0 / 9, 1.0 / 7, 1.0 / 5, 1.0 / 3, 1} {
		sum = c + float64(sum*square)
	}
	return float64(e) + float64(float64(z*sum)*(2/math.Ln2))
}

// exponentFor returns the y for which x^y is about 2^log.
func exponentFor(x float32, log float64) float32 {
	if x == 1 {
		return float32(log)
	}
	return narrow(log / roughLog2(float64(x)))
}

func powerAtEdge(rng *random, under bool) (x, y, _ float32) {
	if x = shortOrAny(rng, -149, 127); rng.oneIn(2) {
		x = shortOrAny(rng, -2, 1)
	}
	return x, rng.nudge(exponentFor(x, roughLog2(rng.edge(under)))), 0
}

// exactPower draws x = root^(2^k) and y = n/2^k, where root^n has up to about 26 bits.
func exactPower(rng random) (x, y, _ float32) {
	k, n := rng.between(0, 3), rng.between(1, 15)
	widest := min(24>>k, (25+n-1)/n)
	root := float64(rng.odd(rng.between(max(1, widest-2), widest)))
	if rng.oneIn(8) { // any power of a power of two
		root, n = 1, rng.between(-150, 150)
	}
	// Aim at any binade, and often at the subnormal ones, where more results are ties.
	aim := rng.between(-150, 127)
	if rng.oneIn(4) {
		aim = rng.between(-151, -126)
	}
	limit := 120 >> k
	root *= powerOfTwo(min(max(aim/(n|1), -limit), limit) - exponentOf(root))
	for range k {
		root *= root
	}
	if x, y = narrow(root), scaled(float64(n), -k); rng.oneIn(4) {
		x = rng.nudge(x)
	}
	if k == 0 {
		x = rng.flip(x)
	}
	return x, y, 0
}
