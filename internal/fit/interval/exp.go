package interval

import (
	"fmt"
	"math"
	"sync"

	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/fit/interval/barrier"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/ranges"
)

// exponential is the base of a power.
type exponential float64

const (
	exp   exponential = math.E
	exp2  exponential = 2
	exp10 exponential = 10

	expTableBits = 10
)

// log2Of returns the logarithm to base 2 of e, 2 or 10.
func log2Of(base float64) ball.Real {
	natural := precise(1)
	if base != math.E {
		natural = precise(base).Log()
	}
	return natural.Div(ball.Ln2.Like(natural))
}

// powersOfTwo holds 2^(i/n), for the largest table's n.
var powersOfTwo = sync.OnceValue(func() (powers [1 << expTableBits]float64) {
	power := precise(1)
	ratio := ball.Ln2.Like(power).Scale(-expTableBits).Exp()
	for i := range powers {
		powers[i], power = rounded(power), power.Mul(ratio)
	}
	return powers
})

func (e exponential) base() *expBase {
	exact := log2Of(float64(e))
	base := &expBase{log2: rounded(exact)}
	base.hi, base.lo = split(precise(1).Div(exact), 32)
	return base
}

func (e exponential) family() *family {
	base := e.base()
	return &family{
		about:     "power of two times a polynomial",
		reference: func(x float64) float64 { return math.Exp(x * base.log2 * math.Ln2) },
		inputs:    base.inputs(),
		trivial:   magnitudes(0, math.Float32bits(0x1p-34)),
		literal:   func(_, y float32) bool { return y == 1 || y == math.SmallestNonzeroFloat32 },
		noise:     func(x, v float64) float64 { return 0x1p-52 * (4 + math.Abs(x)*base.log2) * math.Abs(v) },
		search:    base.search,
	}
}

type expBase struct {
	log2   float64
	hi, lo float64 // add up to 1/log2
}

// inputs go a little past where every result overflows or underflows.
func (b *expBase) inputs() ranges.Set { return magnitudes(0, math.Float32bits(float32(152/b.log2))) }

func (b *expBase) search(f *fitter, pool []observation) *candidate {
	for bits := range expTableBits + 1 {
		// Terms beyond this degree would be lost in noise.
		most := 2
		for most < 12 && math.Pow(math.Ldexp(math.Ln2, -bits), float64(most+1)) > 0x1p-53*factorial(most+1) {
			most++
		}
		for _, shifted := range []bool{true, false} {
			largest := expForm{expBase: b, bits: bits, degree: most, free: true, shifted: shifted}
			if f.fit(largest, pool) == nil {
				continue
			}
			return f.first(2*2, 2*most+1, pool, func(i int) form {
				e := largest
				e.degree, e.free = i/2, i%2 == 1
				return e
			})
		}
	}
	return nil
}

// expForm is 2^(k/n) from a table of n entries, times a polynomial in what k leaves.
type expForm struct {
	*expBase
	bits, degree int
	free         bool // the constant term need not be 1
	shifted      bool // k is rounded in the current mode, and not always to nearest
	remainder    remainder
	order        order
}

func (e expForm) String() string {
	if e.bits == 0 {
		return fmt.Sprintf("a power of two and a polynomial of degree %d, in float64", e.degree)
	}
	return fmt.Sprintf("a table of %d powers of two and a polynomial of degree %d, in float64", 1<<e.bits, e.degree)
}

func (e expForm) firstPower() int {
	if e.free {
		return 0
	}
	return 1
}

func (e expForm) unknowns() int         { return e.degree + 1 - e.firstPower() }
func (e expForm) stepLimits() []float64 { return nil }

// series is in units of the table's step.
func (e expForm) series() series {
	return newSeries(e.firstPower(), e.degree, -0.5, 0.5, func(power int) float64 {
		return math.Pow(math.Ldexp(math.Ln2, -e.bits), float64(power)) / factorial(power)
	})
}

// scale is how many of the table's steps make one unit of x.
func (e expForm) scale() float64 { return math.Ldexp(e.log2, e.bits) }

// unit is how many of the table's steps make one unit of r.
func (e expForm) unit() float64 {
	if e.remainder == splitRemainder {
		return e.scale()
	}
	return 1
}

func (e expForm) gradient([]float64) gradient {
	series, unit := e.series(), e.unit()
	return func(step func(string) float64) []barrier.Term {
		r, factor := step("r")*unit, step("power")
		if !e.free {
			factor *= r
		}
		return series.gradient(nil, 0, r, factor)
	}
}

func (e expForm) variants() (all []form) {
	for _, e.order = range orders {
		for e.remainder = plainRemainder; e.remainder <= splitRemainder; e.remainder++ {
			if e.remainder == plainRemainder || e.log2 != 1 { // in base 2 all are exact
				all = append(all, e)
			}
		}
	}
	return all
}

func (e expForm) proposals(unknowns []float64) []proposal.Proposal {
	p := proposal.Proposal{Method: e.String(), Inputs: e.inputs()}
	s := &script{order: e.order}
	values := e.series().coefficients(unknowns)
	for i := range values {
		values[i] *= math.Pow(e.unit(), float64(i+e.firstPower()))
	}
	names := s.constants("c", e.firstPower(), 1, values)
	if !e.free {
		names = append([]string{"1"}, names...)
	}
	e.reduce(s)
	s.Let("k", "int(kd)")
	if e.bits == 0 {
		s.Let("power", "float64_from_bits((k + 1023) << 52)")
	} else {
		powers, all := make([]float64, 1<<e.bits), powersOfTwo()
		for i := range powers {
			powers[i] = all[i<<(expTableBits-e.bits)]
		}
		p.Tables = append(p.Tables, table("exp_table", powers))
		s.Letf("power", "float64_from_bits(to_bits(exp_table[k & %d]) + ((k >> %d) << 52))", len(powers)-1, e.bits)
	}
	s.Let("p", s.polynomial("r", names))
	s.Let("v", "power*p")
	s.Let("y", "float32(v)")
	p.Steps = s.String()
	return []proposal.Proposal{p}
}

// reduce writes the steps to kd and r.
func (e expForm) reduce(s *script) {
	s.Let("xd", "float64(x)")
	z := "xd"
	if e.scale() != 1 {
		z = "z"
		s.Letf(z, "xd*%s", s.constant("scale", e.scale()))
	}
	if e.shifted {
		s.Letf("kd", "(%s + %s) - shift", z, s.constant("shift", shift))
	} else {
		s.Letf("kd", "round(%s)", z)
	}
	switch e.remainder {
	case plainRemainder:
		s.Letf("r", "%s - kd", z)
	case fusedRemainder:
		s.Let("r", "fma(xd, scale, -kd)")
	case splitRemainder:
		s.Letf("r", "(xd - kd*%s) - kd*%s", s.constant("step_hi", math.Ldexp(e.hi, -e.bits)), s.constant("step_lo", math.Ldexp(e.lo, -e.bits)))
	}
}
