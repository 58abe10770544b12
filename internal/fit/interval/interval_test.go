package interval

import (
	"context"
	"errors"
	"math"
	"testing"

	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

func TestRecoversAPlantedExp(t *testing.T) {
	p := plantExp(13)
	recovers(t, p.function, p.source(ranges.Values(40, 40.01), ranges.Nearest, ranges.Up), ranges.Values(40, 40.01))
}

func TestRefusesFloat32Arithmetic(t *testing.T) {
	refuses(t, plant{function: "expf", eval: func(x float32) float32 {
		half := float32(math.Exp(float64(x) / 2))
		return half * half
	}}, ranges.Values(40, 40.01))
}

func TestHasNothingToSay(t *testing.T) {
	for function, inputs := range map[string]ranges.Set{"erff": ranges.Values(1, 2), "logf": ranges.Values(-2, -1)} {
		found, why, err := Find(t.Context(), function, plant{}.source(inputs, ranges.Nearest), nil)
		if found != nil || why != "" || err != nil {
			t.Errorf("%s: got %v, %q, %v", function, found, why, err)
		}
	}
}

func TestStopsAtAnError(t *testing.T) {
	p, broken := plantExp(13), errors.New("broken")
	src := p.source(ranges.Values(1, 2), ranges.Nearest)
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(broken)
	if _, _, err := Find(ctx, p.function, src, nil); !errors.Is(err, broken) {
		t.Errorf("cancelled: got %v", err)
	}
	src.Read = func(ranges.Mode, uint32, []uint32) error { return broken }
	if _, _, err := Find(t.Context(), p.function, src, nil); !errors.Is(err, broken) {
		t.Errorf("unreadable: got %v", err)
	}
}

func TestReductionsKeepWithinTheirNoise(t *testing.T) {
	f := &fitter{family: sine.family(), ctx: t.Context()}
	var pool []observation
	var want []float64
	for x := uint32(0x3f000000); x < number.Infinity; x += 0x2abcdf {
		v := ball.Exact(number.Float32Value(x)).HalfTurns().SinPi().Mid()
		pool = append(pool, observation{x, math.Float32bits(float32(v)), ranges.Nearest})
		want = append(want, v)
	}
	for _, r := range reductions {
		form := angleForm{function: sine, terms: [3]int{sine: 9, cosine: 9}, reduction: r}
		c := f.candidate(form, make([]float64, form.unknowns()))
		if f.err != nil {
			t.Fatal(f.err)
		}
		for i, o := range f.outcomes(c, pool) {
			if !(math.Abs(o.v-want[i]) <= o.noise*o.ulp) {
				t.Errorf("%+v: sin of %08x is %x, not %x", r, pool[i].x, o.v, want[i])
			}
		}
	}
}

// The search would meet a variant that is wrongly written only on a source that needs it.
func TestVariantsAgree(t *testing.T) {
	for function, forms := range map[string][]form{
		"exp10f": {
			expForm{expBase: exp10.base(), degree: 9, free: true},
			expForm{expBase: exp10.base(), bits: 4, degree: 2, shifted: true},
		},
		"logf":  {logForm{logBase: log.base(), bits: 3, degree: 4}, logForm{logBase: log.base(), degree: 7, odd: true, phase: 0x300000}},
		"log2f": {logForm{logBase: log2.base(), bits: 3, degree: 2}, logForm{logBase: log2.base(), degree: 9, phase: 0x300000}},
		"cosf":  {angleForm{function: cosine, terms: [3]int{3, 4}, reduction: reductions[0], signs: signs{true, false, true}}},
		"tanf":  {angleForm{function: tangent, terms: [3]int{tangent: 6}, reduction: reductions[0], signs: signs{input: true}}},
	} {
		f := &fitter{family: families[function](), ctx: t.Context()}
		var pool []observation
		for x := float32(0.03); x < 30; x *= 1.3 {
			pool = append(pool, observation{math.Float32bits(x), math.Float32bits(float32(f.reference(float64(x)))), ranges.Nearest})
		}
		for _, form := range forms {
			zeros := make([]float64, form.unknowns())
			plain := f.candidate(form, zeros)
			for _, variant := range form.variants() {
				c := f.candidate(variant, zeros)
				if f.err != nil {
					t.Fatal(f.err)
				}
				if apart := f.drift(plain, c, pool); len(apart) > 0 {
					t.Errorf("%s: %#v differs from its form on %v", function, variant, apart)
				}
			}
		}
	}
}
