package ball

import "math"

// Degree is the degree of the polynomials that follow a formula over an interval.
const Degree = 6

// terms are the coefficients of t, t², ... t^Degree, for t in [-1, 1].
type terms [Degree]float64

// Arena is the memory of the polynomials in one evaluation. The zero value is ready to use; it must not be copied or
// shared between goroutines.
type Arena struct {
	slots []extension
	used  int
}

// Line returns centre + halfWidth × t, for t in [-1, 1]. It ends the life of every Real made from an earlier Line.
func (a *Arena) Line(centre, halfWidth float64) Real {
	a.used = 0
	e := a.take()
	e.terms = terms{halfWidth}
	e.swing = math.Abs(halfWidth)
	return Real{hi: centre, ext: e}
}

func (a *Arena) take() *extension {
	if a.used == len(a.slots) {
		// The old slots stay alive for as long as a Real points to them.
		a.slots, a.used = make([]extension, 2*len(a.slots)+64), 0
		for i := range a.slots {
			a.slots[i].arena = a
		}
	}
	a.used++
	return &a.slots[a.used-1]
}

// Polynomial returns the coefficients of x, constant first, and a bound on how far the true function is from what
// Horner's rule with fused multiply-adds makes of them anywhere in [-1, 1].
func (x Real) Polynomial() (coefficients [Degree + 1]float64, err float64) {
	coefficients[0] = x.hi
	if x.ext != nil {
		copy(coefficients[1:], x.ext.terms[:])
	}
	// The last step of the rule rounds the whole sum, and each of the others a part of the swing.
	horner := mul(0x1p-53, math.Abs(x.hi)+mul(Degree, x.swing()))
	return coefficients, roundUp(x.rad + math.Abs(x.lo) + horner)
}

func (e *extension) measure() *extension {
	c := &e.terms
	sum := (math.Abs(c[0]) + math.Abs(c[1])) + (math.Abs(c[2]) + math.Abs(c[3])) + (math.Abs(c[4]) + math.Abs(c[5]))
	e.swing = mul(sum, 1+0x1p-50)
	return e
}

func (e *extension) times(factor float64) *extension {
	if e == nil {
		return nil
	}
	out := e.arena.take()
	for i := range e.terms {
		out.terms[i] = mul(e.terms[i], factor)
	}
	return out.measure()
}

func (e *extension) plus(other *extension) *extension {
	out := e.arena.take()
	for i := range e.terms {
		out.terms[i] = e.terms[i] + other.terms[i]
	}
	return out.measure()
}

// productTerms returns the terms of x × y, at least one of which is a polynomial, and a bound on what rounding them and
// dropping the higher ones loses.
func productTerms(x, y Real) (product *extension, err float64) {
	if x.ext == nil {
		x, y = y, x
	}
	if y.ext == nil {
		product = x.ext.times(y.hi)
		return product, mul(0x1p-52, product.swing) // one rounding, and y.lo left out
	}
	a, b := &x.ext.terms, &y.ext.terms
	product = x.ext.arena.take()
	c := &product.terms
	c[0] = mul(x.hi, b[0]) + mul(a[0], y.hi)
	c[1] = mul(x.hi, b[1]) + mul(a[1], y.hi) + mul(a[0], b[0])
	c[2] = mul(x.hi, b[2]) + mul(a[2], y.hi) + (mul(a[0], b[1]) + mul(a[1], b[0]))
	c[3] = mul(x.hi, b[3]) + mul(a[3], y.hi) + (mul(a[0], b[2]) + mul(a[1], b[1]) + mul(a[2], b[0]))
	c[4] = mul(x.hi, b[4]) + mul(a[4], y.hi) + (mul(a[0], b[3]) + mul(a[1], b[2]) + mul(a[2], b[1]) + mul(a[3], b[0]))
	c[5] = mul(x.hi, b[5]) + mul(a[5], y.hi) +
		(mul(a[0], b[4]) + mul(a[1], b[3]) + mul(a[2], b[2]) + mul(a[3], b[1]) + mul(a[4], b[0]))

	var dropped, upperB float64
	for i := range Degree {
		upperB += math.Abs(b[Degree-1-i])
		dropped += mul(math.Abs(a[i]), upperB)
	}
	// No product above passes through more than six roundings, a centre's lost low part included. This allows eight.
	size := mul(math.Abs(x.hi)+x.ext.swing, y.ext.swing) + mul(x.ext.swing, math.Abs(y.hi))
	return product.measure(), dropped + mul(0x1p-50, size)
}

// quotientTerms guesses the terms of x / y, whose constant is q, by long division.
func quotientTerms(x, y Real, q float64) *extension {
	if y.ext == nil {
		return x.ext.times(1 / y.hi)
	}
	out, inverse := y.ext.arena.take(), 1/y.hi
	for k := range Degree {
		rest := -mul(q, y.ext.terms[k])
		if x.ext != nil {
			rest += x.ext.terms[k]
		}
		for j := range k {
			rest -= mul(out.terms[j], y.ext.terms[k-1-j])
		}
		out.terms[k] = mul(rest, inverse)
	}
	return out.measure()
}

// rootTerms guesses the terms of √x, whose constant is s, by matching powers in s² = x.
func rootTerms(x Real, s float64) *extension {
	if x.ext == nil {
		return nil
	}
	out, inverse := x.ext.arena.take(), 0.5/s
	for k := range Degree {
		rest := x.ext.terms[k]
		for j := range k {
			rest -= mul(out.terms[j], out.terms[k-1-j])
		}
		out.terms[k] = mul(rest, inverse)
	}
	return out.measure()
}
