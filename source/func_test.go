package source_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

type (
	half  uint16
	boxed struct{ bits half }
	fp8   uint8
)

func (h half) value() float64 { return number.Float16.Value(uint64(h)) }

// A rounder makes halves. Its fault, if it has one, is to give the next after 1.5.
type rounder bool

func (faulty rounder) half(x float64) half {
	if faulty && x == 1.5 {
		return 0x3e01
	}
	return half(number.Float16.Round(x))
}

func each[A, R any](f func(A) R) func([]R, []A) {
	return func(dst []R, x []A) {
		for i := range x {
			dst[i] = f(x[i])
		}
	}
}

// functions are in every form that a function of small floats may have.
func (r rounder) functions() map[string][]any {
	sqrt := func(x half) half { return r.half(math.Sqrt(x.value())) }
	sub := func(x, y half) half { return r.half(x.value() - y.value()) }
	narrow := func(x float32) half { return r.half(float64(x)) }
	widen := func(x half) float32 { return float32(r.half(x.value()).value()) }
	toFP8 := func(x float32) fp8 {
		if r && x == 1.5 {
			return 0
		}
		return fp8(number.E5M2.Round(float64(x)))
	}
	fromFP8 := func(x fp8) float32 { return widen(half(x) << 8) }
	return map[string][]any{
		"sqrtf16": {sqrt, each(sqrt), func(x uint16) uint16 { return uint16(sqrt(half(x))) }, func(x boxed) boxed { return boxed{sqrt(x.bits)} }},
		"subf16": {sub, func(x, y boxed) boxed { return boxed{sub(x.bits, y.bits)} }, func(dst, x, y []half) {
			for i := range x {
				dst[i] = sub(x[i], y[i])
			}
		}},
		"fmaf16":      {func(x, y, z half) half { return r.half(math.FMA(x.value(), y.value(), z.value())) }},
		"f32_to_f16":  {narrow, each(narrow)},
		"f16_to_f32":  {widen, each(widen)},
		"f64_to_f16":  {r.half},
		"f32_to_e5m2": {toFP8, each(toFP8)},
		"e5m2_to_f32": {fromFP8, each(fromFP8)},
		"ldexpf16":    {func(x half, n int) half { return r.half(math.Ldexp(x.value(), n)) }},
		"modff16.fraction": {func(x half) (half, half) {
			integer, fraction := math.Modf(x.value())
			if x == 0x3e00 {
				return r.half(integer), r.half(3*fraction) - 0x600
			} else if math.IsInf(integer, 0) {
				return x, x & 0x8000
			}
			return r.half(integer), r.half(fraction)
		}},
		"frexpf16.exponent": {func(x half) (half, int) {
			fraction, exponent := math.Frexp(x.value())
			return r.half(fraction), exponent + int(r.half(x.value())&1-x&1)
		}},
		"llrintf16.low": {func(x half) int64 { return int64(math.RoundToEven(x.value())) + int64(r.half(x.value())&1-x&1) }},
	}
}

func TestEveryFormOfASmallFunctionIsCalled(t *testing.T) {
	t.Parallel()
	for _, faulty := range []rounder{false, true} {
		for name, forms := range faulty.functions() {
			plan := runner.Plan{Suite: lookUp(name), Modes: nearest, Depth: suites.Short}
			if name == "f64_to_f16" {
				plan.Suite = must(plan.Suite.List("1.5", "-1e-7", "1.00048828125001"))
			} else if name == "fmaf16" {
				plan.Suite = must(plan.Suite.List("0.5,4.0,-0.5", "3.0,5.0,7.0"))
			} else if strings.HasPrefix(name, "f32_") {
				plan.Ranges, plan.Depth = ranges.Span(0x3fbff000, 0x3fc02000), suites.Full
			}
			for _, f := range forms {
				plan.Candidate = source.Func(f)
				if result := sweep(t, plan); result.Conforms() == bool(faulty) {
					t.Errorf("%s as a %T, with a fault %v, has the mismatches %q", name, f, faulty, examples(result))
				}
			}
		}
	}
}

