package fit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// script collects the steps of a model's piece.
type script struct {
	Order
	strings.Builder
	r       Rational
	squares map[string]bool
	options []int    // how many there were at each of a reduction's choices
	notes   []string // on those choices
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
func (f Form) Steps(r Rational, o Order) string { return f.script(r, o).String() }

func (f Form) script(r Rational, o Order) *script {
	s := &script{Order: o, r: r, squares: map[string]bool{}}
	names := r.Degree().CoefficientNames()
	for i, c := range r.Free() {
		if o.Negated && i < len(r.P) {
			c = 0 - c
		}
		s.constant(names[i], c)
	}
	if len(names) == 1 && f.power == 0 && f.reduction == nil {
		s.let("y", names[0])
		return s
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
	var y string
	if f.reduction != nil {
		y = f.reduction.write(s, u)
	} else {
		y = s.frame(f, u)
	}
	if o.Wide {
		y = "float32(" + y + ")"
	}
	s.let("y", y)
	return s
}

// parts returns P(t) and Q(t). An empty q is 1.
func (s *script) parts(t string) (p, q string) {
	names, size := s.r.Degree().CoefficientNames(), len(s.r.P)
	p = s.let("p", s.polynomial(names[:size], t))
	if len(s.r.Q) > 1 {
		q = s.let("q", s.polynomial(append([]string{"1"}, names[size:]...), t))
	}
	return p, q
}

// kernel adds the step w = t·R(t), for the t that an expression gives.
func (s *script) kernel(expression string) (w string) {
	t := s.let("t", expression)
	if s.Scheme == EvenOdd && s.Grouping == Spread && len(s.r.Q) == 1 && len(s.r.P) > 2 && !s.Wide {
		square, even, odd := s.halves(s.r.Degree().CoefficientNames(), t)
		return s.let("w", mulAdd(t, even, square+"*"+group(odd), s.FMA))
	}
	p, q := s.parts(t)
	return s.let("w", s.times(t, p, q))
}

// last returns c + a·w, for a w that has R as a factor.
func (s *script) last(a, w, c string) string {
	if s.Negated {
		return mulSub(a, w, c, s.FusedLast)
	}
	return mulAdd(a, w, c, s.FusedLast)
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

// mulSub returns c - a·b.
func mulSub(a, b, c string, fused bool) string {
	if fused {
		return mulAdd("-"+group(a), b, c, true)
	}
	return fmt.Sprintf("%s - %s*%s", c, a, group(b))
}

// productLess returns a·b - c.
func productLess(a, b, c string, fused bool) string {
	if fused {
		return mulAdd(a, b, "-"+group(c), true)
	}
	return fmt.Sprintf("%s*%s - %s", a, group(b), group(c))
}

func group(expression string) string {
	if strings.ContainsAny(expression, "+*/") || strings.Contains(expression, " - ") {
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
func (s *script) frame(f Form, u string) string {
	if f.power == 3 && s.Grouping != PowerFirst && s.Grouping != InputFirst {
		return s.last(u, s.kernel(u+"*"+u), u)
	}
	t := u
	if f.squared && (s.r.Degree().Size() > 1 || f.power == 3) {
		t = s.let("t", u+"*"+u)
	}
	p, q := s.parts(t)
	switch {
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
		return s.last(outer, w, u)
	case oneFirst:
		return s.last(outer, w, "1 + "+u)
	}
	return "1 + " + group(s.last(outer, w, u))
}
