package interval

import (
	"fmt"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/interval/barrier"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// logarithm is the base of a logarithm.
type logarithm float64

const (
	log   logarithm = math.E
	log2  logarithm = 2
	log10 logarithm = 10

	logTableBits = 8
	rootHalf     = 0x3f3504f3 // the pattern of √½
)

var positives = ranges.Span(1, number.Infinity)

func (l logarithm) base() *logBase {
	unit := log2Of(float64(l))
	return &logBase{ofTwo: rounded(precise(1).Div(unit)), ofE: rounded(log2Of(math.E).Div(unit))}
}

func (l logarithm) family() *family {
	base := l.base()
	return &family{
		about:     "logarithm by a table and a polynomial",
		reference: func(x float64) float64 { return base.ofE * math.Log(x) },
		inputs:    positives,
		dense:     binadeNearOne,
		noise:     func(_, v float64) float64 { return 0x1p-52 * (1 + 3*math.Abs(v)) },
		search:    base.search,
	}
}

// binadeNearOne picks the most precise outputs of each entry of a table.
func binadeNearOne(inputs ranges.Set) ranges.Set {
	all := inputs.Bounds()
	lo := max(all.Lo, min(rootHalf+fit.Binade, max(all.Hi, fit.Binade))-fit.Binade)
	return inputs.Intersect(ranges.Span(lo, lo+fit.Binade))
}

// logBase holds two logarithms.
type logBase struct{ ofTwo, ofE float64 }

func (b *logBase) search(f *fitter, pool []observation) *candidate {
	largest := []logForm{{logBase: b, odd: true, degree: 17}, {logBase: b, degree: 16}}
	for bits := 1; bits <= logTableBits; bits++ {
		// Terms beyond this degree would be lost in noise.
		largest = append(largest, logForm{logBase: b, bits: bits, degree: min(48/(bits+1), 10)})
	}
	for _, l := range largest {
		if c := (&phaseSearch{fitter: f, largest: l, pool: pool}).run(); c != nil {
			return c
		}
	}
	return nil
}

// logForm writes x as 2^k × z, with z from an offset up to twice that. A table splits that range evenly by its bits,
// and each subinterval has its own 1/c and log c. Then log x is k log 2 + log c + a polynomial in z/c - 1.
type logForm struct {
	*logBase
	bits, degree int
	// phase is how many patterns above 1 a subinterval starts. Which subinterval starts at the offset changes only noise.
	phase uint32
	odd   bool // there is no table, and the polynomial is odd in (z-1)/(z+1)
	order order
}

func (l logForm) String() string {
	switch {
	case l.odd:
		return fmt.Sprintf("an odd polynomial of degree %d in (z-1)/(z+1), in float64", l.degree)
	case l.bits == 0:
		return fmt.Sprintf("a polynomial of degree %d in z-1, in float64", l.degree)
	}
	return fmt.Sprintf("a table of %d logarithms and a polynomial of degree %d, in float64", 1<<l.bits, l.degree)
}

// width is the number of patterns in a subinterval.
func (l logForm) width() uint32 { return fit.Binade >> l.bits }

func (l logForm) offset() uint32 {
	if l.bits == 0 {
		return fit.One - fit.Binade + l.phase
	}
	return (rootHalf+l.width()/2-l.phase)/l.width()*l.width() + l.phase
}

// stride is the step between powers.
func (l logForm) stride() int {
	if l.odd {
		return 2
	}
	return 1
}

// terms counts those after the first.
func (l logForm) terms() int { return (l.degree - 1) / l.stride() }

func (l logForm) withTerms(n int) logForm {
	l.degree = 1 + n*l.stride()
	return l
}

// exactSlope says that the first term is known. In another base than e it is rounded, and so may be tuned.
func (l logForm) exactSlope() bool { return l.ofE == 1 }

func (l logForm) series() series {
	first, lo, hi := 0, -0.5/float64(int(1)<<l.bits), 0.5/float64(int(1)<<l.bits)
	if l.exactSlope() {
		first = 1
	}
	if l.odd {
		return newSeries(first, l.terms(), 0, 0.04, func(i int) float64 { return 2 * l.ofE / float64(2*i+1) })
	}
	if l.bits == 0 {
		lo, hi = number.Float32Value(l.offset())-1, number.Float32Value(l.offset()+fit.Binade)-1
	}
	return newSeries(first, l.terms(), lo, hi, func(i int) float64 { return l.ofE * float64(1-i%2*2) / float64(i+1) })
}

// tableUnknowns come first. Each entry has a relative change to 1/c, and then what is added to the true log c.
func (l logForm) tableUnknowns() int {
	if l.bits == 0 {
		return 0
	}
	return 2 << l.bits
}

func (l logForm) unknowns() int { return l.tableUnknowns() + len(l.series().taylor) }

func (l logForm) stepLimits() []float64 {
	if l.bits == 0 {
		return nil
	}
	stepLimits := make([]float64, l.unknowns())
	for i := 0; i < l.tableUnknowns(); i += 2 {
		stepLimits[i] = math.Ldexp(0.125, -l.bits)
	}
	return stepLimits
}

// centre returns the first guess at an entry's c. Next to 1 it is exactly 1, or else small results would be poor.
func (l logForm) centre(entry int) float64 {
	lo := l.offset() + uint32(entry)*l.width()
	if lo <= fit.One && fit.One <= lo+l.width() {
		return 1
	}
	return number.Float32Value(lo + l.width()/2)
}

func (l logForm) tables(unknowns []float64) (invc, logc []float64) {
	for i := range l.tableUnknowns() / 2 {
		invc = append(invc, (1+unknowns[2*i])/l.centre(i))
		logc = append(logc, unknowns[2*i+1]-l.ofE*math.Log(invc[i]))
	}
	return invc, logc
}

func (l logForm) gradient(unknowns []float64) gradient {
	series, first := l.series(), l.tableUnknowns()
	coefficients := series.coefficients(unknowns[first:])
	if l.exactSlope() {
		coefficients = slices.Insert(coefficients, 0, 1)
	}
	return func(step func(string) float64) (terms []barrier.Term) {
		r := step("r")
		if l.bits > 0 {
			if entry := int((math.Float32bits(float32(step("z"))) - l.offset()) / l.width()); l.centre(entry) != 1 {
				slope := 0.0
				for i, c := range slices.Backward(coefficients) {
					slope = slope*r + float64(i+1)*c
				}
				terms = []barrier.Term{
					{Index: 2 * entry, Value: ((1+r)*slope - l.ofE) / (1 + unknowns[2*entry])},
					{Index: 2*entry + 1, Value: 1},
				}
			}
		}
		t, factor := r, r
		if l.odd {
			t *= r
		}
		if l.exactSlope() {
			factor *= t
		}
		return series.gradient(terms, first, t, factor)
	}
}

func (l logForm) variants() (all []form) {
	for _, l.order = range orders {
		all = append(all, l)
	}
	return all
}

func (l logForm) proposals(unknowns []float64) []proposal.Proposal {
	p := proposal.Proposal{Method: l.String(), Inputs: positives}
	s := &script{order: l.order}
	values := l.series().coefficients(unknowns[l.tableUnknowns():])
	names := s.constants("c", l.degree-(len(values)-1)*l.stride(), l.stride(), values)
	// As float64s, subnormal inputs need no scaling.
	s.Let("ix", "to_bits(float64(x))")
	offset := number.Float32Value(l.offset())
	s.Letf("above", "ix - %#x # the bits of %.9g", math.Float64bits(offset), offset)
	s.Let("k", "above >> 52")
	s.Let("z", "float64_from_bits(ix - (k << 52))")
	whole := "float64(k)"
	if l.ofTwo != 1 {
		s.constant("log_of_2", l.ofTwo)
	}
	switch {
	case l.bits > 0:
		invc, logc := l.tables(unknowns)
		p.Tables = append(p.Tables, table("log_invc", invc), table("log_logc", logc))
		s.Letf("i", "above >> %d", 52-l.bits)
		s.Letf("invc", "log_invc[i & %d]", len(invc)-1)
		s.Letf("logc", "log_logc[i & %d]", len(invc)-1)
		if s.fused {
			s.Let("r", "fma(z, invc, -1)")
		} else {
			s.Let("r", "z*invc - 1")
		}
		if whole = "logc + float64(k)"; l.ofTwo != 1 {
			whole = s.mulAdd("float64(k)", "log_of_2", "logc")
		}
	case l.odd:
		s.Let("r", "(z - 1)/(z + 1)")
	default:
		s.Let("r", "z - 1")
	}
	if l.bits == 0 && l.ofTwo != 1 {
		whole += "*log_of_2"
	}
	s.Let("base", whole)
	l.sum(s, names)
	s.Let("y", "float32(v)")
	p.Steps = s.String()
	return []proposal.Proposal{p}
}

// sum writes the steps from base and r to v.
func (l logForm) sum(s *script, names []string) {
	t, slope := "r", "1"
	if l.odd {
		t, slope = "r2", "2"
		s.Let(t, "r*r")
	}
	if !l.exactSlope() {
		slope, names = names[0], names[1:]
	}
	if !s.apart {
		s.Let("p", s.horner(t, slices.Insert(names, 0, slope)))
		s.Let("v", s.mulAdd("r", "p", "base"))
		return
	}
	linear := "base + r"
	if slope != "1" {
		linear = s.mulAdd("r", slope, "base")
	}
	s.Let("p", s.horner(t, names))
	s.Let("v", s.mulAdd("r*"+t, "p", linear))
}
