package fit

import (
	"fmt"
	"math"
	"math/big"

	"everyfloat.example/everyfloat/internal/fit/steptext"
	"everyfloat.example/everyfloat/ranges"
)

// The reductions of log, log10 and log1p in float32: x = 2^k·(1 + f), and log(1 + f) = 2·atanh(s) for s = f/(2 + f).

func logFamily(region ranges.Set, near, anywhere Form) Family {
	twiceAtanh := func(k int64) *big.Rat { return big.NewRat(k%2*min(k, 2), max(k, 1)) } // 2·atanh(s) - s, to suit the form
	return Family{
		Regions: []Region{{region, []Form{near}}},
		Forms:   []Form{near, anywhere},
		Ideal:   Spec{Form: XPlusX3R, Hi: 0.1716, F: series(twiceAtanh)},
	}
}

func logTerms(f, scale float64) (lead, factor, t float64) {
	s := f / (2 + f)
	return 2 * s * scale, s * s * s * scale, s * s
}

// logParts adds h = f²/2 and s, and returns v, so that log(1 + f) is f - h + s·v.
func (s *script) logParts(f string) (v string) {
	s.Let("s", f+"/(2 + "+f+")")
	w := s.kernel("s*s")
	s.Let("h", "0.5*"+f+"*"+f)
	return "h + " + w
}

// logSum returns log(1 + f) + k·ln 2 + c. An empty k or c is zero.
func logSum(s *script, f, k, c string) string {
	v := s.logParts(f)
	if k == "" {
		return pick(s, steptext.MulSub("s", v, "h", s.FusedLast)+" + "+f, f+" - ("+steptext.NegMulAdd("s", v, "h", s.FusedLast)+")")
	}
	small := s.logTail(k, c)
	sum := steptext.MulAdd("s", v, small, s.FusedLast)
	return pick(s, sum+" - h + "+f+" + k*ln2", "k*ln2 - ((h - ("+sum+")) - "+f+")")
}

// logTail adds the small part of k·ln 2 + c.
func (s *script) logTail(k, c string) string {
	s.split("ln2", ln2Splits())
	if c == "" {
		return s.Let("small", k+"*ln2_tail")
	}
	return s.Let("small", steptext.MulAdd(k, "ln2_tail", c, s.FusedLast))
}

// log10Sum is logSum in base 10. It splits the natural logarithm, so that the largest product is exact.
func log10Sum(s *script, f, k, _ string) string {
	v := s.logParts(f)
	s.Let("hi", "chop("+f+" - h, 12)")
	s.Let("lo", steptext.MulAdd("s", v, f+" - hi - h", s.FusedLast))
	s.split("log10_e", splits(math.Log10E, 12))
	sum := "(lo + hi)*log10_e_tail + lo*log10_e + hi*log10_e"
	if k == "" {
		return sum
	}
	s.split("log10_2", Log10Of2Splits())
	return k + "*log10_2_tail + " + sum + " + " + k + "*log10_2"
}

type logWriter func(s *script, f, k, c string) string

func logNear(scale float64, sum logWriter) Form {
	return reduced("log-ratio", reduction{
		formula: "2*s + s*t*R(t), t = s^2, s = (x - 1)/(x + 1)",
		inputs:  [2]float32{0.5, 2},
		terms:   func(x float64) (lead, factor, t float64) { return logTerms(x-1, scale) },
		write:   func(s *script, _ string) string { return sum(s, s.Let("f", "x - 1"), "", "") },
	})
}

// splitExponent adds k and f, for which u·2^-shift is 2^k·(1 + f). Libraries round the least 1 + f each in their own way.
func (s *script) splitExponent(u string, shift int) {
	const root = 0x3f3504f3 // of a half
	least := pick(s, root, root+1, root+2, root+3, root+4, root+5, 0x3f2aaaab, 0x3f400000)
	s.Let("moved", fmt.Sprintf("to_bits(%s) - %#x", u, least))
	if shift == 0 {
		s.Let("k", "float32(moved >> 23)")
	} else {
		s.Let("k", fmt.Sprintf("float32((moved >> 23) - %d)", shift))
	}
	s.Let("f", fmt.Sprintf("float32_from_bits((moved & 0x7fffff) + %#x) - 1", least))
}

func logReduced(sum logWriter) Form {
	return reduced("log-reduced", reduction{
		formula: "k*log(2) + log(1 + f), x = 2^k*(1 + f)",
		inputs:  [2]float32{math.SmallestNonzeroFloat32, math.MaxFloat32},
		write: func(s *script, x string) string {
			if pick(s, false, true) {
				s.note("for a subnormal")
				s.splitExponent("x*0x1p25", 25)
			} else {
				s.splitExponent(x, 0)
			}
			return sum(s, "f", "k", "")
		},
	})
}

var log1pNear = reduced("log1p-ratio", reduction{
	formula: "2*s + s*t*R(t), t = s^2, s = x/(2 + x)",
	inputs:  [2]float32{-0.5, 1},
	terms:   func(x float64) (lead, factor, t float64) { return logTerms(x, 1) },
	write:   func(s *script, x string) string { return logSum(s, x, "", "") },
})

// reduceOnePlus adds k and f, and returns the c that makes up for the rounding of 1 + x, if there is one.
func (s *script) reduceOnePlus() (c string) {
	way := pick(s, 0, 1, 2, 3)
	if way == 3 {
		s.note("without the 1")
		s.splitExponent("x", 0)
		return ""
	}
	s.splitExponent(s.Let("u", "1 + x"), 0)
	if way == 2 {
		s.note("without a correction")
		return ""
	}
	return s.Let("c", []string{"(x - (u - 1))/u", "(1 - (u - x))/u"}[way])
}

var log1pReduced = reduced("log1p-reduced", reduction{
	formula: "k*log(2) + log(1 + f) + c, 1 + x = 2^k*(1 + f)",
	inputs:  [2]float32{-1, math.MaxFloat32},
	write:   func(s *script, _ string) string { return logSum(s, "f", "k", s.reduceOnePlus()) },
})
