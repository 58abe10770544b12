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

// Fdim is fdimf. Go's Dim gives NaN for equal infinities, where C gives 0.
var Fdim = several("fdimf", &operation{
	about: "x - y if that is positive, or else 0", binary: oracle.Fdim, goFunc: narrowedBinary(math.Dim), families: sums(-1),
	bounds: fromZero,
})

// Mul is mulf, x × y.
var Mul = several("mulf", &operation{
	about: "x × y", aliases: []string{"multiply", "f32_mul"}, binary: oracle.Mul,
	conduct: block.Operator,
	goFunc:  func(x, y float32) float32 { return x * y },
	families: []family{
		{"exact", "short factors: exact products and ties", func(rng random) (x, y, _ column) {
			a, b := rng.shortFactors()
			return rng.flip(a.scaled(rng.between(-90, 50))), rng.flip(b.scaled(rng.between(-90, 50))), nil
		}},
		{"hard", "products that all but meet a rounding boundary", func(rng random) (x, y, _ column) {
			x, y = hardFactors(rng)
			return x, y, nil
		}},
		{"overflow", "products around the largest float32", func(rng random) (x, y, _ column) { return factorsOfEdge(rng, false) }},
		{"underflow", "products at boundaries among the subnormals", func(rng random) (x, y, _ column) { return factorsOfEdge(rng, true) }},
	},
})

// Div is divf, x / y.
var Div = several("divf", &operation{
	about: "x / y", aliases: []string{"divide", "f32_div"}, binary: oracle.Div,
	conduct: block.Operator,
	goFunc:  func(x, y float32) float32 { return x / y },
	families: []family{
		{"exact", "exact quotients and their neighbours", func(rng random) (x, y, _ column) {
			a, b := rng.exactFactors()
			return rng.flip(rng.nudge(a.times(b).scaled(rng.between(-90, 50)))), rng.flip(b.scaled(rng.between(-70, 70))), nil
		}},
		{"hard", "quotients that all but meet a rounding boundary", func(rng random) (x, y, _ column) {
			x, y = hardQuotient(rng, rng.between(-60, 60))
			return rng.flip(x), rng.flip(y), nil
		}},
		{"overflow", "quotients around the largest float32", func(rng random) (x, y, _ column) { return quotientAtEdge(rng, false) }},
		{"underflow", "quotients at boundaries among the subnormals", func(rng random) (x, y, _ column) { return quotientAtEdge(rng, true) }},
	},
})

// FMA is fmaf. Its Go function is float32(math.FMA(...)), which rounds twice and so does not conform.
var FMA = several("fmaf", &operation{
	about: "x × y + z, rounded once", aliases: []string{"f32_muladd"}, names: []string{"x", "y", "z"},
	conduct: block.ExactFlags | block.NoErrno,
	ternary: oracle.FMA, sum: true,
	goFunc: func(x, y, z float32) float32 { return float32(math.FMA(float64(x), float64(y), float64(z))) },
	families: []family{
		{"aligned", "a product and a z whose bits overlap or nearly do", func(rng random) (x, y, z column) {
			x, y = rng.number(-40, 40), rng.number(-40, 40)
			e := x.exponent().plus(y.exponent())
			return x, y, rng.number(e.minus(50), e.plus(27))
		}},
		{"cancel", "z near minus the product", func(rng random) (x, y, z column) {
			x, y = rng.number(-75, 63), rng.number(-75, 63)
			hard := rng.oneIn(4)
			a, b := hardFactors(rng.where(hard))
			x, y = hard.choose(a, x), hard.choose(b, y)
			return x, y, rng.nudge(x.negated().times(y).narrow())
		}},
		{"tie", "a product on a rounding boundary, which a tiny z decides", func(rng random) (x, y, z column) {
			a, b := rng.shortFactors()
			x, y = rng.flip(a.scaled(rng.between(-40, 40))), rng.flip(b.scaled(rng.between(-40, 40)))
			e := x.exponent().plus(y.exponent())
			return x, y, rng.number(e.minus(90), e.minus(24))
		}},
		{"twice", "sums so near a midpoint that float64 rounds them onto it", nearlyHalfAnULP},
		{"overflow", "sums around the largest float32, and products beyond it", func(rng random) (x, y, z column) {
			x, z = rng.magnitude(1, 126), rng.number(100, 127)
			y = rng.nudge(rng.edge(false).minus(z).over(x).narrow())
			sign := rng.sign()
			return x.times(sign), y, z.times(sign)
		}},
		{"underflow", "products and sums among the subnormals", func(rng random) (x, y, z column) {
			x, y, _ = factorsOfEdge(rng, true)
			return x, y, rng.number(-152, -124)
		}},
	},
})

