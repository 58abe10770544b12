package fit

import (
	"math"
	"math/big"
	"strings"
	"sync"
	"testing"

	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/oracle"
)

func problem(s Spec) func(*testing.T) *Problem {
	once := sync.OnceValues(func() (*Problem, error) { return NewProblem(s) })
	return func(t *testing.T) *Problem {
		t.Helper()
		p, err := once()
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
}

var (
	asinXR  = problem(Spec{F: oracle.Asin.Value, Lo: 0, Hi: 0.5, Form: XPlusXR})
	asinX3R = problem(Spec{F: oracle.Asin.Value, Lo: -0.5, Hi: 0.5, Form: XPlusX3R})
	exp     = problem(Spec{F: oracle.Exp.Value, Lo: -1, Hi: 1, Form: Plain, Absolute: true})
)

func mustFit(t *testing.T, p *Problem, recipe Recipe) Rational {
	t.Helper()
	r, err := p.Fit(recipe)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestKnownCoefficients(t *testing.T) {
	// The Chebyshev series of exp has the Bessel values I0(1), 2·I1(1) and 2·I2(1).
	const i0, i1, i2 = 1.2660658777520084, 0.5651591039924850, 0.1357476697670383
	slope := math.Sinh(1) // of the best line, which is parallel to the chord
	for _, c := range []struct {
		p      *Problem
		recipe Recipe
		want   []float64
		within float64
	}{
		{asinXR(t), Recipe{Taylor, Degree{2, 0}, 0}, []float64{0, 1. / 6, 3. / 40}, 1e-15},
		{asinXR(t), Recipe{Taylor, Degree{2, 0}, 0.125}, []float64{0.00011432060688831153, 0.16400250467599248, 0.09510025970319425}, 1e-10},
		{asinX3R(t), Recipe{Taylor, Degree{3, 0}, 0}, []float64{1. / 6, 3. / 40, 15. / 336, 105. / 3456}, 1e-15},
		{exp(t), Recipe{Pade, Degree{2, 2}, 0}, []float64{1, 0.5, 1. / 12, -0.5, 1. / 12}, 1e-14},
		{exp(t), Recipe{Chebyshev, Degree{2, 0}, 0}, []float64{i0 - 2*i2, 2 * i1, 4 * i2}, 1e-13},
		{exp(t), Recipe{Squares, Degree{1, 0}, 0}, []float64{slope, 3 / math.E}, 1e-6},
		{exp(t), Recipe{Remez, Degree{1, 0}, 0}, []float64{(math.E - slope*math.Log(slope)) / 2, slope}, 1e-6},
	} {
		got := mustFit(t, c.p, c.recipe).Free()
		for i, want := range c.want {
			if math.Abs(got[i]-want) > c.within*math.Abs(want) {
				t.Errorf("%v: got %v, want %v", c.recipe, got, c.want)
			}
		}
	}
}

func TestMinimaxBeatsThePublishedRational(t *testing.T) {
	p := asinXR(t)
	published := p.Accuracy(normalized([]float64{-5.233528614964622e-06, -0.1764267746171257}, []float64{-1.0610258247966033, 0.5041027241138349}))
	ours := p.Accuracy(mustFit(t, p, Recipe{Remez, Degree{1, 1}, 0}))
	t.Logf("ours %v, published %v", ours, published)
	if ours.Error > published.Error || published.Error > 2e-5 || published.Error < 1e-5 {
		t.Errorf("ours errs by %v, and the published one by %v", ours.Error, published.Error)
	}
}

// Equal alternating peaks, one more than there are coefficients, prove that nothing of the degree is better.
func TestRemezEquioscillates(t *testing.T) {
	log := problem(Spec{F: oracle.Log.Value, Lo: 0.7, Hi: 1.4, Form: Form{Name: "x+x2R", Centre: 1, linear: true, power: 2}})
	for _, p := range []*Problem{asinXR(t), asinX3R(t), exp(t), log(t)} {
		for _, d := range []Degree{{0, 0}, {3, 0}, {6, 0}, {0, 1}, {1, 1}, {3, 1}, {2, 2}} {
			if p == asinXR(t) && d == (Degree{0, 1}) {
				continue // c/Q(t) cannot follow an R that starts at zero
			}
			r := mustFit(t, p, Recipe{Remez, d, 0})
			largest, peaks, sign := p.Accuracy(r).Error, 0, 0.0
			for _, c := range p.Curve(r) {
				e := c.Error
				if math.Abs(e) > 0.999*largest && e*sign <= 0 {
					peaks, sign = peaks+1, e
				}
			}
			if peaks <= d.Size() {
				t.Errorf("%v, degree %v: %d peaks of %v", p.Form, d, peaks, largest)
			}
		}
	}
}

func TestPolishBeatsRounding(t *testing.T) {
	p := asinX3R(t)
	for d, gain := range map[Degree]float64{{2, 0}: 1, {7, 0}: 5, {3, 2}: 5} {
		r := mustFit(t, p, Recipe{Remez, d, 0})
		polished, err := p.Polish(r)
		if err != nil {
			t.Fatal(err)
		}
		before, after := p.Accuracy(r.Rounded()).Error, p.Accuracy(polished.Rounded()).Error
		t.Logf("degree %v: real %v, rounded %v, polished %v", d, p.Accuracy(r).Error, before, after)
		if after*gain > before {
			t.Errorf("degree %v: rounding errs by %v, and polishing by %v", d, before, after)
		}
	}
}

func TestEveryOrderComputesItsForm(t *testing.T) {
	shifted := OnePlusXR
	shifted.Centre = 0.5
	for _, form := range append(Forms(), shifted, AsinReduced, asinRough, acosHigh) {
		for _, d := range []Degree{{0, 0}, {1, 0}, {4, 0}, {0, 1}, {5, 3}} {
			r := d.Rational([]float64{0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1}[:d.Size()]).Rounded()
			for _, order := range form.Orders(d) {
				steps := form.Steps(r, order)
				program, err := model.Compile(steps, model.Shared{})
				if err != nil {
					t.Fatalf("%v in\n%s", err, steps)
				}
				y := []uint32{math.Float32bits(0.8125)}
				model.NewMachine(program).Run(y, y)
				if got, want := float64(math.Float32frombits(y[0])), form.Value(r, 0.8125); math.Abs(got-want) > 4*number.Float32.SpacingAt(want) {
					t.Fatalf("got %v, want %v, from\n%s", got, want, steps)
				}
			}
		}
	}
}

// logOfDistance has the mildest kind of pole, as lgamma does.
func logOfDistance(x float64) float64 { return math.Log(math.Abs(x - 0.30001)) }

// roughly is much quicker than the oracle, where float64 will do.
func roughly(f func(float64) float64) Function {
	return func(x float64, _ uint) *big.Float {
		if y := f(x); !math.IsNaN(y) {
			return big.NewFloat(y)
		}
		return nil
	}
}

// Which of these fail depends on rounding, but some must.
func TestRemezAdmitsFailure(t *testing.T) {
	p := problem(Spec{F: roughly(math.Asin), Lo: 0.01, Hi: 1, Form: XPlusX3R})(t)
	for q := 4; q <= MaxDenominatorDegree; q++ {
		if _, err := p.Fit(Recipe{Remez, Degree{q, q}, 0}); err != nil && strings.Contains(err.Error(), "did not converge") {
			return
		}
	}
	t.Error("every exchange converged")
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		spec   Spec
		recipe Recipe
		want   string
	}{
		{Spec{F: roughly(math.Tan), Lo: 1, Hi: 2}, Recipe{}, "pole at 1.5707963"},
		{Spec{F: roughly(math.Log), Lo: 0, Hi: 2}, Recipe{}, "no finite value at 0"},
		{Spec{F: roughly(math.Asin), Lo: 0.5, Hi: 2}, Recipe{}, "no finite value at 2"},
		{Spec{F: oracle.Exp.Value, Lo: 1, Hi: 1}, Recipe{}, "is none"},
		{Spec{F: roughly(math.Sin), Lo: 3, Hi: 4}, Recipe{}, "zero near 3.14"},
		{Spec{F: roughly(math.Sin), Lo: 0, Hi: 1}, Recipe{}, "is zero near"},
		{Spec{F: roughly(math.Exp), Lo: -1, Hi: 1, Form: Even}, Recipe{}, "lacks the symmetry"},
		{Spec{F: roughly(math.Cos), Lo: 0, Hi: 1, Form: XPlusX3R}, Recipe{}, "R would have a pole"},
		{Spec{F: oracle.Sqrt.Value, Lo: 1, Hi: 2}, Recipe{Taylor, Degree{2, 0}, 0}, "no Taylor series"},
		{Spec{F: oracle.Exp.Value, Lo: 0, Hi: 3}, Recipe{Pade, Degree{1, 1}, 0}, "root at t = 2"},
		{Spec{F: roughly(math.Exp), Lo: 0, Hi: 1}, Recipe{Remez, Degree{17, 0}, 0}, "outside the limits"},
		{Spec{F: oracle.Cos.Value, Lo: -1, Hi: 1}, Recipe{Pade, Degree{1, 1}, 0}, "singular"},
		{Spec{F: roughly(math.Sin), Lo: 0, Hi: 30, Absolute: true}, Recipe{Squares, Degree{3, 3}, 0}, "denominator has a root"},
		{Spec{F: roughly(logOfDistance), Lo: 0, Hi: 1, Absolute: true}, Recipe{}, "pole at 0.3"},
	} {
		if testing.Short() && c.recipe.Method != "" {
			continue
		}
		p, err := NewProblem(c.spec)
		if err == nil {
			_, err = p.Fit(c.recipe)
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
