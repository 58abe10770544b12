package fit

import (
	"fmt"
	"math"
	"math/big"

	"everyfloat.example/everyfloat/internal/fit/steptext"
)

// The reductions of asin, acos and atan.

// The first choice of [AsinReduced] and of acos: what limits the error of the subtraction from π/2.
const (
	InFloat64     = iota
	InFloat32     // nothing limits it
	SplitConstant // π/2 is a head and a tail
	Compensated   // π/2 and the root are each a head and a tail
)

var (
	// AsinReduced is π/2 - 2·asin(s) for s = sqrt((1-x)/2), with asin(s) in the form XPlusX3R, whose R it shares.
	AsinReduced = asinReduced(math.Pi / 2)
	// With π/2 rounded to float32, every result shifts by a third of a ULP or more.
	asinRough = asinReduced(float64(float32(math.Pi / 2)))
)

func asinFamily() Family {
	return Family{
		Regions: []Region{{Inputs: between(0x1p-7, 0.5)}, {between(0.5, 1), []Form{AsinReduced, asinRough}}},
		Forms:   []Form{XPlusX3R, AsinReduced},
	}
}

func acosFamily() Family {
	return Family{
		Regions: []Region{{between(0.5, 1), []Form{acosHigh}}, {between(0x1p-3, 0.5).Union(between(-0.5, -0x1p-3)), []Form{acosMiddle}}},
		Forms:   []Form{acosMiddle, acosHigh, acosLow},
	}
}

func atanFamily() Family {
	return Family{
		Regions: []Region{{Inputs: between(0x1p-7, 0.41)}},
		Forms:   []Form{XPlusX3R, atanReduced},
		Ideal: Spec{Form: XPlusX3R, Hi: 7.0 / 16, F: series(func(k int64) *big.Rat {
			return big.NewRat([]int64{0, 1, 0, -1}[k%4], max(k, 1))
		})},
	}
}

const halfPi64 = "1.5707963267948966"

func asinReduced(halfPi float64) Form {
	return reduced("asin-reduced", reduction{
		formula: "pi/2 - 2*(s + s*t*R(t)), s = sqrt(t), t = (1 - x)/2",
		inputs:  [2]float32{0.25, 1},
		terms: func(x float64) (lead, factor, t float64) {
			t = (1 - x) / 2
			return halfPi - 2*math.Sqrt(t), -2 * math.Sqrt(t) * t, t
		},
		write: writeAsin,
		wide:  true,
	})
}

func writeAsin(s *script, x string) string {
	w := s.kernel("(1 - " + x + ")*0.5")
	if s.Wide {
		return halfPi64 + " - 2*" + steptext.Group(steptext.MulAdd(s.Let("s", "sqrt(t)"), w, "s", false))
	}
	kind := pick(s, InFloat64, InFloat32, SplitConstant, Compensated)
	s.note([...]string{"reduced in float64", "reduced in float32", "pi/2 split", "pi/2 and the root split"}[kind])
	asin := s.root(kind)
	switch kind {
	case InFloat64:
		return "float32(" + halfPi64 + " - 2*" + asin + ")"
	case InFloat32:
		return s.constant("half_pi", math.Pi/2) + " - 2*" + asin
	case SplitConstant:
		s.split("half_pi", halfPiSplits())
		return "half_pi - (2*" + asin + " - half_pi_tail)"
	}
	parts := pick(s, halfPiSplits()...)
	s.constant("half_pi_tail", parts[1])
	s.constant("quarter_pi", parts[0]/2)
	s.splitRoot()
	s.Let("small", steptext.MulSub("2*s", w, "half_pi_tail - 2*s_tail", s.FusedLast))
	return "quarter_pi - (small - (quarter_pi - 2*s_head))"
}

// root adds s, the root of t, and returns asin(s). Both are in float64 for the kind InFloat64.
func (s *script) root(kind int) (asin string) {
	if kind == InFloat64 {
		s.Let("s", "sqrt(float64(t))")
		return "(s + s*float64(w))"
	}
	return steptext.Group(s.last(s.Let("s", "sqrt(t)"), "w", "s"))
}

// acosRoot adds the kernel and the root of t, and returns asin(s) and the kind of reduction. The usual kind is tried first.
func (s *script) acosRoot(t string, usual int) (asin string, kind int) {
	s.kernel(t)
	if kind = InFloat32; !s.Wide {
		kind = pick(s, usual, InFloat32, InFloat64)
	}
	if kind == InFloat64 {
		s.note("reduced in float64")
	}
	return s.root(kind), kind
}

