//go:build linux && (amd64 || arm64)

package library

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/cpuid/v2"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/suites"
)

func sweep(t *testing.T, plan runner.Plan) *results.Result {
	t.Helper()
	result, err := runner.Sweep(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func kindsOf(r *results.Result) (kinds []results.Kind) {
	for _, m := range r.Modes {
		for _, f := range m.Kinds {
			kinds = append(kinds, f.Kind)
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// IEEE 754 requires sqrt to be correctly rounded, so this holds only if each mode reaches the library.
func TestTheHostsSquareRootIsRightInEveryModeWithItsFlags(t *testing.T) {
	result := sweep(t, runner.Plan{Suite: suites.Sqrt, Candidate: Host(), Depth: suites.Short, Ranges: ranges.Values(-4, 1e30), Policy: results.Policy{Flags: true}})
	if !result.Conforms() || len(result.Modes) != 4 || len(result.Candidate.Origin.SHA256) != 64 {
		t.Fatal(result.Verdict(), result.Findings(result.Modes[0]))
	}
}

const faulty = `
#include <errno.h>
#include <fenv.h>
#include <math.h>

float right(float x) { return tan(x); }
float no_invalid(float x) { if (isinf(x)) { errno = EDOM; return NAN; } return right(x); }
float no_errno(float x) { float y = right(x); errno = 0; return y; }
float spurious(float x) { if (x == 1) feraiseexcept(FE_OVERFLOW); return right(x); }

typedef float four __attribute__((vector_size(16)));
four lanes(four x) { return (four){right(x[0]), right(x[1]), right(x[2]), right(x[3])}; }
four first_lane(four x) { float y = right(x[0]); return (four){y, y, y, y}; }

float last_bit(float x) { volatile long double sum = x; sum += 0x1p-30L; return sum > x; }
`

func TestPlantedFaultsAreToldApart(t *testing.T) {
	path := testkit.Library(t, faulty)
	for symbol, want := range map[string]results.Kind{
		"right": "", "no_invalid": results.MissingFlag, "no_errno": results.WrongErrno, "spurious": results.SpuriousFlag,
		"lanes/4": "", "first_lane/4": results.Position,
	} {
		result := sweep(t, runner.Plan{
			Suite: suites.Tan, Candidate: Open(path, symbol), Ranges: ranges.Span(0x3f7fffff, 0x3f800006).Union(ranges.Span(0x7f800000, 0x7f800002)),
			Policy: results.Policy{Limits: []results.Limit{{ULP: 100}}, Flags: !strings.Contains(symbol, "/")},
		})
		if kinds := kindsOf(result); want == "" && len(kinds) > 0 || want != "" && !slices.Equal(kinds, []results.Kind{want}) {
			t.Errorf("%s: got %v, want %s", symbol, kinds, want)
		}
	}
}

// These give back their arguments' bits, so that an output shows which input it is of.
const echoes = `
typedef union { float f; unsigned u; } word;
float one(float x) { return x; }
float integer(unsigned n) { return (word){.u = n}.f; }
float three(float x, float y, float z) { return (word){.u = (word){x}.u + 3 * (word){y}.u + 5 * (word){z}.u}.f; }
`

// The length of a block, and whether it is a run or a list, choose among several loops.
func TestEachInputGetsItsOwnCallInBlocksOfAnyLength(t *testing.T) {
	path := testkit.Library(t, echoes)
	for symbol, suite := range map[string]*suites.Suite{"one": suites.Asin, "integer": suites.FromUint32, "three": suites.FMA} {
		for _, n := range []uint64{1, 15, 16, 17, 48, 64, 72, 80, 4095, 4096, 4112} {
			const first = 1 << 20
			modes, got, err := runner.Outputs(t.Context(), runner.Plan{Suite: suite, Candidate: Open(path, symbol), Ranges: ranges.Span(first, first+n)})
			if err != nil || len(modes) != 4 {
				t.Fatal(modes, err)
			}
			want := make([]uint32, n)
			for i := range want {
				args := suite.Args(first + uint64(i))
				want[i] = uint32(args[0] + 3*args[1] + 5*args[2])
			}
			for _, m := range modes {
				if !slices.Equal(got[m], want) {
					t.Errorf("%s on %d inputs, in %s: the outputs are not those of the inputs", symbol, n, m)
				}
			}
		}
	}
}

func TestTheX87PrecisionIsSet(t *testing.T) {
	path := testkit.Library(t, faulty)
	for precision, want := range map[int]uint32{24: 0, 53: 0x3f800000} {
		_, got, err := runner.Outputs(t.Context(), runner.Plan{
			Suite: suites.Tan, Candidate: Open(path, "last_bit"), Ranges: ranges.Values(1, 1),
			Environment: results.Environment{X87Precision: precision},
		})
		if runtime.GOARCH == "arm64" && err != nil {
			continue
		}
		if err != nil || runtime.GOARCH == "arm64" || got[ranges.Nearest][0] != want || got[ranges.Up][0] != 0x3f800000 {
			t.Errorf("precision %d: %08x, %v", precision, got, err)
		}
	}
}

func TestOnlyWhatThisCPUCanCallIsSuggested(t *testing.T) {
	defer func(has func(...cpuid.FeatureID) bool) { cpuHas = has }(cpuHas)
	cpuHas = func(features ...cpuid.FeatureID) bool { return !slices.Contains(features, cpuid.AVX2) }
	path := testkit.Library(t, `void _ZGVbN4v_sinf() {} void _ZGVdN8v_sinf() {} void _ZGVbM4v_sinf() {} void _ZGVbN2v_sin() {}
		int table_sinf; void others_sinf(); void uses() { others_sinf(); }`)
	m := module{path: path}
	err := m.advise(session.ErrLacks, library{path: "x.so"}, suites.Sin.Spec())
	if want := "no such function; try 'lib:x.so#_ZGVbN4v_{function}'"; err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestVectorsThatCannotBeCalledAreRefused(t *testing.T) {
	defer func(has func(...cpuid.FeatureID) bool) { cpuHas = has }(cpuHas)
	cpuHas = func(features ...cpuid.FeatureID) bool {
		return !slices.Contains(features, cpuid.AVX2) && !slices.Contains(features, cpuid.AVX512F)
	}
	for name, want := range map[string]string{
		"_ZGVdN8v_asinf": "needs AVX2, which this CPU lacks", "Sleef_asinf8_u10avx2": "needs AVX2", "_ZGVeN16v_asinf": "needs AVX512F",
		"_ZGVbN4vv_powf": "does not take 1 plain vector", "mine/3": "only vectors of 4, 8 and 16", "Sleef_asinf16_u10avx512f": "needs AVX512F", "mine/16": "needs AVX512F",
	} {
		if _, _, err := vectorShape(name, suites.Asin.Spec()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
	}
	for name, want := range map[string]int{"Sleef_asinf_u10": 1, "Sleef_asinf1_u10purec": 1, "Sleef_asinf4_u35sse2": 4, "Sleef_erff4_u10": 4, "_ZGVbN4v_asinf": 4, "log10f": 1} {
		if _, lanes, err := vectorShape(name, suites.Asin.Spec()); err != nil || lanes != want {
			t.Errorf("%s: %d lanes, %v", name, lanes, err)
		}
	}
}
