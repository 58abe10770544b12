package fit

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"everyfloat.example/everyfloat/internal/number"
)

const (
	gridSize  = 1200 // a peak between two points is missed by under 0.1% at the highest degree
	precision = 80   // bits of R
)

// Function returns a function's value to so many bits: nil where it has none, and an infinity at a pole.
type Function func(x float64, bits uint) *big.Float

// Spec says what to approximate.
type Spec struct {
	Name     string
	F        Function
	Lo, Hi   float64
	Form     Form
	Absolute bool // make the absolute error of y small, not the relative error
	// Undecided is asked where F gives nil, and reports whether a value may exist that F could not compute. It may be nil.
	Undecided func(x float64) bool
}

// Problem is a Spec with the function sampled on a grid that is dense toward the ends, as error curves are.
type Problem struct {
	Spec
	nodes    []node // by rising t
	points   []Point
	tLo, tHi float64
}

type node struct {
	x, y      float64
	factor    float64
	t, target *big.Float // R(t) should be target
}

// NewProblem samples the function, and refuses an interval or a form that cannot be fitted.
func NewProblem(s Spec) (*Problem, error) {
	if !finite(s.Lo, s.Hi) || s.Lo >= s.Hi {
		return nil, fmt.Errorf("a fit needs an interval of finite values, and %s is none; give a --range such as 0..0.5", s.interval())
	}
	p := &Problem{Spec: s}
	xs, err := p.grid()
	if err != nil {
		return nil, err
	}
	for _, x := range xs {
		n, err := s.node(x, precision)
		if err != nil {
			return nil, err
		}
		p.nodes = append(p.nodes, n)
	}
	if err := p.checkPoles(); err != nil {
		return nil, err
	}
	if err := p.checkZeros(); err != nil {
		return nil, err
	}
	slices.SortFunc(p.nodes, func(a, b node) int { return a.t.Cmp(b.t) })
	for _, n := range p.nodes {
		point := Point{T: rounded(n.t), R: rounded(n.target), Weight: math.Abs(n.factor)}
		if !s.Absolute {
			point.Weight /= math.Abs(n.y)
		}
		p.points = append(p.points, point)
	}
	p.tLo, p.tHi = p.points[0].T, p.points[gridSize-1].T
	return p, nil
}

func (s Spec) interval() string { return fmt.Sprintf("%v..%v", float32(s.Lo), float32(s.Hi)) }

// grid returns rising values of x. For a form in u², they are on the longer side of the centre.
func (p *Problem) grid() ([]float64, error) {
	lo, hi, centre := p.Lo, p.Hi, p.Form.Centre
	for _, x := range []float64{lo, hi, centre, 0} {
		if lo <= x && x <= hi {
			if _, err := p.value(x, 64); err != nil {
				return nil, err
			}
		}
	}
	if p.Form.squared && lo < centre && centre < hi {
		if err := p.checkSymmetry(min(centre-lo, hi-centre)); err != nil {
			return nil, err
		}
		if hi-centre >= centre-lo {
			lo = centre
		} else {
			hi = centre
		}
	}
	xs := make([]float64, gridSize)
	for i := range xs {
		xs[i] = min(max(chebyshevPoint(lo, hi, float64(i)/(gridSize-1)), lo), hi)
		// R is a limit at the centre, and relative error is one at a zero.
		if tiny := max((hi-lo)*0x1p-40, math.Abs(centre)*0x1p-50); math.Abs(xs[i]-centre) < tiny {
			xs[i] = centre + math.Copysign(tiny, lo+hi-2*centre)
		}
	}
	return xs, nil
}

// chebyshevPoint goes from lo to hi as share goes from 0 to 1, slowly at both ends.
func chebyshevPoint(lo, hi, share float64) float64 {
	sin := math.Sin(share * math.Pi / 2)
	return lo + (hi-lo)*sin*sin
}

func (s Spec) value(x float64, bits uint) (*big.Float, error) {
	y := s.F(x, bits)
	if y == nil && s.Undecided != nil && s.Undecided(x) {
		return nil, fmt.Errorf("the value of %s is undecided at %v, in %s; simplify the formula so that its terms do not cancel, or give a --range without that input",
			s.Name, float32(x), s.interval())
	}
	if y == nil || math.Abs(rounded(y)) > math.MaxFloat32 {
		return nil, fmt.Errorf("%s has no finite value at %v, in %s: a pole, an overflow, or outside its domain; give a --range without that input",
			s.Name, float32(x), s.interval())
	}
	return y, nil
}

func (s Spec) node(x float64, bits uint) (node, error) {
	if _, exponent := math.Frexp(x - s.Form.Centre); exponent < 0 {
		bits += uint(-exponent * s.Form.power) // subtracting the lead cancels them
	}
	y, err := s.value(x, bits)
	if err != nil {
		return node{}, err
	}
	number := func(v float64) *big.Float { return new(big.Float).SetPrec(2 * bits).SetFloat64(v) }
	u, t, factor, target := number(x), number(0), number(1), number(0).Set(y)
	t.Set(u.Sub(u, number(s.Form.Centre)))
	if s.Form.squared {
		t.Mul(u, u)
	}
	if s.Form.constant {
		target.Sub(target, number(1))
	}
	if s.Form.linear {
		target.Sub(target, u)
	}
	for range s.Form.power {
		factor.Mul(factor, u)
	}
	if factor.Sign() == 0 {
		return node{}, fmt.Errorf("%s is too narrow to fit; give a wider --range", s.interval())
	}
	return node{x, rounded(y), rounded(factor), t, target.Quo(target, factor)}, nil
}

func rounded(v *big.Float) float64 {
	f, _ := v.Float64()
	return f
}

// Accuracy is the largest error of an approximation in exact arithmetic.
type Accuracy struct {
	Error float64 `json:"max_error"` // relative or absolute, as the problem is
	ULP   float64 `json:"max_error_ulp"`
}

// CurvePoint is the signed error of y at X.
type CurvePoint struct{ X, Error, ULP float64 }

// Curve returns the error of r at each point of the grid, with no rounding in its evaluation.
func (p *Problem) Curve(r Rational) []CurvePoint {
	curve := make([]CurvePoint, len(p.nodes))
	for i, n := range p.nodes {
		miss, q := bigHorner(r.P, n.t), bigHorner(r.Q, n.t)
		e := math.Inf(1)
		if q.Sign() != 0 {
			e = n.factor * rounded(miss.Sub(miss.Quo(miss, q), n.target))
		}
		curve[i] = CurvePoint{n.x, e, e / number.Float32.SpacingAt(n.y)}
		if !p.Absolute {
			curve[i].Error /= math.Abs(n.y)
		}
	}
	return curve
}

// Accuracy returns the largest errors on r's [Problem.Curve].
func (p *Problem) Accuracy(r Rational) (a Accuracy) {
	for _, c := range p.Curve(r) {
		a = Accuracy{max(a.Error, math.Abs(c.Error)), max(a.ULP, math.Abs(c.ULP))}
	}
	return a
}

func bigHorner(c []float64, t *big.Float) *big.Float {
	sum, term := new(big.Float).SetPrec(2*precision), new(big.Float)
	for _, v := range slices.Backward(c) {
		sum.Add(sum.Mul(sum, t), term.SetFloat64(v))
	}
	return sum
}
