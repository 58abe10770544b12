package fit

import (
	"slices"

	"everyfloat.example/everyfloat/internal/fit/steptext"
)

// script collects the steps of a model's piece.
type script struct {
	Order
	steptext.Steps
	r       Rational
	squares map[string]bool
	options []int    // how many there were at each of a reduction's choices
	notes   []string // on those choices
	// hasKernel says that the step w depends on t alone, and that only w uses the steps that inKernel names.
	hasKernel bool
	inKernel  []string
}

func (s *script) constant(name string, value float64) string {
	return s.Let(name, steptext.Float32(value))
}

// letInKernel adds a step of P or Q.
func (s *script) letInKernel(name, expression string) string {
	s.inKernel = append(s.inKernel, name)
	return s.Let(name, expression)
}

// Steps returns a model's steps that evaluate f with r, whose coefficients are float32 values.
func (f Form) Steps(r Rational, o Order) string { return f.script(r, o).String() }

// Kernel returns the part of [Form.Steps] that evaluates R, as the steps of a float32 routine. It is empty if that part
// is no float32 function of t alone.
func (f Form) Kernel(r Rational, o Order) string {
	s := f.script(r, o)
	if !s.hasKernel || o.Wide {
		return ""
	}
	s.Steps = slices.DeleteFunc(s.Steps, func(step steptext.Step) bool { return step.Name != "w" && !slices.Contains(s.inKernel, step.Name) })
	return steptext.Renamed(s.String(), map[string]string{"w": "y", "t": "x", "t2": "x2", "t22": "x4", "t222": "x8"})
}

// StepsCalling is [Form.Steps] with a call of the routine that holds [Form.Kernel].
func (f Form) StepsCalling(routine string, r Rational, o Order) string {
	s := f.script(r, o)
	s.Steps = slices.DeleteFunc(s.Steps, func(step steptext.Step) bool { return slices.Contains(s.inKernel, step.Name) })
	s.Steps[slices.IndexFunc(s.Steps, func(step steptext.Step) bool { return step.Name == "w" })].Expression = routine + "(t)"
	return s.String()
}

func (f Form) script(r Rational, o Order) *script {
	s := &script{Order: o, r: r, squares: map[string]bool{}}
	names := r.Degree().CoefficientNames()
	for i, c := range r.Free() {
		if o.Negated && i < len(r.P) {
			c = 0 - c
		}
		s.letInKernel(names[i], steptext.Float32(c))
	}
	if len(names) == 1 && f.power == 0 && f.reduction == nil {
		s.Let("y", names[0])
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
		u = s.Let("u", u)
	}
	var y string
	if f.reduction != nil {
		y = f.reduction.write(s, u)
	} else {
		y = s.result(f, u)
	}
	if o.Wide {
		y = "float32(" + y + ")"
	}
	s.Let("y", y)
	return s
}

// parts returns P(t) and Q(t). An empty q is 1.
func (s *script) parts(t string) (p, q string) {
	names, size := s.r.Degree().CoefficientNames(), len(s.r.P)
	p = s.letInKernel("p", s.polynomial(names[:size], t))
	if len(s.r.Q) > 1 {
		q = s.letInKernel("q", s.polynomial(append([]string{"1"}, names[size:]...), t))
	}
	return p, q
}

// kernel adds the step w = t·R(t), for the t that an expression gives.
func (s *script) kernel(expression string) (w string) {
	t := s.Let("t", expression)
	s.hasKernel = true
	if s.Scheme == EvenOdd && s.Grouping == Spread && len(s.r.Q) == 1 && len(s.r.P) > 2 && !s.Wide {
		square, even, odd := s.halves(s.r.Degree().CoefficientNames(), t)
		return s.Let("w", steptext.MulAdd(t, even, square+"*"+steptext.Group(odd), s.FMA))
	}
	p, q := s.parts(t)
	return s.Let("w", s.times(t, p, q))
}

// last returns c + a·w, for a w that has R as a factor.
func (s *script) last(a, w, c string) string {
	if s.Negated {
		return steptext.NegMulAdd(a, w, c, s.FusedLast)
	}
	return steptext.MulAdd(a, w, c, s.FusedLast)
}

func (s *script) polynomial(terms []string, t string) string {
	if len(terms) == 1 {
		return terms[0]
	}
	if s.Scheme == Horner || len(terms) == 2 {
		return steptext.Horner(terms, t, s.FMA)
	}
	if s.Scheme == EvenOdd {
		_, even, odd := s.halves(terms, t)
		return steptext.MulAdd(t, odd, even, s.FMA)
	}
	var pairs []string
	for pair := range slices.Chunk(terms, 2) {
		pairs = append(pairs, steptext.Horner(pair, t, s.FMA))
	}
	return s.polynomial(pairs, s.square(t))
}

func (s *script) square(t string) string {
	if !s.squares[t] {
		s.squares[t] = true
		s.letInKernel(t+"2", t+"*"+t)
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
	return square, steptext.Horner(parts[0], square, s.FMA), steptext.Horner(parts[1], square, s.FMA)
}

// times returns the expression for a·p/q. An empty a or q is 1.
func (s *script) times(a, p, q string) string {
	if q != "" && (s.DivideFirst || a == "") {
		p, q = p+"/"+q, ""
	}
	if a != "" {
		p = a + "*" + steptext.Group(p)
	}
	if q != "" {
		p += "/" + q
	}
	return p
}

// result adds the steps of a form that has no reduction, and returns the expression for y.
func (s *script) result(f Form, u string) string {
	if f.power == 3 && s.Grouping != PowerFirst && s.Grouping != InputFirst {
		return s.last(u, s.kernel(u+"*"+u), u)
	}
	t := u
	if f.squared && (s.r.Degree().Size() > 1 || f.power == 3) {
		t = s.Let("t", u+"*"+u)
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
		outer, inner = s.Let("v", u+"*"+t), ""
	case s.Grouping == InputFirst:
		outer, inner = t, u
	}
	w := s.times(inner, p, q)
	if w != p {
		w, s.hasKernel = s.Let("w", w), f.squared && inner == ""
	}
	switch {
	case !f.constant:
		return s.last(outer, w, u)
	case oneFirst:
		return s.last(outer, w, "1 + "+u)
	}
	return "1 + " + steptext.Group(s.last(outer, w, u))
}
