package fit

import (
	"fmt"
	"strings"
)

// Order is one way to evaluate a form in floating point. The zero value is Horner's rule in float32 without FMA.
type Order struct {
	Scheme      Scheme
	FMA         bool // within P and Q
	FusedLast   bool // where the lead is added
	Grouping    Grouping
	DivideFirst bool // t*(P/Q), not (t*P)/Q
	Wide        bool // every step is in float64, and the result is rounded to float32
	Negated     bool // the steps hold -P, and subtract where they would add, which only directed modes can tell
	Choices     Choices
}

// Scheme is a way to evaluate a polynomial.
type Scheme uint8

// The schemes.
const (
	Horner  Scheme = iota
	Estrin         // pairs of terms, then pairs of pairs
	EvenOdd        // Horner's rule in t² on the even terms, and on the odd ones
)

// Grouping says where the powers of u meet R. The examples are for XPlusX3R.
type Grouping uint8

// The groupings.
const (
	Nested     Grouping = iota // u*(t*R)
	PowerFirst                 // (u*t)*R
	InputFirst                 // t*(u*R)
	OneFirst                   // (1 + u) + (u*u)*R, for OnePlusXR
	Spread                     // u*(t*even + t²*odd), for EvenOdd
)

// Choices are what a form's reduction does at each point where libraries differ, in the order in which it meets them.
type Choices [8]uint8

// Orders returns the ways to evaluate f at degree d that differ in nearest, the usual ones first.
func (f Form) Orders(d Degree) []Order {
	var kernels []Order
	for scheme := range EvenOdd + 1 {
		for grouping := range Spread + 1 {
			if f.reduction != nil && grouping != Nested && (grouping != Spread || scheme != EvenOdd) {
				continue
			}
			for flags := range 8 {
				kernels = append(kernels, Order{Scheme: scheme, FMA: flags&1 != 0, FusedLast: flags&2 != 0, Grouping: grouping, DivideFirst: flags&4 != 0})
			}
		}
	}
	if f.reduction == nil || f.reduction.wide {
		kernels = append(kernels, Order{Wide: true})
	}
	return f.distinct(d, kernels)
}

// Variants returns the ways to evaluate f around a kernel that is known to be evaluated as in o. Some differ only in
// directed modes.
func (f Form) Variants(d Degree, o Order) []Order {
	var kernels []Order
	if o.Wide && f.reduction != nil && !f.reduction.wide {
		return nil
	}
	for _, negated := range []bool{false, true} {
		for _, fused := range []bool{o.FusedLast, !o.FusedLast} {
			if !negated || f.linear || f.reduction != nil && f.reduction.negates {
				k := o
				k.FusedLast, k.Negated, k.Choices = fused, negated, Choices{}
				kernels = append(kernels, k)
			}
		}
	}
	return f.distinct(d, kernels)
}

// distinct returns each of some orders with all the choices of f's reduction, less those that repeat another's steps.
func (f Form) distinct(d Degree, kernels []Order) (orders []Order) {
	seen := map[string]bool{}
	r := d.Rational(make([]float64, d.Size()))
	for _, o := range kernels {
		for more := true; more; {
			s := f.script(r, o)
			if steps := s.String(); !seen[steps] {
				seen[steps] = true
				orders = append(orders, o)
			}
			more = false
			for i := len(s.options) - 1; i >= 0 && !more; i-- {
				o.Choices[i] = (o.Choices[i] + 1) % uint8(s.options[i])
				more = o.Choices[i] > 0
			}
		}
	}
	return orders
}

// Describe says in words how o evaluates f.
func (f Form) Describe(o Order) string {
	text := [...]string{"Horner's rule", "Estrin's scheme", "even and odd terms apart"}[o.Scheme]
	switch {
	case o.Wide:
		return text + " in float64"
	case o.FMA:
		text += " with FMA"
	case o.FusedLast:
		text += " with FMA in the last step only"
	default:
		text += " without FMA"
	}
	if o.FMA && !o.FusedLast && (f.linear || f.reduction != nil) {
		text += " but for the last step"
	}
	return strings.Join(append([]string{text}, f.script(Degree{}.Rational([]float64{0}), o).notes...), ", ")
}

// CoefficientNames returns the names that [Form.Steps] gives to the free coefficients.
func (d Degree) CoefficientNames() []string {
	var names []string
	for i := range d.P + 1 {
		names = append(names, fmt.Sprint("p", i))
	}
	for i := range d.Q {
		names = append(names, fmt.Sprint("q", i+1))
	}
	return names
}
