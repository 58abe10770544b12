package ball

import (
	"math"
	"math/big"
	"sync"
)

// In double-double, Stirling's series starts at stirlingFrom, where the term after stirlingTerms is under 2^-70.
const (
	stirlingFrom  = 12
	stirlingTerms = 11
)

// LogGamma returns log |Γ(x)|, which is unknown at a pole.
func (x Real) LogGamma() Real {
	from := float64(max(stirlingFrom, x.precision()/2))
	switch {
	case x.hi < -stirlingFrom:
		// Γ(x) Γ(1-x) = π / sin(πx)
		return LnPi.Like(x).Sub(x.SinPi().Abs().Log()).Sub(x.Neg().Plus(1).LogGamma())
	case x.hi < from:
		// Γ(x) = Γ(x+n) / (x (x+1) ... (x+n-1))
		product, n := x, 1.0
		for ; x.hi+n < from; n++ {
			product = product.Mul(x.Plus(n))
		}
		return stirling(x.Plus(n)).Sub(product.Abs().Log())
	default:
		return stirling(x)
	}
}

// stirling returns log Γ(z) = (z - ½) log z - z + ½ log 2π + Σ B(2k) / (2k (2k-1) z^(2k-1)). For real z > 0 the error of
// the sum is less than the first term left out.
func stirling(z Real) Real {
	c := stirlingCoefficients(z.precision())
	inverse := Exact(1).Div(z)
	square := inverse.Mul(inverse)
	n := len(c) - 1
	if !z.isBig() && z.hi > 0x1p16 {
		n = 2 // the third term is under 2^-90
	}
	// In Horner's rule, the term left out is a coefficient anywhere between ±c[n].
	sum := Exact(0).Widen(c[n])
	for k := n - 1; k >= 0; k-- {
		sum = sum.Mul(square).Add(c[k])
	}
	halfLog2Pi := LnPi.Like(z).Add(Ln2.Like(z)).Scale(-1)
	return z.Plus(-0.5).Mul(z.Log()).Sub(z).Add(sum.Mul(inverse)).Add(halfLog2Pi)
}

var (
	stirlingPairs = sync.OnceValue(func() []Real {
		c := expandStirling(stirlingTerms+1, tableBits)
		for k := range c {
			c[k] = c[k].toPair()
		}
		return c
	})
	stirlingPrecise sync.Map // from precision to []Real
)

func stirlingCoefficients(prec uint) []Real {
	if prec == 0 {
		return stirlingPairs()
	}
	prec = (prec + 63) &^ 63
	c, ok := stirlingPrecise.Load(prec)
	if !ok {
		// Term k is about (k/πez)^2k, so with z at least prec/2 this many reach 2^-prec.
		c, _ = stirlingPrecise.LoadOrStore(prec, expandStirling(int(prec/8+2), prec))
	}
	return c.([]Real)
}

// expandStirling returns B(2k) / (2k (2k-1)) for k from 1 to n. That is ±T(k) / ((2k-1) 4^k (4^k-1)), where the tangent
// number T(k) is the (2k-1)th derivative of tan at 0.
func expandStirling(n int, prec uint) []Real {
	c := make([]Real, n)
	// Each derivative of tan is a polynomial in tan: P becomes (1 + tan²) P'.
	p := make([]big.Int, 2*n+3)
	p[1].SetInt64(1)
	for order := 1; order < 2*n; order++ {
		next := make([]big.Int, len(p))
		for j := 1; j <= order; j++ {
			term := new(big.Int).Mul(&p[j], big.NewInt(int64(j)))
			next[j-1].Add(&next[j-1], term)
			next[j+1].Add(&next[j+1], term)
		}
		if p = next; order%2 == 0 {
			continue
		}
		k := (order + 1) / 2
		tangent := rounded(new(big.Float).SetPrec(prec).SetInt(&p[0]), above()).real()
		divisor := Precise(1, prec).Scale(2 * k).Plus(-1).Scale(2 * k).Times(float64(order))
		c[k-1] = tangent.Div(divisor).Times(math.Copysign(1, float64(k%2)-0.5))
	}
	return c
}
