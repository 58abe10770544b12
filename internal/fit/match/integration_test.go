//go:build integration

package match

import (
	"flag"
	"math"
	"slices"
	"testing"
	"time"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

var seeds = flag.Uint64("seeds", 0, "plant every size and order so many times, on four binades")

func TestIntegrationPlantedPolynomials(t *testing.T) {
	for i, p := range plants {
		for variant := range 6 {
			size, fused := 3+variant/2, variant%2 == 1
			if *seeds == 0 && (i+variant)%2 == 0 {
				p.run(t, size, fused, 1, 1<<23)
			}
			for seed := range *seeds {
				p.run(t, size, fused, seed, 4<<23)
			}
		}
	}
}

// recovered fails the test unless a plan's candidate is matched in so many modes, with no exceptions.
func recovered(t *testing.T, plan runner.Plan, modes int) *Report {
	t.Helper()
	r, err := Recover(t.Context(), plan, Options{Budget: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	if r.Mismatches > 0 || r.Exceptions > 0 || r.Inputs != uint64(modes)*plan.Ranges.Count() || len(r.Model.Match.Modes) != modes {
		t.Error(r.Text())
	}
	return r
}

func TestIntegrationShippedAsinf(t *testing.T) {
	for name, want := range map[string]struct {
		modes      int
		thresholds []uint64 // the first of each only shows in a directed mode
	}{
		"glibc": {4, []uint64{0x32000000, 0x3f000000, 0x3f79999a}},
		"musl":  {4, []uint64{0x39800000, 0x3f000000}},
	} {
		t.Run(name, func(t *testing.T) {
			r := recovered(t, runner.Plan{Suite: suites.Asin, Candidate: source.Shipped(name), Ranges: ranges.Span(0x31000000, 0x3f800000)}, want.modes)
			if !slices.EqualFunc(r.Pieces[1:], want.thresholds, func(p PieceReport, at uint64) bool { return p.Inputs.Lo == at }) {
				t.Error(r.Text())
			}
		})
	}
}

// No library here has these reductions in float32, or these breakpoints.
func TestIntegrationPlantedReductions(t *testing.T) {
	low, high := float32(math.Atan(0.75)), float32(math.Atan(1.75))
	atan := func(x float32) float32 {
		size, head, u := max(x, -x), float32(0), max(x, -x)
		switch {
		case size >= 3:
			head, u = math.Pi/2, -1/size
		case size >= 1.125:
			head, u = high, (size-1.75)/(1+float32(1.75*size))
		case size >= 0.42:
			head, u = low, (size-0.75)/(1+float32(0.75*size))
		}
		y := oddKernel([]float32{-0.33332711, 0.19970123, -0.13793771, 0.07778099}, u, false)
		if x < 0 {
			return -(head + y)
		}
		return head + y
	}
	const ln2Head = 0x1.63p-1
	exp := func(x float32) float32 {
		k := float32(int(float32(x*math.Log2E) + float32(math.Copysign(0.5, float64(x)))))
		r := (x - float32(k*ln2Head)) - float32(k*(math.Ln2-ln2Head))
		return float32(math.Ldexp(float64(1+mulAdd(r*r, horner([]float32{0.49999231, 0.16667114, 0.04189011, 0.00831252}, r, false), r, false)), int(k)))
	}
	log := func(x float32) float32 {
		m, e := math.Frexp(float64(x))
		if m < 0.75 {
			m, e = 2*m, e-1
		}
		f, k := float32(m)-1, float32(e)
		s, h := f/(2+f), float32(0.5*f*f)
		v := h + float32(s*s*horner([]float32{0.66666812, 0.39974563, 0.29912345}, s*s, false))
		return mulAdd(s, v, k*(math.Ln2-ln2Head), false) - h + f + float32(k*ln2Head)
	}
	for _, c := range []struct {
		suite  *suites.Suite
		f      func(float32) float32
		inputs ranges.Set
		modes  []ranges.Mode
	}{
		{suites.Atan, atan, ranges.Values(0.03, 8).Union(ranges.Values(-8, -0.03)), []ranges.Mode{ranges.Nearest, ranges.Up}},
		{suites.Exp, exp, ranges.Values(0.03, 8).Union(ranges.Values(-4, -1)), nearest},
		{suites.Log, log, ranges.Values(0.125, 8), nearest},
	} {
		t.Run(c.suite.Name(), func(t *testing.T) {
			recovered(t, runner.Plan{Suite: c.suite, Candidate: source.Func(c.f), Ranges: c.inputs, Modes: c.modes}, len(c.modes))
		})
	}
}
