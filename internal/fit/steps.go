package fit

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// script collects the steps of a model's piece.
type script struct {
	Order
	strings.Builder
	squares map[string]bool
}

func (s *script) let(name, expression string) string {
	fmt.Fprintf(s, "%s = %s\n", name, expression)
	return name
}

func (s *script) constant(name string, value float64) string {
	return s.let(name, fmt.Sprintf("%s # %v", Hex(value), float32(value)))
}

// Hex returns v as a hex float that Go, C and model files all read.
func Hex(v float64) string {
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'x', -1, 64), "p")
	power, _ := strconv.Atoi(exponent)
	return fmt.Sprintf("%sp%+d", digits, power)
}

// Steps returns a model's steps that evaluate f with r, whose coefficients are float32 values.
func (f Form) Steps(r Rational, o Order) string {
	s := &script{Order: o, squares: map[string]bool{}}
	names := r.Degree().CoefficientNames()
	for i, c := range r.Free() {
		s.constant(names[i], c)
	}
	if len(names) == 1 && f.power == 0 && !f.reduced {
		s.let("y", names[0])
		return s.String()
	}
	u := "x"
	if o.Wide {
		u = "float64(x)"
	}
	if f.Centre != 0 {
		u += " - " + s.constant("centre", f.Centre)
	}
	if u != "x" {
		u = s.let("u", u)
	}
	t := u
	switch {
	case f.reduced:
		t = s.let("t", "(1 - "+u+")*0.5")
	case f.squared && (len(names) > 1 || f.power == 3):
		t = s.let("t", u+"*"+u)
	}
	if f.power == 3 && o.Scheme == EvenOdd && o.Grouping == Spread && len(r.Q) == 1 && len(r.P) > 2 && !o.Wide {
		square, even, odd := s.halves(names, t)
		s.let("y", mulAdd(u, s.let("w", mulAdd(t, even, square+"*"+group(odd), o.FMA)), u, o.FusedLast))
		return s.String()
	}
	p, q := s.let("p", s.polynomial(names[:len(r.P)], t)), ""
	if len(r.Q) > 1 {
		q = s.let("q", s.polynomial(append([]string{"1"}, names[len(r.P):]...), t))
	}
	y := s.frame(f, u, t, p, q)
	if o.Wide {
		y = "float32(" + y + ")"
	}
	s.let("y", y)
	return s.String()
}

func (s *script) polynomial(terms []string, t string) string {
	if len(terms) == 1 {
		return terms[0]
	}
	if s.Scheme == Horner || len(terms) == 2 {
		return nest(terms, t, s.FMA)
	}
	if s.Scheme == EvenOdd {
		_, even, odd := s.halves(terms, t)
		return mulAdd(t, odd, even, s.FMA)
	}
	var pairs []string
	for pair := range slices.Chunk(terms, 2) {
		pairs = append(pairs, nest(pair, t, s.FMA))
	}
	return s.polynomial(pairs, s.square(t))
}

func (s *script) square(t string) string {
	if !s.squares[t] {
		s.squares[t] = true
		s.let(t+"2", t+"*"+t)
	}
	return t + "2"
}

// halves returns t², and the polynomials in it of the even terms and of the odd ones.
func (s *script) halves(terms []string, t string) (square, even, odd string) {
	var parts [2][]string
	for i, term := range terms {
		parts[i%2] = append(parts[i%2], term)
	}
	square = s.square(t)
	return square, nest(parts[0], square, s.FMA), nest(parts[1], square, s.FMA)
}

func nest(terms []string, t string, fused bool) string {
	if len(terms) == 1 {
		return terms[0]
	}
	return mulAdd(t, nest(terms[1:], t, fused), terms[0], fused)
}

func mulAdd(a, b, c string, fused bool) string {
	if fused {
		return fmt.Sprintf("fma(%s, %s, %s)", a, b, c)
	}
	return fmt.Sprintf("%s + %s*%s", c, a, group(b))
}

func group(expression string) string {
	if strings.ContainsAny(expression, "+*/") {
		return "(" + expression + ")"
	}
	return expression
}

// times returns the expression for a·p/q. An empty a or q is 1.
func (s *script) times(a, p, q string) string {
	if q != "" && (s.DivideFirst || a == "") {
		p, q = p+"/"+q, ""
	}
	if a != "" {
		p = a + "*" + group(p)
	}
	if q != "" {
		p += "/" + q
	}
	return p
}

// frame returns the expression for y.
func (s *script) frame(f Form, u, t, p, q string) string {
	switch {
	case f.reduced:
		return s.reduce(t, s.let("w", s.times(t, p, q)))
	case f.power == 0:
		return s.times("", p, q)
	case !f.linear:
		return s.times(u, p, q)
	}
	outer, inner := u, t
	oneFirst := f.constant && s.Grouping == OneFirst
	switch {
	case f.power == 1:
		inner = ""
	case s.Grouping == PowerFirst || oneFirst:
		outer, inner = s.let("v", u+"*"+t), ""
	case s.Grouping == InputFirst:
		outer, inner = t, u
	}
	w := s.times(inner, p, q)
	if w != p {
		w = s.let("w", w)
	}
	switch {
	case !f.constant:
		return mulAdd(outer, w, u, s.FusedLast)
	case oneFirst:
		return mulAdd(outer, w, "1 + "+u, s.FusedLast)
	}
	return "1 + " + group(mulAdd(outer, w, u, s.FusedLast))
}

func (s *script) reduce(t, w string) string {
	halfPi := strconv.FormatFloat(math.Pi/2, 'g', -1, 64)
	if s.Wide {
		return halfPi + " - 2*" + group(mulAdd(s.let("s", "sqrt("+t+")"), w, "s", false))
	}
	if s.Reduction.Kind == InFloat64 {
		s.let("s", "sqrt(float64("+t+"))")
		return "float32(" + halfPi + " - 2*(s + s*float64(" + w + ")))"
	}
	s.let("s", "sqrt("+t+")")
	head := float32(math.Pi / 2)
	if s.Reduction.LowHead {
		head = math.Nextafter32(head, 0)
	}
	asin := group(mulAdd("s", w, "s", s.FusedLast))
	if s.Reduction.Kind == InFloat32 {
		return s.constant("half_pi", float64(head)) + " - 2*" + asin
	}
	s.constant("half_pi_tail", float64(float32(math.Pi/2-float64(head))))
	if s.Reduction.Kind == SplitConstant {
		return s.constant("half_pi", float64(head)) + " - (2*" + asin + " - half_pi_tail)"
	}
	s.constant("quarter_pi", float64(head)/2)
	s.let("s_head", fmt.Sprintf("chop(s, %d)", s.Reduction.Kept))
	s.let("s_tail", "("+t+" - s_head*s_head)/(s + s_head)")
	if s.FusedLast {
		s.let("small", mulAdd("2*s", w, "-(half_pi_tail - 2*s_tail)", true))
	} else {
		s.let("small", "2*s*"+w+" - (half_pi_tail - 2*s_tail)")
	}
	return "quarter_pi - (small - (quarter_pi - 2*s_head))"
}
