package interval

import (
	"fmt"
	"math"

	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/fit/steptext"
)

// order is how a polynomial is evaluated. It changes only noise.
type order struct {
	fused bool
	apart bool // the two leading terms are added first, and the rest to them
}

var orders = []order{{}, {apart: true}, {fused: true}, {fused: true, apart: true}}

// remainder is a way to take a multiple of a constant from the argument.
type remainder int

const (
	plainRemainder remainder = iota
	fusedRemainder
	splitRemainder // with the constant in two parts
)

// Adding shift and taking it away rounds to an integer, in the current mode.
const shift = 0x1.8p52

// script writes steps in one order of evaluation.
type script struct {
	order
	steptext.Steps
}

func (s *script) constant(name string, v float64) string { return s.Let(name, steptext.Float64(v)) }

// constants names coefficients by their powers, which go from first in steps of stride.
func (s *script) constants(prefix string, first, stride int, values []float64) (names []string) {
	for i, v := range values {
		names = append(names, s.constant(fmt.Sprint(prefix, first+i*stride), v))
	}
	return names
}

func (s *script) mulAdd(a, b, c string) string { return steptext.MulAdd(a, b, c, s.fused) }

func (s *script) horner(t string, coefficients []string) string {
	return steptext.Horner(coefficients, t, s.fused)
}

func (s *script) polynomial(t string, coefficients []string) string {
	if !s.apart || len(coefficients) < 3 {
		return s.horner(t, coefficients)
	}
	return s.mulAdd(t+"*"+t, s.horner(t, coefficients[2:]), s.horner(t, coefficients[:2]))
}

func table(name string, values []float64) model.Table {
	t := model.Table{Name: name, Type: "float64"}
	for _, v := range values {
		t.Values = append(t.Values, steptext.Hex(v))
	}
	return t
}

// precise is v with enough bits that any constant computed from it rounds correctly.
func precise(v float64) ball.Real { return ball.Precise(v, 128) }

func rounded(x ball.Real) float64 {
	v, _ := x.Centre().Float64()
	return v
}

// split returns the leading bits of x, and the rest.
func split(x ball.Real, bits int) (hi, lo float64) {
	fraction, exponent := math.Frexp(rounded(x))
	hi = math.Ldexp(math.Trunc(math.Ldexp(fraction, bits)), exponent-bits)
	return hi, rounded(x.Plus(-hi))
}
