package fit

import (
	"fmt"
	"math"
	"math/big"

	"gonum.org/v1/gonum/mat"
)

// pade returns the ratio whose Taylor series about t = at starts as R's does. With no denominator, that is the series.
func (p *Problem) pade(d Degree, at float64) (Rational, error) {
	series, err := p.series(d.P+d.Q+1, at)
	if err != nil {
		return Rational{}, err
	}
	term := func(k int) float64 {
		if k < 0 {
			return 0
		}
		return series[k]
	}
	q := []float64{1}
	if d.Q > 0 {
		a, b := mat.NewDense(d.Q, d.Q, nil), make([]float64, d.Q)
		for i := range d.Q {
			b[i] = -term(d.P + 1 + i)
			for j := range d.Q {
				a.Set(i, j, term(d.P+i-j))
			}
		}
		rest, err := Solve(a, b)
		if err != nil {
			return Rational{}, err
		}
		q = append(q, rest...)
	}
	numerator := make([]float64, d.P+1)
	for k := range numerator {
		for j, c := range q {
			numerator[k] += c * term(k-j)
		}
	}
	return normalized(substitute(numerator, 1, -at), substitute(q, 1, -at)), nil
}

// series returns the first n Taylor coefficients of R about t = at. It needs only the function's values: a polynomial
// through points that crowd toward at tends to the series. Two spacings must agree, or there is no series.
func (p *Problem) series(n int, at float64) ([]float64, error) {
	if !finite(at) || p.Form.squared && at < 0 {
		return nil, fmt.Errorf("t cannot be %v in the form %v; give another --at", at, p.Form)
	}
	coarse, err := p.interpolate(n, at, 18)
	if err != nil {
		return nil, err
	}
	fine, err := p.interpolate(n, at, 22)
	if err != nil {
		return nil, err
	}
	for k, c := range fine {
		switch {
		case math.Abs(c) <= math.Abs(coarse[k])*0x1p-20 || math.Abs(c) < 0x1p-100:
			fine[k] = 0 // it shrinks with the spacing
		case !(math.Abs(c-coarse[k]) <= 1e-12*math.Abs(c)):
			return nil, fmt.Errorf("in the form %v, %s has no Taylor series about t = %v; give another --at, or use --method remez", p.Form, p.Name, at)
		}
	}
	return fine, nil
}

// interpolate returns n coefficients, in powers of t - at, of the polynomial through points about 2^-closeness apart.
func (p *Problem) interpolate(n int, at float64, closeness int) ([]float64, error) {
	const extra = 6 // points, which make the error of the order of the spacing to this power
	count := n + extra
	bits := uint(precision + (closeness+8)*count)
	spacing := math.Ldexp(1, -closeness)
	if at != 0 {
		spacing *= min(math.Abs(at), 1)
	}
	if at > (p.tLo+p.tHi)/2 && at > 0 {
		spacing = -spacing // toward the interval, where the function is known to exist
	}
	offsets, differences := make([]*big.Float, count), make([]*big.Float, count)
	for i := range count {
		node, err := p.node(p.inputAt(at+spacing*float64(i+1)), bits)
		if err != nil {
			return nil, err
		}
		offsets[i], differences[i] = node.t.Sub(node.t, big.NewFloat(at)), node.target
	}
	work := new(big.Float).SetPrec(bits)
	for level := 1; level < count; level++ {
		for i := count - 1; i >= level; i-- {
			if work.Sub(offsets[i], offsets[i-level]).Sign() == 0 {
				return nil, fmt.Errorf("float64 is too coarse about t = %v to expand there; give an --at nearer 0", at)
			}
			differences[i].Quo(differences[i].Sub(differences[i], differences[i-1]), work)
		}
	}
	// From Newton's form to powers.
	for level := count - 2; level >= 0; level-- {
		for i := level; i < count-1; i++ {
			differences[i].Sub(differences[i], work.Mul(offsets[level], differences[i+1]))
		}
	}
	series := make([]float64, n)
	for k := range series {
		series[k] = rounded(differences[k])
	}
	return series, nil
}
