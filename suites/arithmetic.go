package suites

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/oracle"
)

// Add is addf, x + y.
var Add = several("addf", &operation{
	about: "x + y", aliases: []string{"f32_add"}, binary: oracle.Add, sum: true, families: sums(1),
	conduct: block.Operator,
	goFunc:  func(x, y float32) float32 { return x + y },
})

// Sub is subf, x - y.
var Sub = several("subf", &operation{
	about: "x - y", aliases: []string{"subtract", "f32_sub"}, binary: oracle.Sub, sum: true, families: sums(-1),
	conduct: block.Operator,
	goFunc:  func(x, y float32) float32 { return x - y },
})

// Mul is mulf, x × y.
var Mul = several("mulf", &operation{
	about: "x × y", aliases: []string{"multiply", "f32_mul"}, binary: oracle.Mul,
	conduct: block.Operator,
	goFunc:  func(x, y float32) float32 { return x * y },
	families: []family{
		{"exact", "short factors: exact products and ties", func(rng random) (x, y, _ float32) {
			a, b := rng.shortFactors()
			return rng.flip(scaled(a, rng.between(-90, 50))), rng.flip(scaled(b, rng.between(-90, 50))), 0
		}},
		{"hard", "products that all but meet a rounding boundary", func(rng random) (x, y, _ float32) {
			x, y = hardFactors(&rng)
			return x, y, 0
		}},
		{"overflow", "products around the largest float32", func(rng random) (x, y, _ float32) { return factorsOfEdge(&rng, false) }},
		{"underflow", "products at boundaries among the subnormals", func(rng random) (x, y, _ float32) { return factorsOfEdge(&rng, true) }},
	},
})

// Div is divf, x / y.
var Div = several("divf", &operation{
	about: "x / y", aliases: []string{"divide", "f32_div"}, binary: oracle.Div,
	conduct: block.Operator,
	goFunc:  func(x, y float32) float32 { return x / y },
	families: []family{
		{"exact", "exact quotients and their neighbours", func(rng random) (x, y, _ float32) {
			a, b := rng.exactFactors()
			return rng.flip(rng.nudge(scaled(a*b, rng.between(-90, 50)))), rng.flip(scaled(b, rng.between(-70, 70))), 0
		}},
		{"hard", "quotients that all but meet a rounding boundary", func(rng random) (x, y, _ float32) {
			x, y = hardQuotient(&rng, rng.between(-60, 60))
			return rng.flip(x), rng.flip(y), 0
		}},
		{"overflow", "quotients around the largest float32", func(rng random) (x, y, _ float32) { return quotientAtEdge(&rng, false) }},
		{"underflow", "quotients at boundaries among the subnormals", func(rng random) (x, y, _ float32) { return quotientAtEdge(&rng, true) }},
	},
})

// FMA is fmaf. Its Go function is float32(math.FMA(...)), which rounds twice and so does not conform.
var FMA = several("fmaf", &operation{
	about: "x × y + z, rounded once", aliases: []string{"f32_muladd"}, names: []string{"x", "y", "z"},
	conduct: block.ExactFlags | block.NoErrno,
	ternary: oracle.FMA, sum: true,
	goFunc: func(x, y, z float32) float32 { return float32(math.FMA(float64(x), float64(y), float64(z))) },
	families: []family{
		{"aligned", "a product and a z whose bits overlap or nearly do", func(rng random) (x, y, z float32) {
			x, y = rng.number(-40, 40), rng.number(-40, 40)
			e := exponentOf(x) + exponentOf(y)
			return x, y, rng.number(e-50, e+27)
		}},
		{"cancel", "z near minus the product", func(rng random) (x, y, z float32) {
			if x, y = rng.number(-75, 63), rng.number(-75, 63); rng.oneIn(4) {
				x, y = hardFactors(&rng)
			}
			return x, y, rng.nudge(narrow(-float64(x) * float64(y)))
		}},
		{"tie", "a product on a rounding boundary, which a tiny z decides", func(rng random) (x, y, z float32) {
			a, b := rng.shortFactors()
			x, y = rng.flip(scaled(a, rng.between(-40, 40))), rng.flip(scaled(b, rng.between(-40, 40)))
			e := exponentOf(x) + exponentOf(y)
			return x, y, rng.number(e-90, e-24)
		}},
		{"twice", "sums so near a midpoint that float64 rounds them onto it", nearlyHalfAnULP},
		{"overflow", "sums around the largest float32, and products beyond it", func(rng random) (x, y, z float32) {
			x, z = rng.magnitude(1, 126), rng.number(100, 127)
			y = rng.nudge(narrow((rng.edge(false) - float64(z)) / float64(x)))
			sign := float32(rng.sign())
			return sign * x, y, sign * z
		}},
		{"underflow", "products and sums among the subnormals", func(rng random) (x, y, z float32) {
			x, y, _ = factorsOfEdge(&rng, true)
			return x, y, rng.number(-152, -124)
		}},
	},
})

