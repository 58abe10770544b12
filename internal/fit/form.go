// Package fit approximates a function of one variable by a polynomial or a ratio of two, for evaluation in float32.
package fit

import (
	"fmt"
	"math"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
)

// Form is the frame around the fitted part R: y = lead(u) + u^power·R(t), where u is x less the centre, and t is u or u².
type Form struct {
	Name     string
	Centre   float64 // a float32
	constant bool    // the lead has the term 1
	linear   bool    // the lead has the term u
	power    int
	squared  bool // t is u²
	reduced  bool // asin above 0.5
	rough    bool // its π/2 is a float32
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

	// AsinReduced is π/2 - 2·asin(s) for s = sqrt((1-x)/2), with asin(s) in the form XPlusX3R. It shares that form's R,
	// so it is evaluated and recovered, but never fitted.
	AsinReduced = Form{Name: "asin-reduced", reduced: true}
	// AsinReducedRough is the same with π/2 rounded to float32, which shifts every result by a third of a ULP or more.
	AsinReducedRough = Form{Name: "asin-reduced", reduced: true, rough: true}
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
	if f.reduced {
		t = (1 - x) / 2
		s := math.Sqrt(t)
		if f.rough {
			return float64(float32(math.Pi/2)) - 2*s, -2 * s * t, t
		}
		return math.Pi/2 - 2*s, -2 * s * t, t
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
	if f.reduced {
		return "pi/2 - 2*(s + s*t*R(t)), s = sqrt(t), t = (1 - x)/2"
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
