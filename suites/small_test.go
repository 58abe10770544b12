package suites_test

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

func smallSuites() (all []*suites.Suite) {
	for _, t := range []suites.Type{suites.Float16, suites.BFloat16, suites.E4M3, suites.E5M2} {
		all = append(all, testkit.SuitesIn(t)...)
	}
	return all
}

func named(t *testing.T, name string) *suites.Suite {
	t.Helper()
	s, err := suites.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestSmallNames(t *testing.T) {
	t.Parallel()
	for given, want := range map[string]string{
		"ASINF16": "asinf16 asin", "asin_bf16": "asinbf16 asin", "logbf16": "logbf16 logb", "log_bf16": "log_bf16 log", "logf16": "logf16 log",
		"logbbf16": "logbbf16 logb", "lgammabf16_r": "lgammabf16_r lgamma_r", "f16_mulAdd": "fmaf16 fma", "erff16": "erff16 erf",
		"sincosbf16.cos": "sincosbf16.cos sincos", "modff16": "modff16 modf", "f32_to_bf16": "f32_to_bf16 f32_to_bf16",
	} {
		if s := named(t, given); s.Name()+" "+session.BareName(s.Spec().CName()) != want {
			t.Errorf("%s is %s, or %s", given, s.Name(), session.BareName(s.Spec().CName()))
		}
	}
	for _, wide := range suites.All() {
		small, err := wide.In(suites.BFloat16)
		if strings.Contains(wide.Name(), "_to_") != (err != nil) {
			t.Errorf("%s in bfloat16: %v", wide.Name(), err)
		}
		if err != nil {
			continue
		}
		if back, err := small.In(suites.Float32); back != wide || named(t, small.Name()) != small {
			t.Errorf("%s does not lead back to %s: %v", small.Name(), wide.Name(), err)
		}
	}
	if _, err := suites.Asin.In(suites.E4M3); err == nil {
		t.Error("there is an asin in 8 bits")
	}
	if _, err := named(t, "powf16").Sample(100, 1); !errors.Is(err, suites.ErrArguments) {
		t.Errorf("a sample of all pairs: %v", err)
	}
}

// Stored files hold only indexes and the names of ranges.
func TestSmallSuitesKeepTheirInputs(t *testing.T) {
	t.Parallel()
	lines, seen := pinned(t, "small-inputs.txt"), map[string]bool{}
	for _, s := range smallSuites() {
		spec, hash := s.Spec(), fnv.New64a()
		var covered []ranges.Interval
		for _, r := range s.Ranges() {
			fmt.Fprint(hash, r.Name, fingerprint(r.Set))
			covered = append(covered, r.Set...)
		}
		if all := ranges.Span(0, s.Size()); ranges.Set(covered).Count() != s.Size() || !slices.Equal(ranges.NewSet(covered...), all) {
			t.Errorf("the ranges of %s do not tile its inputs", s.Name())
		}
		if len(spec.Args) == 1 && s.Size() <= 1<<16 && s.Inputs(suites.Short).Count() != s.Size() {
			t.Errorf("%s is not run whole", s.Name())
		}
		// Functions of one shape share their inputs.
		if shape := fmt.Sprint(spec.Args, spec.Size, spec.Result); len(spec.Args) == 1 || !seen[shape] {
			seen[shape] = true
			fmt.Fprint(hash, fingerprint(s.Inputs(suites.Short)), fingerprint(s.Inputs(suites.Quick)))
		}
		for index := uint64(0); index < s.Size(); index += s.Size()/1000 | 1 {
			fmt.Fprint(hash, s.Args(index))
		}
		if line := fmt.Sprintf("%s %016x\n", s.Name(), hash.Sum64()); !strings.Contains("\n"+lines, "\n"+line) {
			t.Errorf("it has changed, or is new: %s", line)
		}
		if again, err := suites.FromSpec(spec); err != nil || again != s {
			t.Errorf("%s does not come back from its spec: %v", s.Name(), err)
		}
	}
}

func everyResult(s *suites.Suite) *block.Outputs {
	b, out := block.Block{N: int(s.Size())}, block.NewOutputsFor(int(s.Size()))
	sealed.Of(s).Prepare(&b, make([]block.Args, b.N))
	sealed.Of(s).Truth(&b, ranges.AllModes(), out)
	return out
}

func TestSmallSuitesDeclareWhatIsTrue(t *testing.T) {
	t.Parallel()
	cube, _ := named(t, "powf16").Fix("y=3")
	for _, s := range append(testkit.SuitesIn(suites.Float16), cube, named(t, "tanbf16"), named(t, "asinbf16"), named(t, "cospibf16")) {
		if s.Size() != 1<<16 || !number.Of(s.Spec().Result).IsFloat() {
			continue
		}
		f, out, bounds := number.Of(s.Spec().Result), everyResult(s), sealed.Of(s).Bounds
		rising, falling := s.Monotonic()
		for m, results := range out.Bits {
			for x, y := range results {
				mirrored := results[x^0x8000]
				if s.Symmetry() == suites.Odd {
					mirrored = out.Bits[ranges.Mode(m).Mirror()][x^0x8000] ^ f.SignBit()
				}
				value := f.Value(uint64(y))
				if s.Symmetry() != suites.Asymmetric && !f.IsNaN(y) && y != mirrored || bounds != nil && (value < float64(bounds[0]) || value > float64(bounds[1])) {
					t.Fatalf("%s of %04x is %x, against its symmetry or its bounds", s.Name(), x, y)
				}
			}
			for k, set := range []ranges.Set{rising, falling} {
				for _, v := range set {
					for x := v.Lo + 1; x < v.Hi; x++ {
						if rise := f.Value(uint64(results[x])) - f.Value(uint64(results[x-1])); rise*float64(1-2*k)*float64(1-2*int(x>>15)) < 0 {
							t.Fatalf("%s turns at %04x", s.Name(), x)
						}
					}
				}
			}
		}
	}
}

// A whole binade may be filled from its ends, and a single input never is.
func TestRowsAreTheirInputsOneByOne(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(19, 2))
	several := slices.DeleteFunc(smallSuites(), func(s *suites.Suite) bool { return len(s.Spec().Args) == 1 })
	whole, one := block.NewOutputs(), block.NewOutputs()
	for range 400 {
		s := several[r.IntN(len(several))]
		b := block.Block{First: r.Uint64N(s.Size()) &^ (block.Size - 1), N: block.Size}
		sealed.Of(s).Prepare(&b, make([]block.Args, b.N))
		whole.Reset(b.N)
		sealed.Of(s).Truth(&b, ranges.AllModes(), whole)
		for i := r.IntN(64); i < b.N; i += 64 {
			one.Reset(1)
			sealed.Of(s).Truth(&block.Block{N: 1, Args: b.Args[i : i+1]}, ranges.AllModes(), one)
			for m := range one.Bits {
				if b.Args[i] != s.Args(b.Index(i)) || one.Bits[m][0] != whole.Bits[m][i] || one.HasResidual && math.Abs(float64(one.Residual[0]-whole.Residual[i])) > 0x1p-23 {
					t.Fatalf("%s of %x is %x alone, and %x in its row", s.Name(), b.Args[i], one.Bits[m][0], whole.Bits[m][i])
				}
			}
		}
	}
}

