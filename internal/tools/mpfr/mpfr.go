//go:build mpfr

// Package mpfr gives correctly rounded results from MPFR 4.2 or later, to test the oracle against. It needs cgo and the
// build tag mpfr, and the product never imports it.
package mpfr

/*
#cgo LDFLAGS: -lmpfr -lgmp -lm
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <mpfr.h>

typedef int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

// to_odd makes a truncated y round like the true value at any lower precision, by one more bit if it was inexact.
static void to_odd(mpfr_ptr y, int ternary) {
	mpfr_prec_round(y, mpfr_get_prec(y) + 1, MPFR_RNDZ);
	if (ternary < 0) mpfr_nextabove(y);
	if (ternary > 0) mpfr_nextbelow(y);
}

typedef struct { float rounded[4]; double residual; } result;

// narrow overwrites y.
static result narrow(mpfr_ptr y) {
	result r = {{mpfr_get_flt(y, MPFR_RNDN), mpfr_get_flt(y, MPFR_RNDZ), mpfr_get_flt(y, MPFR_RNDU), mpfr_get_flt(y, MPFR_RNDD)}};
	if (mpfr_regular_p(y) && mpfr_get_exp(y) <= 128) {
		long ulp = mpfr_get_exp(y) - 24;
		mpfr_abs(y, y, MPFR_RNDN);
		mpfr_sub_d(y, y, __builtin_isinf(r.rounded[0]) ? 0x1p128 : __builtin_fabsf(r.rounded[0]), MPFR_RNDN);
		mpfr_mul_2si(y, y, ulp < -149 ? 149 : -ulp, MPFR_RNDN);
		r.residual = mpfr_get_d(y, MPFR_RNDA);
		if (__builtin_fabs(r.residual) == 0.5) r.residual = mpfr_get_d(y, MPFR_RNDZ); // only a tie has 0.5
	} else if (mpfr_regular_p(y)) {
		r.residual = -0x1p-1000;
	}
	return r;
}

static result evaluate(unary f, float input) {
	mpfr_t x, y;
	mpfr_init2(x, 24);
	mpfr_init2(y, 80);
	mpfr_set_flt(x, input, MPFR_RNDN);
	to_odd(y, f(y, x, MPFR_RNDZ));
	result r = narrow(y);
	mpfr_clears(x, y, (mpfr_ptr)0);
	return r;
}

static void print(char *text, size_t size, unary f, double input, long prec) {
	mpfr_t x, y;
	mpfr_init2(x, 53);
	mpfr_init2(y, prec);
	mpfr_set_d(x, input, MPFR_RNDN);
	f(y, x, MPFR_RNDN);
	mpfr_snprintf(text, size, "%Ra", y);
	mpfr_clears(x, y, (mpfr_ptr)0);
}

typedef int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

static int mpfr_minimum(mpfr_ptr y, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t mode) {
	return mpfr_unordered_p(a, b) ? mpfr_add(y, a, b, mode) : mpfr_min(y, a, b, mode);
}

static int mpfr_maximum(mpfr_ptr y, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t mode) {
	return mpfr_unordered_p(a, b) ? mpfr_add(y, a, b, mode) : mpfr_max(y, a, b, mode);
}

// MPFR's own steps have no subnormals, so this asks the C library.
static int mpfr_nextafter(mpfr_ptr y, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t mode) {
	return mpfr_set_flt(y, nextafterf(mpfr_get_flt(a, mode), mpfr_get_flt(b, mode)), mode);
}

// MPFR 4.2.0 gives 1 for 1 and NaN, where IEEE 754 asks for NaN.
static int mpfr_ieee_powr(mpfr_ptr y, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t mode) {
	return mpfr_nan_p(b) ? mpfr_set(y, b, mode) : mpfr_powr(y, a, b, mode);
}

static binary find_binary(const char *name) {
#define AS(f, g) if (!strcmp(name, #f)) return mpfr_##g;
#define F(f) AS(f, f)
	F(pow) F(atan2) F(hypot) F(fmod) F(remainder) F(add) F(sub) F(mul) F(div)
	F(atan2pi) AS(powr, ieee_powr) F(copysign) F(nextafter) AS(fdim, dim)
	AS(fmin, min) AS(fmax, max) AS(fminimum, minimum) AS(fmaximum, maximum)
	return NULL;
}

typedef struct { float floats[3]; int has_integer; long integer; } arguments; // the integer stands for the second float

// apply takes NULL for fma.
static int apply(mpfr_ptr y, binary f, const arguments *all, mpfr_rnd_t mode) {
	const float *args = all->floats;
	MPFR_DECL_INIT(a, 24);
	MPFR_DECL_INIT(b, 64);
	MPFR_DECL_INIT(c, 24);
	mpfr_set_flt(a, args[0], MPFR_RNDN);
	mpfr_set_flt(b, args[1], MPFR_RNDN);
	mpfr_set_flt(c, args[2], MPFR_RNDN);
	mpfr_setsign(b, b, signbit(args[1]), MPFR_RNDN); // of a NaN too, for copysign
	if (all->has_integer) mpfr_set_si(b, all->integer, MPFR_RNDN);
	return f ? f(y, a, b, mode) : mpfr_fma(y, a, b, c, mode);
}

static result evaluate_several(binary f, arguments all) {
	const arguments *args = &all;
	mpfr_t y;
	mpfr_init2(y, 80);
	to_odd(y, apply(y, f, args, MPFR_RNDZ));
	int zero = mpfr_zero_p(y);
	result r = narrow(y);
	if (zero) { // whose sign may depend on the mode
		apply(y, f, args, MPFR_RNDD);
		r.rounded[3] = mpfr_get_flt(y, MPFR_RNDD);
	}
	mpfr_clear(y);
	return r;
}

static void print_several(char *text, size_t size, binary f, const arguments *args, long prec) {
	mpfr_t y;
	mpfr_init2(y, prec);
	apply(y, f, args, MPFR_RNDN);
	mpfr_snprintf(text, size, "%Ra", y);
	mpfr_clear(y);
}
*/
import "C"

