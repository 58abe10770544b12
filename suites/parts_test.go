package suites_test

import (
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/source/library"
	"everyfloat.example/everyfloat/suites"
)

func partsOf(functions ...*suites.Suite) (parts []*suites.Suite) {
	for _, s := range functions {
		parts = append(parts, s.Parts()...)
	}
	return parts
}

func TestKnownValuesOfOtherSignatures(t *testing.T) {
	for call, want := range map[string][]uint32{
		"ldexpf b9b51270,-131":              {0x8000005b},
		"sincosf 4d8f0d18":                  {0xbee10cf7, 0x3f65f18f},
		"frexpf 00000003":                   {0x3f400000, 1<<32 - 147},
		"modff -2.5":                        {0xbf000000, 0xc0000000},
		"remquof 29,-3":                     {0xbf800000, 1<<32 - 2},
		"llroundf -0x1p32":                  {0, 0xffffffff},
		"pownf -1,9223372036854775807":      {0xbf800000},
		"rootnf -27,3":                      {0xc0400000},
		"compoundnf 0.5,3":                  {0x40580000},
		"u64_to_f32 0x8000008000000001":     {0x5f000001},
		"i64_to_f32 -9223372036854775808ll": {0xdf000000},
	} {
		name, input, _ := strings.Cut(call, " ")
		var got []uint32
		for _, part := range must(must(suites.Lookup(name)).List(input)).Parts() {
			forTruth(part, ranges.Span(0, 1), func(_ *block.Block, out *block.Outputs) { got = append(got, out.Bits[ranges.Nearest][0]) })
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %08x, want %08x", call, got, want)
		}
	}
}

func TestOtherSignaturesAgainstGlibc(t *testing.T) {
	testkit.NeedVersion(t, library.Host(), "glibc 2.36 "+runtime.GOARCH)
	plan := runner.Plan{Candidate: library.Host(), Depth: suites.Short, Policy: results.Policy{Flags: true}}
	for _, plan.Suite = range partsOf(suites.Frexp, suites.Modf, suites.Ldexp, suites.Lrint, suites.Llround) {
		mustPass(t, plan)
	}
	plan.Modes, plan.Policy = nearestOnly, results.Policy{Limits: []results.Limit{{ULP: 7}}}
	for _, plan.Suite = range partsOf(suites.Sincos, suites.LgammaR.Parts()[1], suites.Remquo) {
		mustPass(t, plan)
	}
}

func TestOtherSignaturesAgainstGo(t *testing.T) {
	casts := map[string][]*suites.Suite{"amd64": {suites.ToInt64X86, suites.ToUint64X86}, "arm64": {suites.ToInt64Arm, suites.ToUint64Wasm}}
	for _, s := range partsOf(append(casts[runtime.GOARCH], suites.Frexp, suites.Lround)...) {
		mustPassBothWays(t, runner.Plan{Suite: s, Candidate: source.Go(), Modes: nearestOnly})
	}
	for _, s := range []*suites.Suite{suites.FromInt64, suites.FromUint64, suites.Ldexp} {
		mustPass(t, runner.Plan{Suite: s, Candidate: source.Go(), Depth: suites.Quick})
	}
}

// The functions here are right, in nearest.

func rightSincos(x float32) (sin, cos float32) {
	return oracle.Sin.Round(x, ranges.Nearest), oracle.Cos.Round(x, ranges.Nearest)
}

func rightModf(x float32) (integer, fraction float32) {
	if math.IsInf(float64(x), 0) {
		return x, 1 / x
	}
	return suites.Modf.GoFunc().(func(float32) (float32, float32))(x)
}

func rightLgamma(x float32) (float32, int) {
	_, sign := math.Lgamma(float64(x))
	return oracle.Lgamma.Round(x, ranges.Nearest), sign
}

func rightRemquo(x, y float32) (float32, int32) {
	quotient := int32(oracle.Quotient(x, y) & math.MaxInt32)
	if math.Signbit(float64(x)) != math.Signbit(float64(y)) {
		quotient = -quotient
	}
	return oracle.Remainder.Round(x, y, ranges.Nearest), quotient
}

// withFault returns f with the least change to one of its parts, where its first argument is 2.
func withFault(f any, part int) any {
	right := reflect.ValueOf(f)
	return reflect.MakeFunc(right.Type(), func(args []reflect.Value) []reflect.Value {
		results := right.Call(args)
		at := min(part, len(results)-1)
		switch result := results[at]; {
		case args[0].Float() != 2:
		case result.CanFloat():
			results[at] = reflect.ValueOf(math.Nextafter32(float32(result.Float()), 9))
		default:
			results[at] = reflect.ValueOf(result.Int() ^ 1<<(32*(part-at))).Convert(result.Type())
		}
		return results
	}).Interface()
}

