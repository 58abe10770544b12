package match

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// The planted functions are ordinary Go, so that they share nothing with the models that are tried.

func mulAdd(a, b, c float32, fused bool) float32 {
	if fused { // rounding twice differs about once in 2^29 sums, and an inner one seldom reaches the result
		return float32(float64(a)*float64(b) + float64(c))
	}
	return float32(a*b) + c
}

func horner(c []float32, t float32, fused bool) float32 {
	sum := c[len(c)-1]
	for i := len(c) - 2; i >= 0; i-- {
		sum = mulAdd(sum, t, c[i], fused)
	}
	return sum
}

func oddKernel(c []float32, x float32, fused bool) float32 {
	t := x * x
	return mulAdd(x, t*horner(c, t, fused), x, fused)
}

type plant struct {
	suite  *suites.Suite
	f      func(float64) float64
	form   fit.Form
	top    float32
	kernel func(c []float32, x float32, fused bool) float32
}

var plants = []plant{
	{suites.Asin, math.Asin, fit.XPlusX3R, 0.5, oddKernel},
	{suites.Tan, math.Tan, fit.XPlusX3R, 0.75, func(c []float32, x float32, fused bool) float32 {
		t := x * x
		return mulAdd(x*t, horner(c, t, fused), x, fused)
	}},
	{suites.Exp, math.Exp, fit.OnePlusXR, 0.6875, func(c []float32, x float32, fused bool) float32 {
		return 1 + mulAdd(x*x, horner(c, x, fused), x, fused)
	}},
	{suites.Cos, math.Cos, fit.Even, 1.25, func(c []float32, x float32, fused bool) float32 { return horner(c, x*x, fused) }},
}

// coefficients returns a good fit with its low 8 bits made random.
func (p plant) coefficients(t *testing.T, size int, seed uint64) []float32 {
	t.Helper()
	f := func(x float64, _ uint) *big.Float { return big.NewFloat(p.f(x)) }
	problem, err := fit.NewProblem(fit.Spec{F: f, Lo: 0.01, Hi: float64(p.top), Form: p.form})
	if err != nil {
		t.Fatal(err)
	}
	r, err := problem.Fit(fit.Recipe{Method: fit.Squares, Degree: fit.Degree{P: size - 1}})
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(seed, uint64(size)))
	c := make([]float32, size)
	for i := range c {
		c[i] = math.Float32frombits(math.Float32bits(float32(r.P[i]))&^0xff | random.Uint32N(256))
	}
	return c
}

// subjectOf returns a function of the user's own, in nearest.
func subjectOf(f func(float32) float32, inputs ranges.Set) subject {
	return subject{function: "f", source: proposal.Source{Inputs: inputs, Modes: nearest, Read: func(_ ranges.Mode, first uint32, out []uint32) error {
		for i := range out {
			out[i] = math.Float32bits(f(math.Float32frombits(first + uint32(i))))
		}
		return nil
	}}}
}

func modelOf(ctx context.Context, s subject, o Options) (*model.Model, error) {
	m, err := newMatcher(ctx, s, o)
	if err == nil {
		err = m.discover()
	}
	if err != nil {
		return nil, err
	}
	found, _, err := m.model()
	return found, err
}

// find returns what was found, and on how many inputs it is wrong.
func find(t *testing.T, s subject, o Options) (*model.Model, int) {
	t.Helper()
	m, err := modelOf(t.Context(), s, o)
	if err != nil || !slices.Equal(m.Covers(), s.source.Inputs) {
		t.Fatalf("%+v does not cover the inputs: %v", m, err)
	}
	e, wrong := model.NewEvaluator(m), 0
	got, want := make([]uint32, 4096), make([]uint32, 4096)
	for _, v := range s.source.Inputs {
		for lo := v.Lo; lo < v.Hi; lo += 4096 {
			n := min(4096, v.Hi-lo)
			e.Fill(uint32(lo), got[:n])
			_ = s.source.Read(ranges.Nearest, uint32(lo), want[:n])
			for i := range n {
				if got[i] != want[i] {
					wrong++
				}
			}
		}
	}
	return m, wrong
}