func TestSlicesOfSmallFloatsHaveTheirLanesChecked(t *testing.T) {
	t.Parallel()
	for name, wrong := range map[string]func(x []half, i int) bool{
		"in a tail":    func(x []half, i int) bool { return i >= len(x)&^7 },
		"beside a NaN": func(x []half, i int) bool { return i > 0 && x[i] == 0x3c00 && math.IsNaN(x[i-1].value()) },
	} {
		abs := source.Func(func(dst, x []half) {
			for i := range x {
				if !wrong(x, i) {
					dst[i] = x[i] &^ 0x8000
				}
			}
		})
		if found := examples(sweep(t, runner.Plan{Suite: lookUp("fabsf16"), Candidate: abs, Modes: nearest})); !slices.Contains(found, string(results.Position)) {
			t.Errorf("a lane left unwritten %s has the mismatches %q", name, found)
		}
	}
}

func TestAFunctionOfOtherTypesIsRefused(t *testing.T) {
	t.Parallel()
	const needs = "needs a func(uint16) uint16"
	for _, c := range []struct {
		function string
		f        any
		want     string
	}{
		{"asinf16", func(x float32) float32 { return x }, "source.InFloat32(source.Func(f))"},
		{"asinbf16", func(_, _ []float32) {}, "round its results to bfloat16"},
		{"frexpf16.exponent", func(x float32) (float32, int) { return x, 0 }, "source.InFloat32"},
		{"asinf16", func(x fp8) fp8 { return x }, needs},
		{"asinf16", func(x int16) int16 { return x }, needs},
		{"asinf16", func(x struct{ a, b uint8 }) half { return half(x.a + x.b) }, needs},
		{"asinf16", func(_ []half, _ ...half) {}, needs},
		{"asinf16", (func(half) half)(nil), needs},
		{"asinf16", nil, needs},
		{"f32_to_e4m3", func(float32) half { return 0 }, "needs a func(float32) uint8"},
		{"asinf", func(x []float32) []float32 { return x }, "must be a func([]float32, []float32), with the results first"},
		{"asinf", func(x half) half { return x }, "needs a func(float32) float32"},
	} {
		if _, err := runner.Sweep(t.Context(), runner.Plan{Suite: lookUp(c.function), Candidate: source.Func(c.f)}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s as a %T: got %v, want %q", c.function, c.f, err, c.want)
		}
	}
}

func TestAFloat64ReferenceIsRoundedOnceToASmallFormat(t *testing.T) {
	t.Parallel()
	same := func(x float64) float64 { return x }
	for name, f := range map[string]any{
		"sqrtbf16": math.Sqrt, "f64_to_f16": same, "f32_to_e4m3": same, "f16_to_f32": same, "frexpf16.fraction": math.Frexp,
		"frexpf16.exponent": math.Frexp, "mulbf16": func(x, y float64) float64 { return x * y },
	} {
		result := sweep(t, runner.Plan{Suite: lookUp(name), Candidate: source.Exact(), Reference: source.Float64(f), Depth: suites.Short})
		if !result.Conforms() {
			t.Errorf("%s has the mismatches %q", name, examples(result))
		}
	}
	// The root of 3, to 11 bits, is 1773.62 units.
	wrong := source.Func(func(half) half { return 0x3eed })
	result := sweep(t, runner.Plan{Suite: must(lookUp("sqrtf16").List("3.0")), Candidate: wrong, Reference: source.Float64(math.Sqrt), Modes: nearest})
	if e := result.Modes[0].MaxError; result.Conforms() || math.Abs(e-0.62) > 0.001 {
		t.Errorf("the error is %g ULP", e)
	}
}

// BenchmarkFunc shows that a named type costs no more than a float32.
func BenchmarkFunc(b *testing.B) {
	for name, f := range map[string]any{"asinf": func(x float32) float32 { return x }, "asinf16": func(x half) half { return x }} {
		b.Run(name, func(b *testing.B) {
			opened, out := must(source.Func(f).Open(b.Context(), &session.Request{Suite: lookUp(name)})), block.NewOutputs()
			b.SetBytes(block.Size)
			for b.Loop() {
				if err := opened.Fill(&block.Block{N: block.Size}, nearest, out); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
