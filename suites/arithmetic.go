package suites

import (
	"math"

	"everyfloat.example/everyfloat/oracle"
)

// Add is addf, x + y.
var Add = several("addf", &operation{
	about: "x + y", aliases: []string{"f32_add"}, binary: oracle.Add, sum: true, families: sums(1),
	goFunc: func(x, y float32) float32 { return x + y },
})

// Sub is subf, x - y.
var Sub = several("subf", &operation{
	about: "x - y", aliases: []string{"subtract", "f32_sub"}, binary: oracle.Sub, sum: true, families: sums(-1),
	goFunc: func(x, y float32) float32 { return x - y },
})

// Mul is mulf, x × y.
var Mul = several("mulf", &operation{
	about: "x × y", aliases: []string{"multiply", "f32_mul"}, binary: oracle.Mul,
	goFunc: func(x, y float32) float32 { return x * y },
	families: []family{
		{"exact", "short factors: exact products and ties", func(d dice) (x, y, _ float32) {
			a, b := d.shortFactors()
			return d.flip(scaled(a, d.between(-90, 50))), d.flip(scaled(b, d.between(-90, 50))), 0
		}},
		{"hard", "products that all but meet a rounding boundary", func(d dice) (x, y, _ float32) {
			x, y = hardFactors(&d)
			return x, y, 0
		}},
		{"overflow", "products around the largest float32", func(d dice) (x, y, _ float32) { return factorsOfEdge(&d, false) }},
		{"underflow", "products at boundaries among the subnormals", func(d dice) (x, y, _ float32) { return factorsOfEdge(&d, true) }},
	},
})

// Div is divf, x / y.
var Div = several("divf", &operation{
	about: "x / y", aliases: []string{"divide", "f32_div"}, binary: oracle.Div,
	goFunc: func(x, y float32) float32 { return x / y },
	families: []family{
		{"exact", "exact quotients and their neighbours", func(d dice) (x, y, _ float32) {
			a, b := d.exactFactors()
			return d.flip(d.nudge(scaled(a*b, d.between(-90, 50)))), d.flip(scaled(b, d.between(-70, 70))), 0
		}},
		{"hard", "quotients that all but meet a rounding boundary", func(d dice) (x, y, _ float32) {
			x, y = hardQuotient(&d, d.between(-60, 60))
			return d.flip(x), d.flip(y), 0
		}},
		{"overflow", "quotients around the largest float32", func(d dice) (x, y, _ float32) { return quotientAtEdge(&d, false) }},
		{"underflow", "quotients at boundaries among the subnormals", func(d dice) (x, y, _ float32) { return quotientAtEdge(&d, true) }},
	},
})

// FMA is fmaf. Its Go function is float32(math.FMA(...)), which rounds twice and so does not conform.
var FMA = several("fmaf", &operation{
	about: "x × y + z, rounded once", aliases: []string{"f32_muladd"}, names: []string{"x", "y", "z"},
	ternary: oracle.FMA, sum: true,
	goFunc: func(x, y, z float32) float32 { return float32(math.FMA(float64(x), float64(y), float64(z))) },
	families: []family{
		{"aligned", "a product and a z whose bits overlap or nearly do", func(d dice) (x, y, z float32) {
			x, y = d.number(-40, 40), d.number(-40, 40)
			e := exponentOf(x) + exponentOf(y)
			return x, y, d.number(e-50, e+27)
		}},
		{"cancel", "z near minus the product", func(d dice) (x, y, z float32) {
			if x, y = d.number(-75, 63), d.number(-75, 63); d.oneIn(4) {
				x, y = hardFactors(&d)
			}
			return x, y, d.nudge(narrow(-float64(x) * float64(y)))
		}},
		{"tie", "a product on a rounding boundary, which a tiny z decides", func(d dice) (x, y, z float32) {
			a, b := d.shortFactors()
			x, y = d.flip(scaled(a, d.between(-40, 40))), d.flip(scaled(b, d.between(-40, 40)))
			e := exponentOf(x) + exponentOf(y)
			return x, y, d.number(e-90, e-24)
		}},
		{"twice", "sums so near a midpoint that float64 rounds them onto it", nearlyHalfAnULP},
		{"overflow", "sums around the largest float32, and products beyond it", func(d dice) (x, y, z float32) {
			x, z = d.magnitude(1, 126), d.number(100, 127)
			y = d.nudge(narrow((d.edge(false) - float64(z)) / float64(x)))
			sign := float32(d.sign())
			return sign * x, y, sign * z
		}},
		{"underflow", "products and sums among the subnormals", func(d dice) (x, y, z float32) {
			x, y, _ = factorsOfEdge(&d, true)
			return x, y, d.number(-152, -124)
		}},
	},
})

