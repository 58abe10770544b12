package ball

import "math"

// Every derivative of exp(x) - 1 is exp(x), which is under 2 here.
var expm1Table = &table{
	from: -0.5, to: 0.5, density: 64,
	series: expm1Series,
	expand: func(_ Real, c *[maxTerms]Real) {
		c[1] = c[0].Plus(1)
		for k := 2; k < maxTerms; k++ {
			c[k] = c[k-1].over(k)
		}
	},
	bound: func(n int) float64 { return mul(2, powerOverFactorial(1, n)) },
}

// The nth Taylor coefficient of log(1+x) is -(-1/(1+x))^n / n, and 1/(1+x) is at most 1.6 here.
var log1pTable = &table{
	from: -0.375, to: 0.5, density: 128,
	series: log1pSeries,
	expand: func(node Real, c *[maxTerms]Real) {
		ratio, power := Exact(-1).Div(Exact(1+node.hi)), Exact(-1)
		for k := 1; k < maxTerms; k++ {
			power = power.Mul(ratio)
			c[k] = power.over(k)
		}
	},
	bound: func(n int) float64 {
		v := 1 / float64(n)
		for range n {
			v = mul(v, 1.6)
		}
		return v
	},
}

// expLimit keeps exponentials within 2^±65536, beyond which they are too slow to add to or to print.
const expLimit = 45000

// reduceExp returns k and p such that exp(x) = 2^k (1 + p).
func (x Real) reduceExp() (k int, p Real) {
	if !(math.Abs(x.hi) <= expLimit) {
		return 0, unknown()
	}
	doublings := math.RoundToEven(x.hi / math.Ln2)
	if doublings != 0 {
		x = x.Sub(Ln2.Like(x).Times(doublings))
	}
	if !(x.most() < 1) {
		return 0, unknown()
	}
	return int(doublings), expm1Table.at(x)
}

// Exp returns e^x. It is unknown above 2^65536 and a ball around zero below 2^-65536, roughly.
func (x Real) Exp() Real {
	if x.hi < -expLimit && x.Plus(expLimit-1).nonzero() {
		return (&bigBall{Precise(0, x.precision()).ext.big.mid, powerOfTwo(-64000)}).real().like(x)
	}
	k, p := x.reduceExp()
	return p.Plus(1).Scale(k)
}

// like narrows a math/big ball to a double-double unless other is in math/big too.
func (x Real) like(other Real) Real {
	if other.isBig() {
		return x
	}
	return x.toPair()
}

// Expm1 returns e^x - 1, with a small relative error near 0 too.
func (x Real) Expm1() Real {
	if math.Abs(x.hi) < 0.34 {
		_, p := x.reduceExp()
		return p
	}
	return x.Exp().Plus(-1)
}

// Log returns the natural logarithm of x, as k log 2 + log m with m within a factor √2 of 1.
func (x Real) Log() Real {
	k := x.Exponent()
	m := x.Scale(-k)
	if m.hi < math.Sqrt2/2 {
		k, m = k-1, m.Scale(1)
	}
	log := log1pTable.at(m.Plus(-1))
	if k == 0 {
		return log
	}
	return log.Add(Ln2.Like(x).Times(float64(k)))
}

// Log1p returns log(1 + x), with a small relative error near 0 too.
func (x Real) Log1p() Real {
	if math.Abs(x.hi) < 0.25 {
		return log1pTable.at(x)
	}
	return x.Plus(1).Log()
}