func TestAFaultShowsInItsOwnPartAlone(t *testing.T) {
	for s, right := range map[*suites.Suite]any{
		suites.Sincos: rightSincos, suites.Frexp: suites.Frexp.GoFunc(), suites.Modf: rightModf, suites.LgammaR: rightLgamma,
		suites.Remquo: rightRemquo, suites.Llround: suites.Llround.GoFunc(),
	} {
		for faulty := range 2 {
			for i, part := range s.Parts() {
				plan := runner.Plan{Suite: part, Candidate: source.Func(withFault(right, faulty)), Depth: suites.Short, Modes: nearestOnly}
				if s == suites.Modf { // Go has its results the other way round
					i = 1 - i
				}
				if r := sweep(t, plan); r.Conforms() != (i != faulty) {
					t.Errorf("%s with a fault in result %d: %d mismatches", part.Name(), faulty, r.Mismatches)
				}
			}
		}
	}
}

func TestAFunctionInPartsIsNeverRunAsOne(t *testing.T) {
	for _, s := range []*suites.Suite{suites.Sincos, suites.Lrint, must(suites.Remquo.Fix("y=3")), must(suites.Frexp.List("1"))} {
		if _, err := runner.Sweep(t.Context(), runner.Plan{Suite: s, Candidate: source.Exact()}); err == nil || !strings.Contains(err.Error(), "name one of its parts") {
			t.Errorf("%s: %v", s.Spec(), err)
		}
	}
}

func TestPartsAllowWhatCDoesAndNoMore(t *testing.T) {
	const minusOne = 1<<32 - 1
	for _, c := range []struct {
		part, input string
		got         uint32
		allowed     bool
	}{
		{"frexpf.exponent", "inf", 77, true},
		{"frexpf.exponent", "0", 77, false},
		{"lgammaf_r.sign", "-3", 1, true},
		{"lgammaf_r.sign", "-0", 1, true},
		{"lgammaf_r.sign", "-0", 0, false},
		{"lgammaf_r.sign", "0", minusOne, false},
		{"lgammaf_r.sign", "-2.5", 1, false},
		{"remquof.quotient", "29,3", 10, true},
		{"remquof.quotient", "29,-3", 1<<32 - 18, true},
		{"remquof.quotient", "29,0", 5, true},
		{"remquof.quotient", "29,3", 6, false},
		{"remquof.quotient", "29,3", 1<<32 - 6, false},
		{"remquof.quotient", "7,1", block.Unwritten, false},
		{"lrintf.high", "0x1p63", 1, true},
		{"lrintf.high", "-0x1p63", 1, false},
		{"f32_to_u64_x86.high", "0x1p63", 0, false},
	} {
		s := must(must(suites.Lookup(c.part)).List(c.input))
		if s.Allows(s.Args(0), c.got) != c.allowed {
			t.Errorf("%s(%s) giving %08x: allowed should be %t", c.part, c.input, c.got, c.allowed)
		}
	}
}

func TestOnlyALongMayBeNarrow(t *testing.T) {
	narrow := func(x float32) int32 { return int32(math.Round(float64(x))) }
	plan := runner.Plan{Candidate: source.Func(narrow), Depth: suites.Short, Modes: nearestOnly}
	for _, plan.Suite = range suites.Lround.Parts() {
		mustPass(t, plan)
	}
	plan.Suite = suites.Llround.Parts()[0]
	if _, err := runner.Sweep(t.Context(), plan); err == nil || !strings.Contains(err.Error(), "needs a func(float32) int64") {
		t.Error(err)
	}
	mustCatch(t, suites.Lround.Parts()[1], func(x float32) int64 { return int64(narrow(x)) }, "", "")
}

func TestCatchesFaultsOfIntegerArguments(t *testing.T) {
	power := func(n int) float32 { return float32(math.Ldexp(1, max(-400, min(n, 400)))) }
	// Scaling in two steps rounds a subnormal twice.
	mustCatch(t, suites.Ldexp, func(x float32, n int) float32 {
		if n >= -126 || n < -252 {
			return oracle.Ldexp.Round(x, int64(n), ranges.Nearest)
		}
		return float32(x*power(-126)) * power(n+126)
	}, "", "")
	// A float64 loses the last bit of a large n, and with it the sign.
	mustCatch(t, suites.Pown, func(x float32, n int64) float32 {
		if n > 1<<53 {
			n &^= 1
		}
		return oracle.Pown.Round(x, n, ranges.Nearest)
	}, "", "")
	mustCatch(t, suites.Rootn, func(x float32, n int64) float32 { return oracle.Rootn.Round(x, int64(int32(n)), ranges.Nearest) }, "", "")
	mustCatch(t, suites.Compoundn, func(x float32, n int64) float32 { return oracle.Pown.Round(1+x, n, ranges.Nearest) }, "", "")
	mustCatch(t, suites.FromInt64, func(n int64) float32 { return float32(float64(n)) }, "", "")
}
