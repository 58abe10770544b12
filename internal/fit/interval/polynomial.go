package interval

import (
	"fmt"

	"everyfloat.example/everyfloat/internal/fit/interval/barrier"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/ranges"
)

// polynomialForm is a polynomial about a centre, with no reduction. It tells whether some outputs are smooth.
type polynomialForm struct {
	inputs ranges.Set
	centre float64
	series series
}

func (p polynomialForm) String() string {
	return fmt.Sprintf("a polynomial of degree %d, in float64", p.unknowns()-1)
}

func (p polynomialForm) unknowns() int         { return len(p.series.taylor) }
func (p polynomialForm) stepLimits() []float64 { return nil }
func (p polynomialForm) variants() []form      { return nil }

func (p polynomialForm) gradient([]float64) gradient {
	return func(step func(string) float64) []barrier.Term { return p.series.gradient(nil, 0, step("r"), 1) }
}

func (p polynomialForm) proposals(unknowns []float64) []proposal.Proposal {
	s := &script{}
	names := s.constants("c", 0, 1, p.series.coefficients(unknowns))
	s.Letf("r", "float64(x) - %s", s.constant("centre", p.centre))
	s.Let("v", s.horner("r", names))
	s.Let("y", "float32(v)")
	return []proposal.Proposal{{Method: p.String(), Inputs: p.inputs, Steps: s.String()}}
}
