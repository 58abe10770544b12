package ball

import (
	"math"
	"math/big"
	"sync"
)

// y = sin(πx) has y″ = -π²y, and no nth derivative above π^n.
var sinPiTable = &table{
	from: -0.75, to: 0.75, density: 128,
	series: sinPiSeries,
	expand: func(node Real, c *[maxTerms]Real) {
		pi := Pi.Like(c[0])
		c[1] = sinPiSeries(node.Neg().Plus(0.5)).toPair().Mul(pi)
		for k := 2; k < maxTerms; k++ {
			c[k] = c[k-2].Mul(pi).Mul(pi).over(-k * (k - 1))
		}
	},
	bound: func(n int) float64 { return powerOverFactorial(3.15, n) },
}

// y = atan(x) has (1+x²)y″ + 2xy' = 0. Its nth Taylor coefficient is ±Im (x-i)^-n / n, which is at most 1/n.
var atanTable = &table{
	from: -1.25, to: 1.25, density: 128,
	series: atanSeries,
	expand: func(node Real, c *[maxTerms]Real) {
		x := node.hi
		c[1] = Exact(1).Div(Exact(x).Times(x).Plus(1))
		for k := 2; k < maxTerms; k++ {
			c[k] = c[k-1].Times(x).Times(float64(2*k - 2)).Add(c[k-2].Times(float64(k - 2))).Mul(c[1]).over(-k)
		}
	},
	bound: func(n int) float64 { return 1 / float64(n) },
}

// SinPi returns sin(πx).
func (x Real) SinPi() Real {
	// A centre beyond 2^53 takes several steps.
	for math.Abs(x.hi) > 0.5 {
		whole := math.RoundToEven(x.hi)
		if math.IsInf(whole, 0) {
			return unknown()
		}
		x = x.Plus(-whole)
		if half := whole / 2; half != math.Floor(half) {
			x = x.Neg()
		}
	}
	if !(x.most() < 1) {
		return unknown()
	}
	return sinPiTable.at(x)
}

// CosPi returns cos(πx).
func (x Real) CosPi() Real { return x.Plus(0.5).SinPi() }

// Atan returns the arctangent of x.
func (x Real) Atan() Real {
	if !(math.Abs(x.hi) > 1) {
		return atanTable.at(x)
	}
	// This holds on the side of zero where the centre is, and the division fails if x reaches the other.
	return Pi.Like(x).Times(math.Copysign(0.5, x.hi)).Sub(atanTable.at(Exact(1).Div(x)))
}

const (
	digitBits  = 24
	digitsUsed = 7
)

// invPiDigits is 1/π in base 2^24, as far as the largest float32 needs. Digit j is scaled by its weight, 2^(-24(j+1)).
var invPiDigits = sync.OnceValue(func() (digits [5 + digitsUsed]float64) {
	rest := new(big.Float).Set(InvPi.at(384).ext.big.mid)
	for j := range digits {
		shift := digitBits * (j + 1)
		digit, _ := new(big.Float).SetMantExp(rest, shift).Int64()
		digits[j] = math.Ldexp(float64(digit), -shift)
		rest.Sub(rest, big.NewFloat(digits[j]))
	}
	return digits
})

// HalfTurns returns x/π less some even integer. If x is exactly a float32, however large, the error is under 2^-94.
func (x Real) HalfTurns() Real {
	if x.ext != nil || x.lo != 0 || x.rad != 0 || !(math.Abs(x.hi) >= 1 && math.Abs(x.hi) <= math.MaxFloat32) ||
		float64(float32(x.hi)) != x.hi {
		return x.Mul(InvPi.Like(x))
	}
	// x is a multiple of 2^(e-24), so its product with each digit before the first used is even. Every product has 48
	// bits and is exact. The digits after the last used are worth under 2^(e - 24(first+7)), which is at most 2^-120.
	first := max(0, (x.Exponent()-25)/digitBits)
	digits := invPiDigits()
	sum := Real{rad: 0x1p-118}
	for j := first + digitsUsed - 1; j >= first; j-- {
		product := mul(x.hi, digits[j])
		sum = sum.Plus(product - mul(2, math.RoundToEven(product/2)))
	}
	return sum
}