// sums returns the families of x + sign × y.
func sums(sign float32) []family {
	terms := func(name, about string, draw func(d dice) (p, q float32)) family {
		return family{name, about, func(d dice) (x, y, _ float32) {
			swap, turn := d.oneIn(2), float32(d.sign())
			if x, y = draw(d); swap {
				x, y = y, x
			}
			return turn * x, sign * turn * y, 0
		}}
	}
	return []family{
		terms("aligned", "terms whose bits overlap or nearly do", func(d dice) (p, q float32) {
			p = d.magnitude(-126, 127)
			return p, d.number(exponentOf(p)-27, exponentOf(p))
		}),
		terms("cancel", "terms that cancel, wholly or nearly", func(d dice) (p, q float32) {
			p = d.magnitude(-149, 127)
			return p, -d.nudge(p)
		}),
		terms("tie", "sums on a midpoint or beside one", func(d dice) (p, q float32) {
			p = d.magnitude(-125, 127)
			return p, d.flip(d.nudge(narrow(halfULP(p) * float64(d.odd(d.between(1, 24))))))
		}),
		terms("overflow", "sums around the largest float32", func(d dice) (p, q float32) {
			p = d.magnitude(126, 127)
			return p, d.nudge(narrow(d.edge(false) - float64(p)))
		}),
		terms("underflow", "terms among the subnormals and just above", func(d dice) (p, q float32) {
			return d.magnitude(-132, -124), d.number(-149, -124)
		}),
	}
}

// hardFactors makes the last 23 of a product's 47 or 48 bits all but zero.
func hardFactors(d *dice) (x, y float32) {
	a, b := d.nearMultiple(23)
	return d.flip(scaled(float64(a), d.between(-80, 35))), d.flip(scaled(float64(b|1<<23), d.between(-80, 35)))
}

// hardQuotient returns x and y with x/y about 2^exponent. Their quotient is all but a number of 25 bits.
func hardQuotient(d *dice, exponent int) (x, y float32) {
	divisor, quotient := d.nearMultiple(24)
	e := d.between(-30, 30) - exponent/2
	return scaled(float64(divisor)*float64(quotient|1<<24), e+exponent-47), scaled(float64(divisor), e-23)
}

// shortOrAny returns a magnitude that half the time has few bits, so that its products and quotients are often exact.
func shortOrAny(d *dice, lo, hi int) float32 {
	if d.oneIn(2) {
		return d.magnitude(lo, hi)
	}
	width := d.between(1, 4)
	return scaled(float64(d.odd(width)), d.between(lo, hi)+1-width)
}

func factorsOfEdge(d *dice, under bool) (x, y, _ float32) {
	if x = shortOrAny(d, 1, 126); under {
		x = shortOrAny(d, -140, -2)
	}
	return d.flip(x), d.flip(d.nudge(narrow(d.edge(under) / float64(x)))), 0
}

func quotientAtEdge(d *dice, under bool) (x, y, _ float32) {
	if y = shortOrAny(d, -140, -2); under {
		y = shortOrAny(d, 1, 126)
	}
	return d.flip(d.nudge(narrow(d.edge(under) * float64(y)))), d.flip(y), 0
}

// nearlyHalfAnULP makes the product (1 + ε)(1 - ε) times half a ULP of z. One z in four is subnormal.
func nearlyHalfAnULP(d dice) (x, y, z float32) {
	if z = d.number(-126, 127); d.oneIn(4) {
		z = d.number(-140, -127)
	}
	epsilon := float64(float64(d.odd(d.between(1, 11))) * 0x1p-23)
	total := exponentOf(halfULP(z))
	share := total/2 + d.between(-30, 30)
	return d.flip(scaled(1+epsilon, share)), d.flip(scaled(1-epsilon, total-share)), z
}