// sums returns the families of x + sign × y.
func sums(sign int) []family {
	terms := func(name, about string, draw func(rng random) (p, q column)) family {
		return family{name, about, func(rng random) (x, y, _ column) {
			reversed, turn := rng.oneIn(2), rng.sign()
			x, y = reversed.swap(draw(rng))
			return x.times(turn), y.times(turn).times(sign), nil
		}}
	}
	return []family{
		terms("aligned", "terms whose bits overlap or nearly do", func(rng random) (p, q column) {
			p = rng.magnitude(-126, 127)
			e := p.exponent()
			return p, rng.number(e.minus(27), e)
		}),
		terms("cancel", "terms that cancel, wholly or nearly", func(rng random) (p, q column) {
			p = rng.magnitude(-149, 127)
			return p, rng.nudge(p).negated()
		}),
		terms("tie", "sums on a midpoint or beside one", func(rng random) (p, q column) {
			p = rng.magnitude(-125, 127)
			return p, rng.flip(rng.nudge(p.halfULP().times(rng.odd(rng.between(1, 24))).narrow()))
		}),
		terms("overflow", "sums around the largest float32", func(rng random) (p, q column) {
			p = rng.magnitude(126, 127)
			return p, rng.nudge(rng.edge(false).minus(p).narrow())
		}),
		terms("underflow", "terms among the subnormals and just above", func(rng random) (p, q column) {
			return rng.magnitude(-132, -124), rng.number(-149, -124)
		}),
	}
}

// hardFactors makes the last 23 of a product's 47 or 48 bits all but zero.
func hardFactors(rng random) (x, y column) {
	a, b := rng.nearMultiple(1 << 23)
	return rng.flip(a.scaled(rng.between(-80, 35))), rng.flip(b.plus(1 << 23).scaled(rng.between(-80, 35)))
}

// hardQuotient returns x and y with x/y about 2^exponent. Their quotient is all but a number of 25 bits.
func hardQuotient(rng random, exponent column) (x, y column) {
	divisor, quotient := rng.nearMultiple(1 << 24)
	e := rng.between(-30, 30).minus(exponent.quotient(2))
	return divisor.times(quotient.plus(1 << 24)).scaled(e.plus(exponent).minus(47)), divisor.scaled(e.minus(23))
}

// shortOrAny returns a magnitude that half the time has few bits, so that its products and quotients are often exact.
func shortOrAny(rng random, lo, hi operand) column {
	long := rng.oneIn(2)
	short := rng.where(long.not())
	width := short.between(1, 4)
	return long.choose(rng.where(long).magnitude(lo, hi), short.odd(width).scaled(short.between(lo, hi).plus(width.from(1))))
}

func factorsOfEdge(rng random, under bool) (x, y, _ column) {
	if x = shortOrAny(rng, 1, 126); under {
		x = shortOrAny(rng, -140, -2)
	}
	return rng.flip(x), rng.flip(rng.nudge(rng.edge(under).over(x).narrow())), nil
}

func quotientAtEdge(rng random, under bool) (x, y, _ column) {
	if y = shortOrAny(rng, -140, -2); under {
		y = shortOrAny(rng, 1, 126)
	}
	return rng.flip(rng.nudge(rng.edge(under).times(y).narrow())), rng.flip(y), nil
}

// nearlyHalfAnULP makes the product (1 + ε)(1 - ε) times half a ULP of z. One z in four is subnormal.
func nearlyHalfAnULP(rng random) (x, y, z column) {
	z = rng.number(-126, 127)
	subnormal := rng.oneIn(4)
	z = subnormal.choose(rng.where(subnormal).number(-140, -127), z)
	epsilon := rng.odd(rng.between(1, 11)).times(0x1p-23)
	total := z.halfULP().exponent()
	share := total.quotient(2).plus(rng.between(-30, 30))
	return rng.flip(epsilon.plus(1).scaled(share)), rng.flip(epsilon.from(1).scaled(total.minus(share))), z
}