// sums returns the families of x + sign × y.
func sums(sign float32) []family {
	terms := func(name, about string, draw func(rng random) (p, q float32)) family {
		return family{name, about, func(rng random) (x, y, _ float32) {
			swap, turn := rng.oneIn(2), float32(rng.sign())
			if x, y = draw(rng); swap {
				x, y = y, x
			}
			return turn * x, sign * turn * y, 0
		}}
	}
	return []family{
		terms("aligned", "terms whose bits overlap or nearly do", func(rng random) (p, q float32) {
			p = rng.magnitude(-126, 127)
			return p, rng.number(exponentOf(p)-27, exponentOf(p))
		}),
		terms("cancel", "terms that cancel, wholly or nearly", func(rng random) (p, q float32) {
			p = rng.magnitude(-149, 127)
			return p, -rng.nudge(p)
		}),
		terms("tie", "sums on a midpoint or beside one", func(rng random) (p, q float32) {
			p = rng.magnitude(-125, 127)
			return p, rng.flip(rng.nudge(narrow(halfULP(p) * float64(rng.odd(rng.between(1, 24))))))
		}),
		terms("overflow", "sums around the largest float32", func(rng random) (p, q float32) {
			p = rng.magnitude(126, 127)
			return p, rng.nudge(narrow(rng.edge(false) - float64(p)))
		}),
		terms("underflow", "terms among the subnormals and just above", func(rng random) (p, q float32) {
			return rng.magnitude(-132, -124), rng.number(-149, -124)
		}),
	}
}

// hardFactors makes the last 23 of a product's 47 or 48 bits all but zero.
func hardFactors(rng *random) (x, y float32) {
	a, b := rng.nearMultiple(23)
	return rng.flip(scaled(float64(a), rng.between(-80, 35))), rng.flip(scaled(float64(b|1<<23), rng.between(-80, 35)))
}

// hardQuotient returns x and y with x/y about 2^exponent. Their quotient is all but a number of 25 bits.
func hardQuotient(rng *random, exponent int) (x, y float32) {
	divisor, quotient := rng.nearMultiple(24)
	e := rng.between(-30, 30) - exponent/2
	return scaled(float64(divisor)*float64(quotient|1<<24), e+exponent-47), scaled(float64(divisor), e-23)
}

// shortOrAny returns a magnitude that half the time has few bits, so that its products and quotients are often exact.
func shortOrAny(rng *random, lo, hi int) float32 {
	if rng.oneIn(2) {
		return rng.magnitude(lo, hi)
	}
	width := rng.between(1, 4)
	return scaled(float64(rng.odd(width)), rng.between(lo, hi)+1-width)
}

func factorsOfEdge(rng *random, under bool) (x, y, _ float32) {
	if x = shortOrAny(rng, 1, 126); under {
		x = shortOrAny(rng, -140, -2)
	}
	return rng.flip(x), rng.flip(rng.nudge(narrow(rng.edge(under) / float64(x)))), 0
}

func quotientAtEdge(rng *random, under bool) (x, y, _ float32) {
	if y = shortOrAny(rng, -140, -2); under {
		y = shortOrAny(rng, 1, 126)
	}
	return rng.flip(rng.nudge(narrow(rng.edge(under) * float64(y)))), rng.flip(y), 0
}

// nearlyHalfAnULP makes the product (1 + ε)(1 - ε) times half a ULP of z. One z in four is subnormal.
func nearlyHalfAnULP(rng random) (x, y, z float32) {
	if z = rng.number(-126, 127); rng.oneIn(4) {
		z = rng.number(-140, -127)
	}
	epsilon := float64(float64(rng.odd(rng.between(1, 11))) * 0x1p-23)
	total := exponentOf(halfULP(z))
	share := total/2 + rng.between(-30, 30)
	return rng.flip(scaled(1+epsilon, share)), rng.flip(scaled(1-epsilon, total-share)), z
}
