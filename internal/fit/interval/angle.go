package interval

import (
	"fmt"
	"math"

	"everyfloat.example/everyfloat/internal/fit/interval/barrier"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/internal/number"
)

// circular is a function of an angle, or the kernel of that name.
type circular int

const (
	sine circular = iota
	cosine
	tangent
)

func (c circular) String() string { return [...]string{"sin", "cos", "tan"}[c] }

func (c circular) family() *family {
	return &family{
		about:     "polynomial in a reduced angle",
		reference: [...]func(float64) float64{math.Sin, math.Cos, math.Tan}[c],
		inputs:    magnitudes(0, number.Infinity),
		trivial:   magnitudes(0, math.Float32bits(0x1p-14)),
		symmetric: true,
		literal:   func(x, y float32) bool { return y == x || y == 1 && math.Abs(float64(x)) < 0.5 },
		noise: func(x, v float64) float64 {
			slope := 1.0
			if c == tangent {
				slope += v * v
			}
			return 0x1p-50*math.Abs(v) + slope*reductionNoise(math.Abs(x))
		},
		boundary: [...]float64{1 / math.Sqrt2, 1 / math.Sqrt2, 1}[c],
		search:   c.search,
	}
}

func (c circular) search(f *fitter, pool []observation) *candidate {
	placements := []signs{{}}
	if f.directed {
		placements = c.placements()
	}
	for _, signs := range placements {
		a := angleForm{function: c, signs: signs, reduction: reductions[0], terms: [3]int{sine: 7, cosine: 8}}
		if c == tangent {
			a.terms = [3]int{tangent: 14}
		}
		best := f.fit(a, pool)
		for kernel := 0; kernel < len(a.terms) && best != nil; kernel++ {
			lower := f.first(1, a.terms[kernel]-1, pool, func(n int) form {
				b := a
				b.terms[kernel] = n
				return b
			})
			if lower != nil {
				best, a = lower, lower.form.(angleForm)
			}
		}
		if best != nil {
			return best
		}
	}
	return nil
}

// signs says which signs are applied after the last rounding, which shows only in directed modes.
type signs struct {
	sine, cosine bool // that of the quadrant, to each kernel
	input        bool // the steps work on |x|
}

func (c circular) placements() (all []signs) {
	if c == tangent {
		return []signs{{}, {input: true}}
	}
	for _, input := range []bool{false, true} {
		all = append(all, signs{false, false, input}, signs{false, true, input}, signs{true, true, input}, signs{true, false, input})
	}
	return all
}

// angleForm takes a multiple of π/2 from x, and gives the rest to the kernel for that quadrant.
type angleForm struct {
	function  circular
	terms     [3]int // of each kernel, after its first
	signs     signs
	reduction reduction
	order     order
}

func (a angleForm) String() string {
	if a.function == tangent {
		return a.alone()
	}
	return fmt.Sprintf("kernels of degrees %d and %d, in float64", a.degree(sine), a.degree(cosine))
}

// alone describes the function's own kernel.
func (a angleForm) alone() string {
	return fmt.Sprintf("a kernel of degree %d, in float64", a.degree(a.function))
}

func (a angleForm) degree(kernel circular) int {
	if kernel == cosine {
		return 2 * a.terms[kernel]
	}
	return 2*a.terms[kernel] + 1
}

func (a angleForm) unknowns() int { return a.terms[sine] + a.terms[cosine] + a.terms[tangent] }

// first returns the index of a kernel's first unknown.
func (a angleForm) first(kernel circular) int {
	if kernel == cosine {
		return a.terms[sine]
	}
	return 0
}

func (a angleForm) stepLimits() []float64 {
	if a.function == tangent { // because of -1/t
		return make([]float64, a.unknowns())
	}
	return nil
}

// series is in the square of the angle.
func (a angleForm) series(kernel circular) series {
	return newSeries(1, a.terms[kernel], 0, math.Pi*math.Pi/16, kernel.taylor)
}

// taylor returns the coefficient of the ith term after the first.
func (c circular) taylor(i int) float64 {
	switch c {
	case sine:
		return float64(1-i%2*2) / factorial(2*i+1)
	case cosine:
		return float64(1-i%2*2) / factorial(2*i)
	}
	t := make([]float64, i+1) // from tan' = 1 + tan²
	t[0] = 1
	for n := 1; n <= i; n++ {
		for j := range n {
			t[n] += t[j] * t[n-1-j] / float64(2*n+1)
		}
	}
	return t[i]
}

