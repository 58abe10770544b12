package ball

import "math"

// y = erf(x) has y″ = -2xy'. Its nth derivative is ±2/√π H(n-1, x) exp(-x²), and Cramér's inequality bounds the Hermite
// polynomial: |H(m, x)| exp(-x²/2) < 1.09 √(2^m m!).
var erfTable = &table{
	from: -6, to: 6, density: 16,
	series: erfSeries, cancels: true,
	expand: func(node Real, c *[maxTerms]Real) {
		c[1] = node.Mul(node).Neg().Exp().Mul(twoOverRootPi.Like(node)).toPair()
		for k := 2; k < maxTerms; k++ {
			sum := c[k-1].Times(node.hi).Times(float64(k - 1)).Add(c[k-2].Times(float64(k - 2)))
			c[k] = sum.Scale(1).over(-k * (k - 1))
		}
	},
	bound: func(n int) float64 { return mul(1.25, math.Sqrt(powerOverFactorial(2, n-1))) / float64(n) },
}

// y = exp(x²) erfc(x) has y' = 2xy - 2/√π. It is the integral of 2/√π exp(-t² - 2xt) over t > 0, so its derivatives are
// largest at 0, where the nth Taylor coefficient is ±1/Γ(n/2+1).
var erfcxTable = &table{
	from: 0.5, to: 12, density: 8,
	series: erfcxSeries, cancels: true,
	expand: func(node Real, c *[maxTerms]Real) {
		c[1] = c[0].Times(node.hi).Scale(1).Sub(twoOverRootPi.Like(c[0]))
		for k := 2; k < maxTerms; k++ {
			c[k] = c[k-1].Times(node.hi).Add(c[k-2]).Scale(1).over(k)
		}
	},
	bound: func(n int) float64 { return mul(1.13, powerOverFactorial(1, n/2)) },
}

// Erf returns the error function of x. Outside math/big it is unknown beyond ±6.
func (x Real) Erf() Real { return erfTable.at(x) }

// Erfc returns 1 - erf(x), with a small relative error. Outside math/big it is unknown below -6.
func (x Real) Erfc() Real {
	if x.hi < 1 {
		return x.Erf().Neg().Plus(1)
	}
	return x.Mul(x).Neg().Exp().Mul(x.Erfcx())
}

// Erfcx returns exp(x²) erfc(x), for x from 0.75 to 2^250.
func (x Real) Erfcx() Real {
	if x.hi < 11.5 {
		return erfcxTable.at(x)
	}
	return erfcxSeries(x)
}