func TestSmallResults(t *testing.T) {
	t.Parallel()
	// Each has a function, its arguments, and its results in nearest, toward zero, up and down.
	for line := range strings.Lines(`cbrtf16 3653 39df 39de 39df 39de
		expbf16 3f80 402e 402d 402e 402d
		expf16 1f79 3c07 3c07 3c08 3c07
		expf16 12.0 7c00 7bff 7c00 7bff
		subf16 1.5,1.5 0000 0000 0000 8000
		fmabf16 2,3,-6 0000 0000 0000 8000
		nextupf16 8001 8000 8000 8000 8000
		nextafterbf16 inf,0 7f7f 7f7f 7f7f 7f7f
		copysignf16 7d01,-1 fd01 fd01 fd01 fd01
		rintf16 2.5 4000 4000 4200 4000
		ldexpf16 3,-25 0002 0001 0002 0001
		f32_to_f16 44021000 6010 6010 6011 6010
		f32_to_f16 65520 7c00 7bff 7c00 7bff
		f32_to_bf16 3e89ccd5 3e8a 3e89 3e8a 3e89
		f32_to_bf16 7f800001 7fc0 7fc0 7fc0 7fc0
		f64_to_f16 0x1.0020000000001p0 3c01 3c00 3c01 3c00
		f32_to_e4m3 464 7e 7e 7f 7e
		f32_to_e4m3 -465 ff fe fe ff
		f32_to_e4m3 inf 7f 7f 7f 7f
		f32_to_e4m3_sat -inf fe fe fe fe
		f32_to_e5m2 61440 7c 7b 7c 7b
		f32_to_e5m2_sat 1e9 7b 7b 7b 7b
		e4m3_to_f32 7e 43e00000 43e00000 43e00000 43e00000`) {
		words := strings.Fields(line)
		s, err := named(t, words[0]).List(words[1])
		if err != nil {
			t.Fatal(err)
		}
		for m, results := range everyResult(s).Bits {
			if got, _ := s.Output(results[0]); got != words[2+m] {
				t.Errorf("%s of %s in %s is %s, not %s", words[0], words[1], ranges.Mode(m), got, words[2+m])
			}
		}
	}
}

func TestSmallRangesMeanSomething(t *testing.T) {
	t.Parallel()
	formula, err := suites.FormulaIn(suites.Float16, "mine", "sqrt(x)*exp(x)")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		suite        *suites.Suite
		name, values string
	}{
		{named(t, "expf16"), "overflow", "11.094..65504"},
		{named(t, "asinf16"), "core", "0.04507..1"},
		{named(t, "tanhbf16"), "saturated", "3.47..inf -inf..-3.47"},
		{named(t, "powf16"), "core", "0x1p-14..65504"},
		{named(t, "f32_to_f16"), "overflow", "65536..flt_max -flt_max..-65536"},
		{formula, "undefined", "-inf..-0x1p-24"},
	} {
		var want ranges.Set
		for text := range strings.FieldsSeq(c.values) {
			set, _ := c.suite.ParseRange(text)
			want = want.Union(set)
		}
		if got, err := c.suite.ParseRange(c.name); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s of %s is %s, not %s: %v", c.name, c.suite.Name(), got, want, err)
		}
	}
	for name, count := range map[string]uint64{"f32_to_f16": 2 * 0x7c00, "f32_to_bf16": 2 * 0x7f80, "f32_to_e4m3": 2 * 0x7f, "f32_to_e5m2_sat": 2 * 0x7c} {
		if ties, _ := named(t, name).ParseRange("tie"); ties.Count() != count || len(ties.Minus(named(t, name).Inputs(suites.Quick))) > 0 {
			t.Errorf("%s has %d ties, or its quick depth lacks one", name, ties.Count())
		}
	}
}
