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

typedef struct { int precision, min_exp; double largest; _Bool saturates; } format;
typedef struct { double rounded[4], residual; } result;

static const mpfr_rnd_t modes[] = {MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD};

// round_to has MPFR round y with the format's precision, exponent range and subnormals.
static double round_to(mpfr_srcptr y, format f, mpfr_rnd_t mode) {
	mp_limb_t limbs[2];
	mpfr_t r;
	mpfr_custom_init_set(r, MPFR_ZERO_KIND, 0, f.precision, limbs);
	int ternary = mpfr_set(r, y, mode);
	double d = mpfr_get_d(r, mode);
	if (!mpfr_regular_p(r) || (mpfr_get_exp(r) > f.min_exp + 1 && fabs(d) < f.largest)) return d; // the range cannot matter
	mpfr_exp_t emin = mpfr_get_emin(), emax = mpfr_get_emax();
	mpfr_set_emin(f.min_exp - f.precision + 2);
	mpfr_set_emax(ilogb(f.largest) + 1);
	mpfr_subnormalize(r, mpfr_check_range(r, ternary, mode), mode);
	mpfr_set_emin(emin);
	mpfr_set_emax(emax);
	d = mpfr_get_d(r, mode);
	if (!isfinite(d) || fabs(d) <= f.largest) return d;
	// Only E4M3 comes here, as its last binade ends early.
	return copysign(mode == MPFR_RNDZ || mode == (d < 0 ? MPFR_RNDU : MPFR_RNDD) ? f.largest : INFINITY, d);
}

// narrow overwrites y.
static result narrow(mpfr_ptr y, format f) {
	result r = {0};
	for (int m = 0; m < 4; m++) r.rounded[m] = round_to(y, f, modes[m]);
	if (!mpfr_regular_p(y)) return r;
	double beyond = f.largest + ldexp(1, ilogb(f.largest) + 1 - f.precision);
	long exponent = mpfr_get_exp(y) - 1;
	mpfr_abs(y, y, MPFR_RNDN);
	if (f.saturates && mpfr_cmp_d(y, f.largest) > 0) return r;
	if (mpfr_cmp_d(y, beyond) >= 0) return r.residual = -0x1p-1000, r;
	mpfr_sub_d(y, y, fmin(fabs(r.rounded[0]), beyond), MPFR_RNDN);
	mpfr_mul_2si(y, y, f.precision - 1 - (exponent < f.min_exp ? f.min_exp : exponent), MPFR_RNDN);
	r.residual = mpfr_get_d(y, MPFR_RNDA);
	if (fabs(r.residual) == 0.5) r.residual = mpfr_get_d(y, MPFR_RNDZ); // only a tie has 0.5
	return r;
}

static result evaluate(unary f, double input, format to) {
	MPFR_DECL_INIT(x, 53);
	mpfr_t y;
	mpfr_init2(y, 80);
	mpfr_set_d(x, input, MPFR_RNDN);
	to_odd(y, f(y, x, MPFR_RNDZ));
	result r = narrow(y, to);
	mpfr_clear(y);
	return r;
}

// evaluate_each leaves an integer as it is.
static result evaluate_each(unary f, double input, format to) {
	MPFR_DECL_INIT(x, 53);
	MPFR_DECL_INIT(y, 80);
	mpfr_set_d(x, input, MPFR_RNDN);
	f(y, x, MPFR_RNDN);
	result r = to.precision ? narrow(y, to) : (result){0};
	for (int m = 0; m < 4; m++) {
		f(y, x, modes[m]);
		r.rounded[m] = to.precision ? round_to(y, to, modes[m]) : mpfr_get_d(y, modes[m]);
	}
	return r;
}

static unary identity(void) { return mpfr_set; }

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