func (a angleForm) gradient([]float64) gradient {
	series := [...]series{a.series(sine), a.series(cosine), a.series(tangent)}
	return func(step func(string) float64) []barrier.Term {
		r, v, kernel, odd := step("xd"), step("v"), a.function, false
		if math.Abs(r) > math.Pi/4 {
			r, odd = step("r"), int(step("kd"))%2 != 0
		}
		if odd && kernel != tangent {
			kernel = cosine - kernel
		}
		factor := math.Copysign(r*r, v)
		if kernel != cosine {
			factor *= math.Abs(r)
		}
		if odd && kernel == tangent {
			factor *= -v * v
		}
		return series[kernel].gradient(nil, a.first(kernel), r*r, factor)
	}
}

func (a angleForm) variants() (all []form) {
	for _, a.order = range orders {
		for _, a.reduction = range reductions {
			all = append(all, a)
		}
	}
	return all
}

func (a angleForm) proposals(unknowns []float64) []proposal.Proposal {
	var routines [3]model.Routine
	for kernel, n := range a.terms {
		if n > 0 {
			routines[kernel] = a.kernel(circular(kernel), unknowns)
		}
	}
	own := routines[a.function : a.function+1]
	both := routines[:tangent]
	if a.function == tangent {
		both = own
	}
	limit := math.Float32bits(a.reduction.limit)
	return []proposal.Proposal{
		{
			Method: a.alone(), Inputs: magnitudes(0, aboveQuarterPi),
			Steps: a.steps(nil), Shared: model.Shared{Routines: own},
		},
		{
			Method: a.String() + ", after " + a.reduction.String(), Inputs: magnitudes(aboveQuarterPi, limit),
			Steps: a.steps(a.reduction.write), Shared: model.Shared{Routines: both},
		},
		{
			Method: a.String() + ", after reduction by a table of 2/π", Inputs: magnitudes(limit, number.Infinity),
			Steps: a.steps(reduceLarge), Shared: model.Shared{Routines: both, Tables: []model.Table{twoOverPi()}},
		},
	}
}

func (a angleForm) kernel(kernel circular, unknowns []float64) model.Routine {
	s := &script{order: a.order}
	values, prefix := a.series(kernel).coefficients(unknowns[a.first(kernel):]), kernel.String()[:1]
	if kernel == cosine {
		names := s.constants(prefix, 2, 2, values)
		s.Let("z", "x*x")
		s.Let("y", s.polynomial("z", append([]string{"1"}, names...)))
	} else {
		names := s.constants(prefix, 3, 2, values)
		s.Let("z", "x*x")
		s.Let("cube", "x*z")
		if s.apart && len(names) > 1 {
			s.Let("y", s.mulAdd("cube*z", s.horner("z", names[1:]), s.mulAdd("cube", names[0], "x")))
		} else {
			s.Let("y", s.mulAdd("cube", s.horner("z", names), "x"))
		}
	}
	return model.Routine{Name: kernel.String() + "_kernel", Type: "float64", Steps: s.String()}
}

// steps takes what writes the steps from xd to kd and r, or nil for angles that need none.
func (a angleForm) steps(reduce func(*script)) string {
	s := &script{}
	if a.signs.input {
		s.Let("xd", "float64(abs(x))")
	} else {
		s.Let("xd", "float64(x)")
	}
	result := "float32(v)"
	switch {
	case reduce == nil:
		s.Letf("v", "%v_kernel(xd)", a.function)
	case a.function == tangent:
		reduce(s)
		s.Let("t", "tan_kernel(r)")
		s.Let("v", "where(int(kd) & 1, -1/t, t)")
	default:
		reduce(s)
		result = a.quadrants(s)
	}
	if a.signs.input && a.function != cosine {
		s.Let("of_magnitude", result)
		result = "where(to_bits(x) & 0x80000000, -of_magnitude, of_magnitude)"
	}
	s.Let("y", result)
	return s.String()
}

// quadrants writes the steps from kd and r to v, and returns the result.
func (a angleForm) quadrants(s *script) string {
	s.Let("quadrant", [...]string{sine: "int(kd) & 3", cosine: "(int(kd) + 1) & 3"}[a.function])
	even, odd := "sin_kernel(r)", "cos_kernel(r)"
	if !a.signs.sine {
		even = "sin_kernel(where(quadrant & 2, -r, r))"
	}
	if !a.signs.cosine {
		s.Let("cosine", odd)
		odd = "where(quadrant & 2, -cosine, cosine)"
	}
	s.Letf("v", "where(quadrant & 1, %s, %s)", odd, even)
	var flipped string
	switch {
	case a.signs.sine && a.signs.cosine:
		flipped = "quadrant & 2"
	case a.signs.sine:
		flipped = "quadrant == 2"
	case a.signs.cosine:
		flipped = "quadrant == 3"
	default:
		return "float32(v)"
	}
	s.Let("rounded", "float32(v)")
	return fmt.Sprintf("where(%s, -rounded, rounded)", flipped)
}
