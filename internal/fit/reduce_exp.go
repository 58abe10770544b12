package fit

import (
	"fmt"
	"math"
	"math/big"

	"everyfloat.example/everyfloat/internal/fit/steptext"
)

// The reductions of exp and expm1 in float32: x = k·ln 2 + r.

func expFamily() Family {
	return Family{
		Regions: []Region{{between(0x1p-6, 0.34), []Form{OnePlusXR, Plain, expRatioNear}}},
		Forms:   []Form{expRatioNear, expRatio, expPolynomial},
	}
}

func expm1Family() Family {
	return Family{
		Regions: []Region{{between(0x1p-6, 0.34), []Form{expm1Near, XPlusX2R}}},
		Forms:   []Form{expm1Near, expm1Reduced},
		// The kernel is in t = r²/2, which the form takes as the square of its argument.
		Ideal: Spec{Form: XPlusX3R, Hi: math.Ln2 / 2 / math.Sqrt2, F: idealExpm1},
	}
}

// reduceByLn2 adds the integer k, and r = hi - lo.
func (s *script) reduceByLn2() {
	s.constant("log2_e", math.Log2E)
	s.Let("k", "int("+steptext.MulAdd("log2_e", "x", pick(s, "0.5", "-0.5"), s.FusedLast)+")")
	s.split("ln2", ln2Splits())
	s.Let("hi", "x - float32(k)*ln2")
	s.Let("lo", "float32(k)*ln2_tail")
	s.Let("r", "hi - lo")
}

// powerOfTwo returns 2^k, for an integer expression from -126 to 127.
func powerOfTwo(k string) string { return fmt.Sprintf("float32_from_bits((127 + %s) << 23)", k) }

// scaled returns y·2^k with one rounding, for a k that may be beyond float32's exponents.
func (s *script) scaled(y string) string {
	s.Let("k_half", "k >> 1")
	return steptext.Group(y) + "*" + powerOfTwo("k_half") + "*" + powerOfTwo("k - k_half")
}

var expInputs = [2]float32{-104, 89}

var expPolynomial = reduced("exp-reduced", reduction{
	formula: "2^k*(1 + r + r^2*R(r)), r = x - k*ln(2)",
	inputs:  expInputs,
	write: func(s *script, _ string) string {
		s.reduceByLn2()
		return s.scaled(s.result(OnePlusXR, "r"))
	},
})

// With c = r - r²·R(r²), exp(r) is 1 + r + r·c/(2 - c).
var expRatioNear = reduced("exp-ratio", reduction{
	formula: "1 + x + x*c/(2 - c), c = x - t*R(t), t = x^2",
	inputs:  [2]float32{-0.5, 0.5},
	terms: func(x float64) (lead, factor, t float64) {
		c := 2 - 2*x/math.Expm1(x)
		slope := 2 * x / ((2 - c) * (2 - c))
		return math.Exp(x) + slope*(x-c), -slope * x * x, x * x
	},
	write: func(s *script, _ string) string {
		s.Let("c", "x - "+s.kernel("x*x"))
		return pick(s, "1 + (x*c/(2 - c) + x)", "1 - (x*c/(c - 2) - x)")
	},
})

var expRatio = reduced("exp-ratio-reduced", reduction{
	formula: "2^k*(1 + r + r*c/(2 - c)), c = r - t*R(t), t = r^2, r = x - k*ln(2)",
	inputs:  expInputs,
	write: func(s *script, _ string) string {
		s.reduceByLn2()
		s.Let("c", "r - "+s.kernel("r*r"))
		return s.scaled(pick(s, "1 + (r*c/(2 - c) - lo + hi)", "1 - ((lo - r*c/(2 - c)) - hi)"))
	},
})

// expm1Error adds t = r²/2, and the e for which expm1(r) is r + t - r·e.
func (s *script) expm1Error(r string) {
	s.Let("half_r", "0.5*"+r)
	s.Let("g", "1 + "+s.kernel(r+"*half_r"))
	s.Let("d", steptext.NegMulAdd("g", "half_r", "3", s.FusedLast))
	s.Let("e", "t*((g - d)/("+steptext.NegMulAdd(r, "d", "6", s.FusedLast)+"))")
}

// idealExpm1 returns u·g for t = u², where g = 6·(r/2·coth(r/2) - 1)/t and t = r²/2.
func idealExpm1(u float64, bits uint) *big.Float {
	number := func(v float64) *big.Float { return new(big.Float).SetPrec(bits + 8).SetFloat64(v) }
	quarter := number(u) // (r/2)²
	quarter.Mul(quarter, quarter).Quo(quarter, number(2))
	// Lambert's continued fraction.
	rest := number(61)
	for odd := 59.0; odd >= 3; odd -= 2 {
		rest.Add(number(odd), rest.Quo(quarter, rest))
	}
	return rest.Mul(number(u), rest.Quo(number(3), rest))
}

var expm1Near = reduced("expm1-ratio", reduction{
	formula: "x + t - x*t*(g - d)/(6 - x*d), d = 3 - g*x/2, g = 1 + t*R(t), t = x^2/2",
	inputs:  [2]float32{-0.5, 0.5},
	terms: func(x float64) (lead, factor, t float64) {
		t = x * x / 2
		at := func(g float64) float64 {
			d := 3 - g*x/2
			return x + t - x*t*(g-d)/(6-x*d)
		}
		// The result is nearly linear in g, so it is linearised about the exact g.
		const step = 0x1p-12
		g := 6 * (x/2/math.Tanh(x/2) - 1) / t
		slope := (at(g+step) - at(g-step)) / (2 * step)
		return at(g) + slope*(1-g), slope * t, t
	},
	write: func(s *script, x string) string {
		s.expm1Error(x)
		return "x - (" + steptext.MulSub(x, "e", "t", s.FusedLast) + ")"
	},
})

var expm1Reduced = reduced("expm1-reduced", reduction{
	formula: "2^k*(1 + expm1(r)) - 1, r = x - k*ln(2)",
	inputs:  [2]float32{-88, 89},
	write: func(s *script, _ string) string {
		s.reduceByLn2()
		s.Let("c", "(hi - r) - lo")
		s.expm1Error("r")
		s.Let("rest", "("+steptext.MulSub("r", "e - c", "c", s.FusedLast)+") - t") // expm1(r) is r - rest
		// Which sum loses least depends on k, and on r where k is 1.
		switch way := pick(s, 0, 1, 2, 3, 4); way {
		case 0:
			s.note("for k = -1")
			return "0.5*(r - rest) - 0.5"
		case 1:
			s.note("for k = 1")
			return "where(r < -0.25, -2*(rest - (r + 0.5)), 1 + 2*(r - rest))"
		case 2:
			s.note("with 1 taken off last")
			return s.scaled(pick(s, "r - rest + 1", "1 - (rest - r)")) + " - 1"
		case 3:
			s.note("for a small k")
			s.Let("most", "1 - "+powerOfTwo("-k"))
			return pick(s, "(r - rest + most)", "(most - (rest - r))") + "*" + powerOfTwo("k")
		}
		s.note("for a large k")
		return "(r - (rest + " + powerOfTwo("-k") + ") + 1)*" + powerOfTwo("k")
	},
})
