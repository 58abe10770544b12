package fit

import (
	"fmt"
)

// Order is one way to evaluate a form in floating point. The zero value is Horner's rule in float32 without FMA.
type Order struct {
	Scheme      Scheme
	FMA         bool // within P and Q
	FusedLast   bool // where the lead is added
	Grouping    Grouping
	DivideFirst bool // t*(P/Q), not (t*P)/Q
	Wide        bool // every step is in float64, and the result is rounded to float32
	Reduction   Reduction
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

// Reduction is a way to compute π/2 - 2·(s + s·w) in [AsinReduced].
type Reduction struct {
	Kind    ReductionKind
	Kept    int  // the bits in the head of s, for Compensated
	LowHead bool // the head of π/2 is rounded down, not to nearest
}

// ReductionKind says how a Reduction limits the error of its subtraction.
type ReductionKind uint8

// The kinds of reduction.
const (
	InFloat64     ReductionKind = iota
	InFloat32                   // nothing does
	SplitConstant               // π/2 is a head and a tail
	Compensated                 // so is s
)

// Orders returns the ways to evaluate f at degree d that recovery tries, the usual ones first.
func (f Form) Orders(d Degree) []Order {
	var orders []Order
	seen := map[string]bool{}
	r := d.Rational(make([]float64, d.Size()))
	add := func(o Order) {
		if steps := f.Steps(r, o); !seen[steps] {
			seen[steps] = true
			orders = append(orders, o)
		}
	}
	for scheme := range EvenOdd + 1 {
		for grouping := range Spread + 1 {
			for _, reduction := range f.reductions() {
				for flags := range 8 {
					add(Order{scheme, flags&1 != 0, flags&2 != 0, grouping, flags&4 != 0, false, reduction})
				}
			}
		}
	}
	add(Order{Wide: true})
	return orders
}

func (f Form) reductions() []Reduction {
	if !f.reduced {
		return []Reduction{{}}
	}
	if f.rough {
		return []Reduction{{Kind: InFloat32}}
	}
	all := []Reduction{{Kind: InFloat64}}
	for _, low := range []bool{false, true} {
		all = append(all, Reduction{SplitConstant, 0, low}, Reduction{Compensated, 12, low}, Reduction{Compensated, 8, low})
	}
	return all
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
	if o.FMA && !o.FusedLast && (f.linear || f.reduced) {
		text += " but for the last step"
	}
	if f.reduced {
		text += [...]string{", reduced in float64", ", reduced in float32", ", pi/2 split", ", pi/2 and the root split"}[o.Reduction.Kind]
	}
	return text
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