func below(top float32, inputs uint64) ranges.Set {
	hi := uint64(math.Float32bits(top))
	return ranges.Span(hi-inputs, hi)
}

// plan returns a plan of the kernel with those coefficients, on so many inputs below the top.
func (p plant) plan(c []float32, fused bool, inputs uint64) runner.Plan {
	kernel := source.Func(func(x float32) float32 { return p.kernel(c, x, fused) })
	return runner.Plan{Suite: p.suite, Candidate: kernel, Ranges: below(p.top, inputs), Modes: nearest}
}

func (p plant) run(t *testing.T, size int, fused bool, seed, inputs uint64) {
	t.Run(fmt.Sprintf("%s/%d/fma=%v/seed=%d", p.suite.Name(), size, fused, seed), func(t *testing.T) {
		c := p.coefficients(t, size, seed)
		report, err := Recover(t.Context(), p.plan(c, fused, inputs), Options{Budget: time.Minute})
		if err != nil {
			t.Fatal(err)
		}
		got := report.Pieces[0]
		same := got.Rational != nil && slices.EqualFunc(got.Free(), c, func(a float64, b float32) bool { return a == float64(b) })
		if report.Mismatches > 0 || report.Inputs != inputs || !same || got.FMA != fused || len(report.Pieces) > 1 {
			t.Errorf("planted %x, and found\n%s", c, report.Text())
		}
	})
}

func TestAPlantedPolynomial(t *testing.T) { plants[0].run(t, 4, true, 0, 1<<23) }

func TestExplainHintsAtTheLastStep(t *testing.T) {
	asin := plants[0]
	c := asin.coefficients(t, 5, 0)
	for _, fused := range []bool{false, true} {
		plan := asin.plan(c, fused, 1<<22)
		h, x := hintsFrom(t.Context(), plan, plan.Ranges[0]), plan.Ranges[0].Hi-1
		right, wrong := formula{form: asin.form, order: fit.Order{FusedLast: fused}}, formula{form: asin.form, order: fit.Order{FusedLast: !fused}}
		if h.contradicts(right, x) || !h.contradicts(wrong, x) {
			t.Errorf("fused %v: the hints are %+v", fused, h)
		}
	}
}

var quick = Options{Forms: []fit.Form{fit.XPlusX3R}, Degrees: []fit.Degree{{P: 2}}, Budget: time.Minute}

func TestPiecesGrowDespitePoorHints(t *testing.T) {
	const split = 0x3ef01234
	low, high := []float32{0.1667, 0.0741, 0.0562}, []float32{0.1671, 0.0702, 0.0633}
	s := subjectOf(func(x float32) float32 {
		switch bits := math.Float32bits(x) &^ number.SignBit; {
		case bits >= 0x7f800000:
			return math.Float32frombits(0xffc00000)
		case bits < split:
			return oddKernel(low, x, false)
		}
		return oddKernel(high, x, false)
	}, ranges.Values(0.375, 0.625).Union(ranges.Values(-0.625, -0.375)).Union(ranges.Span(0x7f800000, 0x7f800010)))
	// The split is out of place, and the last step is not fused.
	s.explain = func(v ranges.Interval) hints { return hints{Splits: []uint64{split + 50_000}, Fused: ranges.Set{v}} }
	m, wrong := find(t, s, quick)
	if p := m.Pieces; wrong > 0 || len(p) != 3 || p[0].Inputs.Hi != split || p[0].Symmetry != model.Signed || len(m.Exceptions) > 0 {
		t.Errorf("%d mismatches, with pieces %+v", wrong, p)
	}
}

