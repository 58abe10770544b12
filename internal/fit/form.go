// Package fit approximates a function of one variable by a polynomial or a ratio of two, for evaluation in float32.
package fit

import (
	"fmt"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
)

// Form is the formula around the fitted part R: y = lead(u) + u^power·R(t), where u is x less the centre, and t is u or u².
type Form struct {
	Name     string
	Centre   float64 // a float32
	constant bool    // the lead has the term 1
	linear   bool    // the lead has the term u
	power    int
	squared  bool // t is u²
	// A form with a reduction has none of the above. It is evaluated and recovered, but never fitted.
	reduction *reduction
}

// The forms.
var (
	Plain     = Form{Name: "plain"}
	Even      = Form{Name: "even", squared: true}
	Odd       = Form{Name: "odd", power: 1, squared: true}
	XPlusXR   = Form{Name: "x+xR", linear: true, power: 1, squared: true}
	XPlusX3R  = Form{Name: "x+x3R", linear: true, power: 3, squared: true}
	XPlusX2R  = Form{Name: "x+x2R", linear: true, power: 2}
	OnePlusXR = Form{Name: "1+x+x2R", constant: true, linear: true, power: 2}
)

// Forms returns the forms that can be fitted.
func Forms() []Form { return []Form{XPlusX3R, XPlusX2R, OnePlusXR, Even, Odd, Plain, XPlusXR} }

// ParseForm finds a form by name.
func ParseForm(name string) (Form, error) {
	var names []string
	for _, f := range Forms() {
		if strings.EqualFold(f.Name, name) {
			return f, nil
		}
		names = append(names, f.Name)
	}
	return Form{}, words.Unknown("form", name, names)
}

// Terms returns the parts of y = lead + factor·R(t).
func (f Form) Terms(x float64) (lead, factor, t float64) {
	if f.reduction != nil {
		return f.reduction.terms(x)
	}
	u := x - f.Centre
	t, factor = u, 1
	if f.squared {
		t = u * u
	}
	if f.constant {
		lead = 1
	}
	if f.linear {
		lead += u
	}
	for range f.power {
		factor *= u
	}
	return lead, factor, t
}

// IsOdd reports whether y changes sign with x, whatever R is.
func (f Form) IsOdd() bool { return f.squared && f.power%2 == 1 && f.Centre == 0 }

// Value returns y, with r for R.
func (f Form) Value(r Rational, x float64) float64 {
	lead, factor, t := f.Terms(x)
	return lead + factor*r.At(t)
}

// String returns the formula.
func (f Form) String() string {
	if f.reduction != nil {
		return f.reduction.formula
	}
	text := [...]string{"", "x*", "x^2*", "x^3*"}[f.power] + "R(x)"
	if f.squared {
		text = strings.Replace(text, "R(x)", "R(x^2)", 1)
	}
	if f.linear {
		text = "x + " + text
	}
	if f.constant {
		text = "1 + " + text
	}
	if f.Centre != 0 {
		text = fmt.Sprintf("%s, u = x - %v", strings.ReplaceAll(text, "x", "u"), float32(f.Centre))
	}
	return text
}