import (
	"fmt"
	"math"
	"math/big"
	"strings"
	"unsafe"
)

// Unary is one of MPFR's functions of one argument.
type Unary struct{ f C.unary }

// Result is a true value as float32 sees it.
type Result struct {
	// Rounded holds the bits in each ranges.Mode. A NaN is 7fc00000.
	Rounded [4]uint32
	// Residual is as the oracle defines it, without the clamp. From 2^128 on it is only negative.
	Residual float64
}

// NewUnary takes a pointer to a C function that is declared like mpfr_sin.
func NewUnary(f *[0]byte) Unary { return Unary{f} }

// At evaluates the function at the float32 with the given bits.
func (u Unary) At(input uint32) Result {
	return convert(C.evaluate(u.f, C.float(math.Float32frombits(input))))
}

func convert(r C.result) Result {
	out := Result{Residual: float64(r.residual)}
	for mode, y := range r.rounded {
		out.Rounded[mode] = math.Float32bits(float32(y))
		if math.IsNaN(float64(y)) {
			out.Rounded[mode] = 0x7fc00000
		}
	}
	return out
}

// Value evaluates the function to prec bits, and returns nil for NaN.
func (u Unary) Value(x float64, prec uint) *big.Float {
	text := make([]C.char, prec/4+64)
	C.print(&text[0], C.size_t(len(text)), u.f, C.double(x), C.long(prec))
	return parse(text, prec)
}

func parse(text []C.char, prec uint) *big.Float {
	y, _ := new(big.Float).SetPrec(prec).SetString(C.GoString(&text[0]))
	return y
}

// Several is one of MPFR's functions of two arguments, or fma.
type Several struct {
	f           C.binary
	integerBits int // of the second argument, if that is an integer
}

// FindSeveral returns the function whose suite has the given name.
func FindSeveral(name string) (Several, error) {
	if f, ok := withInteger[name]; ok {
		return f, nil
	}
	text := C.CString(strings.TrimSuffix(strings.TrimPrefix(name, "remquof."), "f"))
	defer C.free(unsafe.Pointer(text))
	f := C.find_binary(text)
	if f == nil && name != "fmaf" {
		return Several{}, fmt.Errorf("MPFR has no function %q of several arguments", name)
	}
	return Several{f: f}, nil
}

func (s Several) arguments(args [3]uint64) (x C.arguments) {
	for i, bits := range args {
		x.floats[i] = C.float(math.Float32frombits(uint32(bits)))
	}
	if unused := 64 - s.integerBits; s.integerBits > 0 {
		x.has_integer, x.integer = 1, C.long(int64(args[1]<<unused)>>unused)
	}
	return x
}

// At evaluates the function at the arguments with the given bits.
func (s Several) At(args [3]uint64) Result {
	return convert(C.evaluate_several(s.f, s.arguments(args)))
}

// Value evaluates the function to prec bits, and returns nil for NaN.
func (s Several) Value(args [3]uint64, prec uint) *big.Float {
	x, text := s.arguments(args), make([]C.char, prec/4+64)
	C.print_several(&text[0], C.size_t(len(text)), s.f, &x, C.long(prec))
	return parse(text, prec)
}