// splitRoot adds a head of s whose square is exact, and the tail that makes it the true root of t.
func (s *script) splitRoot() {
	s.Let("s_head", fmt.Sprintf("chop(s, %d)", pick(s, 12, 8)))
	s.Let("s_tail", "(t - s_head*s_head)/(s + s_head)")
}

var acosMiddle = reduced("acos-middle", reduction{
	formula: "pi/2 - (x + x*t*R(t)), t = x^2",
	inputs:  [2]float32{-0.75, 0.75},
	terms:   func(x float64) (lead, factor, t float64) { return math.Pi/2 - x, -x * x * x, x * x },
	write: func(s *script, x string) string {
		w := s.kernel(x + "*" + x)
		switch {
		case s.Wide:
			return halfPi64 + " - " + steptext.Group(s.last(x, w, x))
		case pick(s, SplitConstant, InFloat32) == InFloat32:
			return s.constant("half_pi", math.Pi/2) + " - " + steptext.Group(s.last(x, w, x))
		}
		s.note("pi/2 split")
		s.split("half_pi", halfPiSplits())
		return "half_pi - (x - (" + steptext.NegMulAdd(x, w, "half_pi_tail", s.FusedLast) + "))"
	},
	wide: true,
})

var acosHigh = reduced("acos-high", reduction{
	formula: "2*(s + s*t*R(t)), s = sqrt(t), t = (1 - x)/2",
	inputs:  [2]float32{0.25, 1},
	terms: func(x float64) (lead, factor, t float64) {
		t = (1 - x) / 2
		return 2 * math.Sqrt(t), 2 * math.Sqrt(t) * t, t
	},
	write: func(s *script, x string) string {
		switch asin, kind := s.acosRoot("(1 - "+x+")*0.5", Compensated); kind {
		case InFloat64:
			return "float32(2*" + asin + ")"
		case InFloat32:
			return "2*" + asin
		}
		s.note("the root split")
		s.splitRoot()
		return "2*(s_head + " + steptext.Group(s.last("s", "w", "s_tail")) + ")"
	},
	wide: true,
})

var acosLow = reduced("acos-low", reduction{
	formula: "pi - 2*(s + s*t*R(t)), s = sqrt(t), t = (1 + x)/2",
	inputs:  [2]float32{-1, -0.25},
	write: func(s *script, x string) string {
		switch asin, kind := s.acosRoot("(1 + "+x+")*0.5", SplitConstant); kind {
		case InFloat64:
			return "float32(2*(" + halfPi64 + " - " + asin + "))"
		case InFloat32:
			return "2*(" + halfPi64 + " - " + asin + ")"
		}
		s.note("pi/2 split")
		s.split("half_pi", halfPiSplits())
		return "2*(half_pi - (s + " + steptext.Group(steptext.MulSub("s", "w", "half_pi_tail", s.FusedLast)) + "))"
	},
	wide: true,
})

// breakpoints are the values of c that are tried: infinity, and the multiples of 1/8 up to 4.
func breakpoints() []float64 {
	all := []float64{math.Inf(1)}
	for c := 0.125; c <= 4; c += 0.125 {
		all = append(all, c)
	}
	return all
}

var atanReduced = reduced("atan-reduced", reduction{
	formula: "atan(c) + u + u*t*R(t), t = u^2, u = (x - c)/(1 + c*x)",
	inputs:  [2]float32{0x1p-4, math.MaxFloat32},
	write: func(s *script, x string) string {
		c := pick(s, breakpoints()...)
		s.note(fmt.Sprint("about ", c))
		name, u := "half_pi", "-1/x"
		switch {
		case c == 1:
			name, u = "quarter_pi", "(x - 1)/(x + 1)"
		case c < math.Inf(1):
			name, u = fmt.Sprint("atan_", 1000*c), fmt.Sprintf("(x - %v)/(%s)", c, steptext.MulAdd(fmt.Sprint(c), x, "1", s.FusedLast))
		}
		u = s.Let("u", u)
		w := s.kernel("u*u")
		if pick(s, SplitConstant, InFloat32) == InFloat32 {
			return s.constant(name, math.Atan(c)) + " + " + steptext.Group(s.last(u, w, u))
		}
		head, tail := s.split(name, splits(math.Atan(c), 24))
		if s.Negated {
			return head + " - ((" + steptext.MulSub(u, w, tail, s.FusedLast) + ") - u)"
		}
		return head + " + ((" + s.last(u, w, tail) + ") + u)"
	},
	negates: true,
})
