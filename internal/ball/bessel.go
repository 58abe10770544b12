package ball

import "math"

// Bessel is one of the Bessel functions J₀, J₁, Y₀ and Y₁.
type Bessel struct {
	order      float64
	secondKind bool
	table      table
}

// The Bessel functions.
var (
	J0, J1 = newBessel(0, false), newBessel(1, false)
	Y0, Y1 = newBessel(0, true), newBessel(1, true)
)

const (
	// Outside math/big, the power series serves below besselTableFrom, where it hardly cancels.
	besselTableFrom = 2
	// HankelFrom is where [Bessel.Hankel] starts to reach the precision of a double-double.
	HankelFrom = 32
)

// Each solves x²y″ + xy' + (x² - n²)y = 0. In Bessel's integral for J no derivative is over 1. Y adds to a like
// integral one of at most 2/π cosh t exp(-x sinh t) over t > 0, whose kth derivative is at most 2/π k!/x^(k+1).
func newBessel(order float64, secondKind bool) *Bessel {
	b := &Bessel{order: order, secondKind: secondKind}
	b.table = table{
		from: besselTableFrom - 0.25, to: HankelFrom + 0.25, density: 4,
		series: func(x Real) Real { return besselSeries(x, order, secondKind) }, cancels: true,
		expand: b.expand,
		bound: func(n int) float64 {
			var singular float64
			if secondKind {
				singular = mul(0.64, 0.58)
				for range n {
					singular = mul(singular, 0.58) // over 1/from
				}
			}
			return powerOverFactorial(1, n) + singular
		},
	}
	return b
}

func (b *Bessel) expand(node Real, c *[maxTerms]Real) {
	x, other := node.hi, besselSeries(node, 1-b.order, b.secondKind).toPair()
	if c[1] = other.Neg(); b.order == 1 {
		c[1] = other.Sub(c[0].Div(Exact(x)))
	}
	// A node has few bits, so the factors here are exact.
	for k := range maxTerms - 2 {
		sum := c[k+1].Times(mul(x, float64((k+1)*(2*k+1)))).Add(c[k].Times(float64(k*k) + mul(x, x) - b.order))
		if k >= 1 {
			sum = sum.Add(c[k-1].Times(2 * x))
		}
		if k >= 2 {
			sum = sum.Add(c[k-2])
		}
		c[k+2] = sum.Div(Exact(-mul(mul(x, x), float64((k+1)*(k+2)))))
	}
}

// At returns the function at x, which must be positive.
func (b *Bessel) At(x Real) Real {
	switch {
	case x.hi >= max(HankelFrom, float64(x.precision()/2)):
		sine, cosine := b.Hankel(x)
		angle := b.Angle(x)
		return sine.Mul(angle.SinPi()).Add(cosine.Mul(angle.CosPi()))
	case x.hi < besselTableFrom:
		return b.table.series(x)
	default:
		return b.table.at(x)
	}
}

// Angle returns the angle of Hankel's expansion in half turns, less some even integer.
func (b *Bessel) Angle(x Real) Real {
	shift := 0.25 - b.order/2
	if b.secondKind {
		shift -= 0.5
	}
	return x.HalfTurns().Plus(shift)
}

// Hankel returns the factors of the sine and the cosine of [Bessel.Angle] in the function at x: √(2/πx) times the
// asymptotic series P and Q. For x > 0 and these orders, each errs by less than its first term left out. The terms fall
// as far as about exp(-2x).
func (b *Bessel) Hankel(x Real) (sine, cosine Real) {
	one := oneLike(x)
	inverse := one.Div(x)
	// The terms go to P and Q in turn, with a sign that changes at each of P's.
	sums, term := [2]Real{one}, one
	for k := 1; ; k++ {
		if !(x.hi > 0 && mul(float64(k), inverse.most()) < 1.9) {
			return unknown(), unknown() // the terms no longer fall
		}
		odd := float64(2*k - 1)
		factor := one.Times(mul(4, b.order) - mul(odd, odd)).over(8 * k * (k%2*2 - 1))
		term = term.Mul(inverse.Mul(factor))
		if k > 1 && (negligible(term, one) || !x.isBig() && term.most() < 0x1p-84) {
			break // the next term is smaller still, so this one bounds both errors
		}
		sums[k%2] = sums[k%2].Add(term)
	}
	size := inverse.Mul(InvPi.Like(x)).Scale(1).Sqrt()
	return sums[0].Widen(term).Mul(size), sums[1].Widen(term).Mul(size)
}

// besselSeries is Jₙ(x) = (x/2)ⁿ Σ t(k), or Yₙ(x) = 2/π ((log(x/2) + γ) Jₙ(x) - (x/2)ⁿ Σ h(k) t(k) - n/x).
func besselSeries(x Real, order float64, secondKind bool) Real {
	if x.isBig() {
		// The terms grow to about exp(x) before they cancel.
		x = x.Add(Precise(0, x.precision()+64*uint(math.Ceil(x.hi/44))))
	}
	half := x.Scale(-1)
	j, weighted := besselSums(half.Mul(half).Neg(), order, secondKind)
	if order == 1 {
		j, weighted = j.Mul(half), weighted.Mul(half)
	}
	if !secondKind {
		return j
	}
	y := half.Log().Add(euler.Like(x)).Mul(j).Sub(weighted)
	if order == 1 {
		y = y.Sub(Exact(1).Div(x))
	}
	return y.Mul(InvPi.Like(x)).Scale(1)
}

// besselSums returns the sum of t(k) = z^k / (k! (k+n)!) and, if weigh is set, that of h(k) t(k), where h(k) is the mean of
// the harmonic numbers H(k) and H(k+n). From k = 1 on h(k) is at least 1 and less than doubles in a step. So once a step
// divides t by 4, what is left of either sum is at most twice its next term.
func besselSums(z Real, order float64, weigh bool) (plain, weighted Real) {
	one := oneLike(z)
	term, weight := one, one.Times(order/2)
	plain, weighted = term, weight
	for k := 1.0; ; k++ {
		divisor := mul(k, k+order)
		term = term.Mul(z).Div(Exact(divisor))
		if !(term.rad <= math.MaxFloat64) || k > 1<<20 {
			return unknown(), unknown()
		}
		next := term
		if weigh {
			weight = weight.Add(one.Times(k + order/2).Div(Exact(divisor)))
			next = term.Mul(weight)
		}
		if z.most() <= divisor/4 && negligible(next, plain) {
			return plain.Widen(next.Scale(1)), weighted.Widen(next.Scale(1))
		}
		if plain = plain.Add(term); weigh {
			weighted = weighted.Add(next)
		}
	}
}

func oneLike(x Real) Real {
	if x.isBig() {
		return Precise(1, x.precision())
	}
	return Exact(1)
}

// euler is γ, by Brent and McMillan's formula: the quotient of the sums at z = m² is γ + log m, to within π exp(-4m).
var euler = &Constant{compute: func(one Real) Real {
	m := int(one.precision()/5 + 1)
	plain, weighted := besselSums(one.Times(float64(m*m)), 0, true)
	return weighted.Div(plain).Sub(one.Times(float64(m)).Log()).Widen(one.Scale(2 - 5*m))
}}
