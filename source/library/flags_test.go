//go:build linux && (amd64 || arm64)

package library

import (
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// Each of these is wrong at one input in the third block.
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
float clears_one_once(float x) { if (is(x, 101)) feclearexcept(FE_OVERFLOW); return overflow(x); }
float sets_errno(float x) { if (is(x, 100)) errno = ERANGE; return tan(x); }
float clears_errno_once(float x) { if (is(x, 200)) errno = 0; return sets_errno(x); }
float only_once(float x) { static int calls; if (is(x, 0) && !calls++) feraiseexcept(FE_INVALID); return tan(x); }
float heeds_flags(float x) { if (fetestexcept(FE_INEXACT)) errno = ERANGE; return invalid(x); }
float clears_if_exact(float x) { if (!fetestexcept(FE_INEXACT)) feclearexcept(FE_ALL_EXCEPT); if (is(x, 100)) feraiseexcept(FE_INVALID); return x; }
float clears_if_normal(float x) { if (!fetestexcept(FE_UNDERFLOW)) feclearexcept(FE_INVALID); return invalid(x); }
float heeds_errno(float x) { if (is(x, 100) && !errno) errno = EDOM; return tan(x); }
float clears_x87(float x) {
#ifdef __x86_64__
	__asm__ volatile("fnclex");
#endif
	return overflow(x);
}
float exact(float x) { if (is(x, 200)) feclearexcept(FE_INEXACT); if (is(x, 100)) feraiseexcept(FE_INEXACT); return x; }
`

func TestOneWrongSignalInAQuietBlockIsFound(t *testing.T) {
	path := testkit.Library(t, hiding)
	const optional = block.Inexact | block.Underflow
	for _, c := range []struct {
		symbol        string
		ignored, want block.Flags
		at            int
	}{
		{"invalid", optional, block.Invalid, 100},
		{"overflow", optional, block.Overflow, 100},
		{"last", optional, block.DivideByZero, 4095},
		{"clears_all", optional, block.Overflow, 100},
		{"clears_all_once", optional, block.Invalid, 100},
		{"clears_one", optional, block.Invalid, 100},
		{"clears_one_once", optional, block.Overflow, 100},
		{"sets_errno", optional, block.ERANGE, 100},
		{"clears_errno_once", optional, block.ERANGE, 100},
		{"only_once", optional, block.Invalid, 0},
		{"heeds_flags", optional, block.Invalid, 100},
		{"clears_if_exact", 0, block.Invalid, 100},
		{"clears_if_normal", optional, block.Invalid, 100},
		{"heeds_errno", optional, block.EDOM, 100},
		{"clears_x87", optional, block.Overflow, 100},
		{"exact", 0, block.Inexact, 100},
	} {
		// Only a library in this process is told which flags are ignored.
		s, err := Open(path, c.symbol).Open(t.Context(), &session.Request{Suite: suites.Tan, Flags: true, Disposable: true})
		if err != nil {
			t.Fatal(err)
		}
		out := block.NewOutputs()
		for n := range 4 {
			b := &block.Block{First: 0x3f000000 + uint64(n)*block.Size, N: block.Size, Ignored: c.ignored}
			if err := s.Fill(b, []ranges.Mode{ranges.Up}, out); err != nil {
				t.Fatal(err)
			}
			want := make([]block.Flags, block.Size)
			if n == 2 {
				want[c.at] = c.want
			}
			for i, flags := range out.Flags[ranges.Up] {
				if flags&^c.ignored != want[i] {
					t.Fatalf("%s at %08x: got flags %02x, want %02x", c.symbol, b.Index(i), flags, want[i])
				}
			}
			if c.symbol == "invalid" && n == 1 && out.Flags[ranges.Up][1] != 0 {
				t.Error("the flags of a quiet block were read for each call")
			}
		}
		if err := s.Close(); err != nil {
			t.Fatal(err)
		}
	}
}