// MPFR's own steps have no subnormals. So this gives a number just beside a, and apply rounds that toward b.
static int mpfr_nextafter(mpfr_ptr y, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t mode) {
	if (mpfr_unordered_p(a, b)) return mpfr_add(y, a, b, mode);
	if (mpfr_equal_p(a, b)) return mpfr_set(y, b, mode);
	mpfr_set(y, a, mode);
	mpfr_nexttoward(y, b);
	return 0;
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

typedef struct { format format; double floats[3]; int has_integer; long integer; } arguments; // the integer stands for the second float

// apply takes NULL for fma.
static int apply(mpfr_ptr y, binary f, const arguments *all, mpfr_rnd_t mode) {
	const double *args = all->floats;
	MPFR_DECL_INIT(a, 24);
	MPFR_DECL_INIT(b, 64);
	MPFR_DECL_INIT(c, 24);
	mpfr_set_d(a, args[0], MPFR_RNDN);
	mpfr_set_d(b, args[1], MPFR_RNDN);
	mpfr_set_d(c, args[2], MPFR_RNDN);
	mpfr_setsign(b, b, signbit(args[1]), MPFR_RNDN); // of a NaN too, for copysign
	if (all->has_integer) mpfr_set_si(b, all->integer, MPFR_RNDN);
	if (f != mpfr_nextafter) return f ? f(y, a, b, mode) : mpfr_fma(y, a, b, c, mode);
	MPFR_DECL_INIT(beside, 64);
	f(beside, a, b, mode);
	return mpfr_set_d(y, round_to(beside, all->format, mpfr_less_p(a, b) ? MPFR_RNDU : MPFR_RNDD), mode);
}

static result evaluate_several(binary f, arguments all) {
	const arguments *args = &all;
	mpfr_t y;
	mpfr_init2(y, 80);
	to_odd(y, apply(y, f, args, MPFR_RNDZ));
	int zero = mpfr_zero_p(y);
	result r = narrow(y, all.format);
	if (zero) { // whose sign may depend on the mode
		apply(y, f, args, MPFR_RNDD);
		r.rounded[3] = mpfr_get_d(y, MPFR_RNDD);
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
	"math/big"
	"strings"
	"unsafe"
)

// Unary is one of MPFR's functions of one argument.
type Unary struct {
	f        C.unary
	from, to Format
}

// Result is a true value as a format sees it.
type Result struct {
	// Rounded holds the bits in each ranges.Mode, as [Format.Encode] gives them.
	Rounded [4]uint32
	// Residual is as the oracle defines it, without the clamp. From a step beyond the largest value it is only negative.
	Residual float64
}

// NewUnary takes a pointer to a C function that is declared like mpfr_sin, and returns it for float32.
func NewUnary(f *[0]byte) Unary { return Unary{f, single, single} }

// Conversion returns the function that only rounds.
func Conversion(from, to Format) Unary { return Unary{C.identity(), from, to} }

// In returns the function for other formats of argument and result.
func (u Unary) In(from, to Format) Unary { return Unary{u.f, from, to} }

// At evaluates the function at the argument with the given bits.
func (u Unary) At(input uint64) Result {
	return u.to.convert(C.evaluate(u.f, C.double(u.from.Value(input)), u.to.forC()))
}

// InEachMode is At for a function such as rint, which gives the mode a meaning of its own, or whose result is an integer.
func (u Unary) InEachMode(input uint64) Result {
	return u.to.convert(C.evaluate_each(u.f, C.double(u.from.Value(input)), u.to.forC()))
}

func (f Format) forC() C.format {
	return C.format{
		precision: C.int(f.Precision), min_exp: C.int(f.MinExp), largest: C.double(f.Largest), saturates: C._Bool(f.Saturates),
	}
}

func (f Format) convert(r C.result) Result {
	out := Result{Residual: float64(r.residual)}
	for mode, y := range r.rounded {
		out.Rounded[mode] = f.Encode(float64(y))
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
	format      Format
}

// FindSeveral returns the function whose float32 suite has the given name.
func FindSeveral(name string) (Several, error) {
	if f, ok := withInteger[name]; ok {
		return f.In(single), nil
	}
	text := C.CString(strings.TrimSuffix(strings.TrimPrefix(name, "remquof."), "f"))
	defer C.free(unsafe.Pointer(text))
	f := C.find_binary(text)
	if f == nil && name != "fmaf" {
		return Several{}, fmt.Errorf("MPFR has no function %q of several arguments", name)
	}
	return Several{f: f}.In(single), nil
}

// In returns the function for another format of its floats.
func (s Several) In(format Format) Several {
	s.format = format
	return s
}

func (s Several) arguments(args [3]uint64) (x C.arguments) {
	x.format = s.format.forC()
	for i, bits := range args {
		x.floats[i] = C.double(s.format.Value(bits))
	}
	if unused := 64 - s.integerBits; s.integerBits > 0 {
		x.has_integer, x.integer = 1, C.long(int64(args[1]<<unused)>>unused)
	}
	return x
}

// At evaluates the function at the arguments with the given bits.
func (s Several) At(args [3]uint64) Result {
	return s.format.convert(C.evaluate_several(s.f, s.arguments(args)))
}

// Value evaluates the function to prec bits, and returns nil for NaN.
func (s Several) Value(args [3]uint64, prec uint) *big.Float {
	x, text := s.arguments(args), make([]C.char, prec/4+64)
	C.print_several(&text[0], C.size_t(len(text)), s.f, &x, C.long(prec))
	return parse(text, prec)
}
