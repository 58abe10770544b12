//go:build linux && (amd64 || arm64)

package library

import (
	"testing"

	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/suites"
)

// Each of these is wrong at one input in the third block, where flags are first read for the whole block.
const hiding = `
#include <errno.h>
#include <fenv.h>
#include <math.h>

static int is(float x, unsigned offset) { return ((union { float f; unsigned u; }){x}).u == 0x3f002000 + offset; }
static float raising(float x, int flag) { if (is(x, 100)) feraiseexcept(flag); return tan(x); }

float invalid(float x) { return raising(x, FE_INVALID); }
float overflow(float x) { return raising(x, FE_OVERFLOW); }
float last(float x) { if (is(x, 4095)) feraiseexcept(FE_DIVBYZERO); return tan(x); }
float clears_all(float x) { feclearexcept(FE_ALL_EXCEPT); return overflow(x); }
float clears_all_once(float x) { if (is(x, 200)) feclearexcept(FE_ALL_EXCEPT); return invalid(x); }
float clears_one(float x) { feclearexcept(FE_INVALID); return invalid(x); }
float sets_errno(float x) { if (is(x, 100)) errno = ERANGE; return tan(x); }
float clears_errno_once(float x) { if (is(x, 200)) errno = 0; return sets_errno(x); }
float only_once(float x) { static int calls; if (is(x, 0) && !calls++) feraiseexcept(FE_INVALID); return tan(x); }
float heeds_flags(float x) { if (fetestexcept(FE_UNDERFLOW)) errno = ERANGE; return invalid(x); }
float exact(float x) { if (is(x, 200)) feclearexcept(FE_INEXACT); if (is(x, 100)) feraiseexcept(FE_INEXACT); return x; }
`

func TestOneWrongSignalInAQuietBlockIsFound(t *testing.T) {
	path := testkit.Library(t, hiding)
	const third = 0x3f002000
	for _, c := range []struct {
		symbol string
		suite  *suites.Suite
		kind   results.Kind
		input  results.Index
	}{
		{"invalid", suites.Tan, results.SpuriousFlag, third + 100},
		{"overflow", suites.Tan, results.SpuriousFlag, third + 100},
		{"last", suites.Tan, results.SpuriousFlag, third + 4095},
		{"clears_all", suites.Tan, results.SpuriousFlag, third + 100},
		{"clears_all_once", suites.Tan, results.SpuriousFlag, third + 100},
		{"clears_one", suites.Tan, results.SpuriousFlag, third + 100},
		{"sets_errno", suites.Tan, results.WrongErrno, third + 100},
		{"clears_errno_once", suites.Tan, results.WrongErrno, third + 100},
		{"only_once", suites.Tan, results.SpuriousFlag, third},
		{"heeds_flags", suites.Tan, results.SpuriousFlag, third + 100},
		{"exact", suites.Fabs, results.SpuriousFlag, third + 100},
	} {
		m := sweep(t, runner.Plan{
			Suite: c.suite, Candidate: Open(path, c.symbol), Ranges: ranges.Span(0x3f000000, 0x3f004000), Modes: []ranges.Mode{ranges.Nearest},
			Policy: results.Policy{Limits: []results.Limit{{ULP: 1}}, Flags: true},
		}).Modes[0]
		if found := m.Finding(c.kind); m.Mismatches != 1 || found.Count != 1 || found.Examples[0].Index != c.input {
			t.Errorf("%s: got %+v, want %s at %s", c.symbol, m.Kinds, c.kind, c.input)
		}
	}
}