func TestOneWrongOutputIsAnException(t *testing.T) {
	c := []float32{0.1667, 0.0741, 0.0562}
	s := subjectOf(func(x float32) float32 {
		if math.Float32bits(x) == 0x3eed1234 {
			return math.Nextafter32(oddKernel(c, x, false), 1)
		}
		return oddKernel(c, x, false)
	}, below(0.5, 1<<22))
	o := quick
	o.Budget = 0
	if m, wrong := find(t, s, o); wrong > 0 || len(m.Exceptions) != 1 || m.Exceptions[0].Input != 0x3eed1234 {
		t.Errorf("%d mismatches, and the exceptions %v", wrong, m.Exceptions)
	}
}

// The search only samples a piece without a kernel, so it is the sweep that finds these.
func TestExceptionsHaveALimit(t *testing.T) {
	const inputs, apart = model.MaxExceptions * inputsPerException, 200_003
	for _, faults := range []uint32{model.MaxExceptions, model.MaxExceptions + 1} {
		faulty := source.Func(func(x float32) float32 {
			if k := math.Float32bits(x) - 0x20000000; k%apart == apart/2 && k/apart < faults {
				return 2 * x
			}
			return x
		})
		plan := runner.Plan{Suite: suites.Asin, Candidate: faulty, Ranges: ranges.Span(0x20000000, 0x20000000+inputs)}
		r, err := Recover(t.Context(), plan, Options{})
		if err != nil {
			t.Fatal(err)
		}
		listed, marked := r.Exceptions == int(faults) && r.Mismatches == 0, r.Mismatches > 0 && r.Model.Match.Mismatches["nearest"] == r.Mismatches
		if allowed := faults <= model.MaxExceptions; listed != allowed || marked == allowed || (r.Pieces[0].Note == "") != allowed {
			t.Errorf("with %d faults:\n%s", faults, r.Text())
		}
	}
}

func TestHopelessSourcesGetAReason(t *testing.T) {
	for inputs, want := range map[uint64]string{100: "at least 4096 inputs", 1 << 16: "follow no polynomial"} {
		m, wrong := find(t, subjectOf(func(x float32) float32 { return float32(2 + math.Sin(1e6*float64(x))) }, below(0.5, inputs)), quick)
		if why := m.Pieces[len(m.Pieces)-1].Unmatched; wrong == 0 || why == "" || !strings.Contains(why, want) {
			t.Errorf("%d inputs: %d mismatches, and pieces %+v", inputs, wrong, m.Pieces)
		}
	}
}

func TestErrorsEndTheSearch(t *testing.T) {
	broken, s := errors.New("broken"), subjectOf(func(x float32) float32 { return x * x }, below(0.5, 1<<16))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := modelOf(ctx, s, quick); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %v", err)
	}
	s.source.Read = func(ranges.Mode, uint32, []uint32) error { return broken }
	if _, err := modelOf(t.Context(), s, quick); !errors.Is(err, broken) {
		t.Errorf("a failing source gave %v", err)
	}
}

func TestAConstantForAFewOrdinaryInputsCountsAsAnException(t *testing.T) {
	constant := source.Func(func(float32) float32 { return 0.75 })
	for v, want := range map[ranges.Interval]int{
		{Lo: 0x3eed1234, Hi: 0x3eed1235}:                   1,
		{Lo: 0x3eed1234, Hi: 0x3eed1234 + tinySegment}:     1,
		{Lo: 0x3eed1234, Hi: 0x3eed1234 + tinySegment + 1}: 0,
		{Lo: fit.One, Hi: fit.One + 1}:                     0,
	} {
		r, err := Recover(t.Context(), runner.Plan{Suite: suites.Asin, Candidate: constant, Ranges: ranges.Set{v}}, Options{})
		if err != nil {
			t.Fatal(err)
		}
		if r.Mismatches > 0 || r.Exceptions != want || strings.Contains(r.Text(), "with 1 exception") != (want == 1) {
			t.Errorf("want %d exceptions in\n%s", want, r.Text())
		}
	}
}
