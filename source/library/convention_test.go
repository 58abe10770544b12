//go:build linux && (amd64 || arm64)

package library

import (
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// Each shape is defined for _Float16 and for uint16_t. Its result shows which argument went where.
const shapes = `
#include <fenv.h>
#include <stdint.h>
#include <string.h>

#define SHAPES(T, NAME) \
	static uint16_t of_##NAME(T x) { uint16_t u; memcpy(&u, &x, 2); return u; } \
	static T to_##NAME(uint16_t u) { T x; memcpy(&x, &u, 2); return x; } \
	T one_##NAME(T x) { if (of_##NAME(x) % 7 == 0) feraiseexcept(FE_INVALID); return to_##NAME(of_##NAME(x) * 3); } \
	T two_##NAME(T x, T y) { return to_##NAME(of_##NAME(x) * 3 + of_##NAME(y) * 5); } \
	T three_##NAME(T x, T y, T z) { return to_##NAME(of_##NAME(x) * 3 + of_##NAME(y) * 5 + of_##NAME(z) * 7); } \
	T scaled_##NAME(T x, int n) { return to_##NAME(of_##NAME(x) * 3 + n * 5); } \
	T split_##NAME(T x, int *n) { *n = of_##NAME(x) + 0x70000; return to_##NAME(of_##NAME(x) * 3); } \
	T divide_##NAME(T x, T y, int *n) { *n = of_##NAME(x) + 0x70000; return two_##NAME(x, y); } \
	void both_##NAME(T x, T *p, T *q) { *p = to_##NAME(of_##NAME(x) * 3); if (of_##NAME(x) % 2) *q = x; } \
	long whole_##NAME(T x) { return of_##NAME(x) * 0x100000003; } \
	float widen_##NAME(T x) { return (union { uint32_t u; float f; }){of_##NAME(x) * 0x3003}.f; } \
	T narrow_##NAME(float x) { return to_##NAME((union { float f; uint32_t u; }){x}.u >> 5); } \
	T narrow64_##NAME(double x) { return to_##NAME((union { double f; uint64_t u; }){x}.u >> 40); } \
	T same_##NAME(T x) { return x; } \
	T constant_##NAME(T x) { return to_##NAME(1); }
SHAPES(_Float16, float)
SHAPES(uint16_t, bits)

/* These leave bits above their results, as C allows. */
uint32_t dirty_bits(uint16_t x) { return x * 3 | 0xabcd0000; }
float dirty_float(_Float16 x) { return (union { uint32_t u; float f; }){of_float(x) * 3 | 0xabcd0000}.f; }

/* Each of these conversions writes to one kind of register. */
uint32_t top_bits(float x) { uint32_t u = (union { float f; uint32_t u; }){x}.u; __asm__("" : "+r"(u)); return u >> 16; }
uint32_t byte_bits(float x) { return ((top_bits(x) >> 5) - (112 << 2)) | 0xabcd0000; }
typedef uint32_t four __attribute__((vector_size(16)));
four top_float(four x) { return x >> 16; }

/* These have the right answer in one kind of register, and return a wrong one in the other. */
#ifdef __x86_64__
#define LEAVE_RIGHT(right) __asm__ volatile("movd %0, %%xmm0" : : "r"((uint32_t)(right)) : "xmm0")
#else
#define LEAVE_RIGHT(right) __asm__ volatile("fmov s0, %w0" : : "r"((uint32_t)(right)) : "v0")
#endif
uint16_t spoils_one(uint16_t x) { LEAVE_RIGHT(x ^ 0x8000); return x * 3; }
uint16_t spoils_narrow(float x) { uint16_t right = of_float(x); LEAVE_RIGHT(right); return right ^ 1; }

float of_float32(float x) { return x * x; }
double of_float64(double x) { return x * x; }
void leaves(float x) {}
`

func openSmall(t *testing.T, path, symbol, function string, flags bool) (*suites.Suite, session.Session, error) {
	t.Helper()
	suite, err := suites.Lookup(function)
	if err != nil {
		t.Fatal(err)
	}
	s, err := Open(path, symbol).Open(t.Context(), &session.Request{Suite: suite, Flags: flags, Disposable: true})
	return suite, s, err
}

// checkOutputs runs a list and a run, in lengths that reach each loop.
func checkOutputs(t *testing.T, suite *suites.Suite, s session.Session, want func(block.Args) uint64) {
	t.Helper()
	out := block.NewOutputs()
	for _, n := range []int{32, 33} {
		list := &block.Block{First: suite.Size()/3 + 100, N: n}
		for i := range n {
			list.Args = append(list.Args, suite.Args(list.Index(i)))
		}
		blocks := []*block.Block{list}
		if suite.Spec().IndexIsArgument() {
			blocks = append(blocks, &block.Block{First: list.First, N: n})
		}
		for _, b := range blocks {
			out.Reset(n)
			if err := s.Fill(b, []ranges.Mode{ranges.Up}, out); err != nil {
				t.Fatal(err)
			}
			for i, got := range out.Bits[ranges.Up] {
				if wanted := want(list.Args[i]) % (1 << session.ResultBits(suite.Spec())); uint64(got) != wanted {
					t.Fatalf("%s for %s of %x: got %x, want %x", s.Info().Side.Source, suite.Name(), list.Args[i], got, wanted)
				}
			}
		}
	}
}

func TestSmallFloatsArePassedAsTheFunctionTakesThem(t *testing.T) {
	path := testkit.Library(t, shapes)
	mixed := func(a block.Args) uint64 { return a[0]*3 + a[1]*5 + a[2]*7 }
	written := func(a block.Args) uint64 { return a[0] + 0x70000 }
	for _, c := range []struct {
		symbol, function string
		want             func(block.Args) uint64
		stated           bool
	}{
		{symbol: "one", function: "asinf16", want: mixed},
		{symbol: "dirty", function: "asinbf16", want: mixed},
		{symbol: "two", function: "powf16", want: mixed},
		{symbol: "three", function: "fmabf16", want: mixed},
		{symbol: "scaled", function: "ldexpf16", want: mixed},
		{symbol: "split", function: "frexpf16.fraction", want: mixed},
		{symbol: "split", function: "frexpf16.exponent", want: written},
		{symbol: "divide", function: "remquof16.remainder", want: mixed},
		{symbol: "divide", function: "remquof16.quotient", want: written},
		{symbol: "both", function: "sincosf16.sin", want: mixed},
		{symbol: "both", function: "sincosf16.cos", want: func(a block.Args) uint64 { return [2]uint64{block.UnwrittenSmall, a[0]}[a[0]%2] }},
		{symbol: "whole", function: "lrintf16.low", want: mixed},
		{symbol: "whole", function: "lrintf16.high", want: func(a block.Args) uint64 { return a[0] }},
		{symbol: "widen", function: "f16_to_f32", want: func(a block.Args) uint64 { return a[0] * 0x3003 }},
		{symbol: "narrow", function: "f32_to_f16", want: func(a block.Args) uint64 { return a[0] >> 5 }, stated: true},
		{symbol: "narrow64", function: "f64_to_bf16", want: func(a block.Args) uint64 { return a[0] >> 40 }, stated: true},
		{symbol: "same", function: "asinf16", want: func(a block.Args) uint64 { return a[0] }, stated: true},
	} {
		for _, convention := range []string{"bits", "float"} {
			symbol := c.symbol + "_" + convention
			if c.stated {
				symbol += "/" + convention
			}
			for _, flags := range []bool{false, true} {
				suite, s, err := openSmall(t, path, symbol, c.function, flags)
				if err != nil {
					t.Fatal(err)
				}
				if got := s.Info().Side.Origin.Details["passed as"]; got != convention {
					t.Errorf("%s is passed as %q", symbol, got)
				}
				checkOutputs(t, suite, s, c.want)
				s.Close()
			}
		}
	}

	t.Run("what a function returns counts, and not what it leaves behind", func(t *testing.T) {
		for _, c := range []struct {
			symbol, function string
			want             func(block.Args) uint64
		}{
			{"spoils_one", "asinf16", mixed},
			{"top_bits", "f32_to_bf16", func(a block.Args) uint64 { return a[0] >> 16 }},
			{"top_float", "f32_to_bf16", func(a block.Args) uint64 { return a[0] >> 16 }},
			{"byte_bits", "f32_to_e5m2", func(a block.Args) uint64 { return a[0]>>21 - 112<<2 }},
			{"spoils_one/float", "asinf16", func(block.Args) uint64 { return 0x8000 }}, // it is given no argument
		} {
			suite, s, err := openSmall(t, path, c.symbol, c.function, false)
			if err != nil {
				t.Fatal(err)
			}
			checkOutputs(t, suite, s, c.want)
			s.Close()
		}
	})

	t.Run("flags", func(t *testing.T) {
		for _, symbol := range []string{"one_bits", "one_float"} {
			_, s, err := openSmall(t, path, symbol, "asinf16", true)
			if err != nil {
				t.Fatal(err)
			}
			out := block.NewOutputs()
			out.Reset(3)
			err = s.Fill(&block.Block{First: 6, N: 3}, []ranges.Mode{ranges.Up}, out)
			if got := [3]block.Flags(out.Flags[ranges.Up]); err != nil || got != [3]block.Flags{1: block.Invalid} {
				t.Errorf("%s: %v, %v", symbol, got, err)
			}
			s.Close()
		}
	})

	t.Run("what cannot be told is refused", func(t *testing.T) {
		for _, c := range [][3]string{
			{"same_bits", "asinf16", "or are its arguments"},
			{"same_float", "asinf16", "or are its arguments"},
			{"constant_bits", "asinf16", "all the same"},
			{"constant_float", "asinf16", "all the same"},
			{"of_float32", "asinf16", "seems to take float32"},
			{"of_float32", "bf16_to_f32", "seems to take float32"},
			{"of_float64", "asinbf16", "seems to take float32"},
			{"spoils_narrow", "f32_to_f16", "both kinds of register; follow the symbol with /bits"},
			{"leaves", "f32_to_f16", "cannot tell how leaves passes float16 values: it does not seem to give its argument"},
			{"of_float32", "f32_to_bf16", "does not seem to give its argument"},
			{"of_float32", "f32_to_e4m3", "does not seem to give its argument"},
			{"one_bits/bits", "asinf", "asinf has none"},
			{"byte_bits/float", "f32_to_e5m2", "passed as bits"},
			{"one_float/8", "asinf16", "takes vectors"},
		} {
			if _, s, err := openSmall(t, path, c[0], c[1], false); err == nil {
				t.Errorf("%s was opened for %s", c[0], c[1])
				s.Close()
			} else if !strings.Contains(err.Error(), c[2]) {
				t.Errorf("%s for %s: got %v, want %q", c[0], c[1], err, c[2])
			}
		}
	})
}
