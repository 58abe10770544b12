//go:build mpfr

// The independent check of each function of one argument. checks.h describes the kinds of entry.

#define _GNU_SOURCE
#include <math.h>

#include "checks.h"

ROUNDED(asin, Odd, mpfr_asin, asin(x), EVERYWHERE)
ROUNDED(acos, None, mpfr_acos, acos(x), EVERYWHERE)
ROUNDED(atan, Odd, mpfr_atan, atan(x), EVERYWHERE)
ROUNDED(asinpi, Odd, mpfr_asinpi, asin(x) / M_PI, EVERYWHERE)
ROUNDED(acospi, None, mpfr_acospi, acos(x) / M_PI, EVERYWHERE)
ROUNDED(atanpi, Odd, mpfr_atanpi, atan(x) / M_PI, EVERYWHERE)

ROUNDED(sin, Odd, mpfr_sin, sin(x), x < 0.25)
ROUNDED(cos, Even, mpfr_cos, cos(x), x < 0.25)
ROUNDED(tan, Odd, mpfr_tan, tan(x), x < 0.25)

// from_even is x less the nearest even integer, exactly.
static double from_even(double x) { return x - 2 * rint(x / 2); }

static double wide_sinpi(double x) {
	double r = from_even(x);
	return sin(M_PI * (fabs(r) > 0.5 ? copysign(1, r) - r : r));
}

static double wide_tanpi(double x) {
	double r = x - rint(x);
	return fabs(r) <= 0.25 ? tan(M_PI * r) : 1 / tan(M_PI * (copysign(0.5, r) - r));
}

// From 2^24 every float32 is an even integer.
ROUNDED(sinpi, Odd, mpfr_sinpi, wide_sinpi(x), x < 0.25 || x >= 0x1p24)
ROUNDED(cospi, Even, mpfr_cospi, sin(M_PI * (0.5 - fabs(from_even(x)))), x < 0.25 || x >= 0x1p24)
ROUNDED(tanpi, Odd, mpfr_tanpi, wide_tanpi(x), x < 0.25 || x >= 0x1p24)

ROUNDED(sinh, Odd, mpfr_sinh, sinh(x), EVERYWHERE)
ROUNDED(cosh, Even, mpfr_cosh, cosh(x), EVERYWHERE)
ROUNDED(tanh, Odd, mpfr_tanh, tanh(x), EVERYWHERE)
ROUNDED(asinh, Odd, mpfr_asinh, asinh(x), EVERYWHERE)
ROUNDED(acosh, None, mpfr_acosh, acosh(x), EVERYWHERE)
ROUNDED(atanh, Odd, mpfr_atanh, atanh(x), EVERYWHERE)

ROUNDED(exp, None, mpfr_exp, exp(x), EVERYWHERE)
ROUNDED(exp2, None, mpfr_exp2, exp2(x), EVERYWHERE)
ROUNDED(exp10, None, mpfr_exp10, exp10(x), EVERYWHERE)
ROUNDED(expm1, None, mpfr_expm1, expm1(x), EVERYWHERE)
ROUNDED(exp2m1, None, mpfr_exp2m1, fabs(x) < 1 ? expm1(x * M_LN2) : exp2(x) - 1, EVERYWHERE)
ROUNDED(exp10m1, None, mpfr_exp10m1, fabs(x) < 1 ? expm1(x * M_LN10) : exp10(x) - 1, EVERYWHERE)

ROUNDED(log, None, mpfr_log, log(x), EVERYWHERE)
ROUNDED(log2, None, mpfr_log2, log2(x), EVERYWHERE)
ROUNDED(log10, None, mpfr_log10, log10(x), EVERYWHERE)
ROUNDED(log1p, None, mpfr_log1p, log1p(x), EVERYWHERE)
ROUNDED(log2p1, None, mpfr_log2p1, log1p(x) / M_LN2, EVERYWHERE)
ROUNDED(log10p1, None, mpfr_log10p1, log1p(x) / M_LN10, EVERYWHERE)

// MPFR gives +Inf at -0, where IEEE 754 asks for -Inf.
static int ieee_rsqrt(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t mode) {
	return mpfr_zero_p(x) ? mpfr_ui_div(y, 1, x, mode) : mpfr_rec_sqrt(y, x, mode);
}

ROUNDED(sqrt, None, mpfr_sqrt, sqrt(x), EVERYWHERE)
ROUNDED(rsqrt, None, ieee_rsqrt, 1 / sqrt(x), EVERYWHERE)
ROUNDED(cbrt, Odd, mpfr_cbrt, cbrt(x), EVERYWHERE)

ROUNDED(erf, Odd, mpfr_erf, erf(x), EVERYWHERE)
ROUNDED(erfc, None, mpfr_erfc, erfc(x), EVERYWHERE)

static int log_abs_gamma(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t mode) { return mpfr_lgamma(y, &(int){0}, x, mode); }

static double wide_tgamma(double x) {
	// The series' next term is 2^-60 of this. tgamma itself would take minutes over these inputs.
	if (fabs(x) < 0x1p-30) return 1 / x - 0.57721566490153286;
	double y = tgamma(x);
	return y == 0 ? copysign(0x1p-1000, y) : y; // it has no zeros
}

// From 2^23 every float32 is an integer.
static int clear_of_poles(double x) { return x <= -0x1p23 || fabs(x) < 0.25 || x >= 2; }

ROUNDED(lgamma, None, log_abs_gamma, lgamma_r(x, &(int){0}), clear_of_poles(x))
ROUNDED(tgamma, None, mpfr_gamma, wide_tgamma(x), clear_of_poles(x))

// Near a zero, the C library's Bessel functions err in proportion to the terms that cancel there, which is under this.
static double cancelling(double x) { return x < 0.5 ? 0 : 1 / (sqrt(x) * (4 + x / 4)); }

// Where float64 may have lost too much, long double is asked. Nearer still, a result of 0 leaves the input to MPFR.
static double wide_bessel(double (*wide)(double), long double (*wider)(long double), double x) {
	double y = wide(x), limit = cancelling(fabs(x));
	return !(fabs(y) < limit) ? y : fabs(y) < limit / 1024 ? 0 : wider(x);
}

// MPFR gives +0 at -Inf, where the oracle keeps the function odd.
static int odd_j1(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t mode) {
	return mpfr_inf_p(x) ? mpfr_ui_div(y, 1, x, mode) : mpfr_j1(y, x, mode);
}

ROUNDED(j0, Even, mpfr_j0, wide_bessel(j0, j0l, x), fabs(x) < 1)
ROUNDED(j1, Odd, odd_j1, wide_bessel(j1, j1l, x), fabs(x) < 1)
ROUNDED(y0, None, mpfr_y0, wide_bessel(y0, y0l, x), x < 1)
ROUNDED(y1, None, mpfr_y1, wide_bessel(y1, y1l, x), x < 1)

EXACT(ceilf, IGNORES_MODE, f, ceilf(x.f))
EXACT(floorf, IGNORES_MODE, f, floorf(x.f))
EXACT(truncf, IGNORES_MODE, f, truncf(x.f))
EXACT(roundf, IGNORES_MODE, f, roundf(x.f))
EXACT(roundevenf, IGNORES_MODE, f, roundevenf(x.f))
EXACT(rintf, FOLLOWS_MODE, f, rintf(x.f))
EXACT(nearbyintf, FOLLOWS_MODE, f, nearbyintf(x.f))
EXACT(fabsf, IGNORES_MODE, f, fabsf(x.f))
EXACT(logbf, IGNORES_MODE, f, logbf(x.f))
EXACT(nextupf, IGNORES_MODE, f, nextupf(x.f))
EXACT(nextdownf, IGNORES_MODE, f, nextdownf(x.f))
EXACT(ilogbf, IGNORES_MODE, i, x.f == 0 ? INT32_MIN : isfinite(x.f) ? ilogbf(x.f) : INT32_MAX) // C lets those two vary
EXACT(recipf, FOLLOWS_MODE, f, 1 / x.f)

// fmin would turn NaN into a bound, so this compares.
static double clamp(double x, double lo, double hi) { return x != x ? 0 : x < lo ? lo : x > hi ? hi : x; }

EXACT(i32_to_f32, FOLLOWS_MODE, f, x.i)
EXACT(u32_to_f32, FOLLOWS_MODE, f, (int64_t)x.u)
EXACT(f32_to_i32_arm, IGNORES_MODE, i, clamp(x.f, INT32_MIN, INT32_MAX))
EXACT(f32_to_u32_arm, IGNORES_MODE, u, (int64_t)clamp(x.f, 0, UINT32_MAX))
EXACT(f32_to_i32_wasm, IGNORES_MODE, i, clamp(x.f, INT32_MIN, INT32_MAX))
EXACT(f32_to_u32_wasm, IGNORES_MODE, u, (int64_t)clamp(x.f, 0, UINT32_MAX))

// The parts of sincosf, and the value of lgammaf_r, have the oracles of sinf, cosf and lgammaf.
static int exponent(float x) { int e = 0; return isfinite(x) && frexpf(x, &e) ? e : 0; }
static int gamma_sign(float x) { int sign = 0; return isnan(x) || (x < 0 && x == floorf(x)) ? 0 : (lgammaf_r(x, &sign), sign); }
static float integer_part(float x) { return modff(x, &x), x; }

PART(frexpf, fraction, IGNORES_MODE, f, frexpf(x.f, &(int){0}))
PART(frexpf, exponent, IGNORES_MODE, i, exponent(x.f))
PART(modff, fraction, IGNORES_MODE, f, modff(x.f, &(float){0}))
PART(modff, integer, IGNORES_MODE, f, integer_part(x.f))
PART(lgammaf_r, sign, IGNORES_MODE, i, gamma_sign(x.f))

// Out of range, where C leaves the result open, the oracle has that of x86.
#define IF_IN_RANGE(call) (fabsf(x.f) < 0x1p63f ? call : INT64_MIN)
static int64_t saturated(float x) { return x != x ? 0 : x >= 0x1p63f ? INT64_MAX : x < -0x1p63f ? INT64_MIN : (int64_t)x; }
static uint64_t saturated_unsigned(float x) { return x >= 0x1p64f ? UINT64_MAX : x > 0 ? (uint64_t)x : 0; }

HALVES(lrintf, FOLLOWS_MODE, IF_IN_RANGE(lrintf(x.f)))
HALVES(llrintf, FOLLOWS_MODE, IF_IN_RANGE(llrintf(x.f)))
HALVES(lroundf, IGNORES_MODE, IF_IN_RANGE(lroundf(x.f)))
HALVES(llroundf, IGNORES_MODE, IF_IN_RANGE(llroundf(x.f)))
HALVES(f32_to_i64_arm, IGNORES_MODE, saturated(x.f))
HALVES(f32_to_u64_arm, IGNORES_MODE, saturated_unsigned(x.f))
HALVES(f32_to_i64_wasm, IGNORES_MODE, saturated(x.f))
HALVES(f32_to_u64_wasm, IGNORES_MODE, saturated_unsigned(x.f))
FROM_64_BITS(i64_to_f32, int64_t)
FROM_64_BITS(u64_to_f32, uint64_t)

// MPFR's exponent is one more than C's.
static void exponent_of(mpfr_ptr y, mpfr_srcptr x, double at_zero, double at_infinity, double at_nan) {
	mpfr_set_d(y, mpfr_regular_p(x) ? mpfr_get_exp(x) - 1 : mpfr_zero_p(x) ? at_zero : mpfr_inf_p(x) ? at_infinity : at_nan, MPFR_RNDN);
}

static void sign_of_gamma(mpfr_ptr y, mpfr_srcptr x) {
	MPFR_DECL_INIT(unused, 2);
	int sign = 0;
	if (!mpfr_nan_p(x) && !(mpfr_sgn(x) < 0 && (mpfr_inf_p(x) || mpfr_integer_p(x)))) mpfr_lgamma(unused, &sign, x, MPFR_RNDN);
	mpfr_set_si(y, sign, MPFR_RNDN);
}

static void keep_half(mpfr_ptr y, int shift) {
	long whole = mpfr_fits_slong_p(y, MPFR_RNDN) ? mpfr_get_si(y, MPFR_RNDN) : INT64_MIN;
	mpfr_set_si(y, (int32_t)(whole >> shift), MPFR_RNDN);
}

// nextup and nextdown are checked as nextafter.
STATED(ceilf, mpfr_ceil(y, x))
STATED(floorf, mpfr_floor(y, x))
STATED(truncf, mpfr_trunc(y, x))
STATED(roundf, mpfr_round(y, x))
STATED(roundevenf, mpfr_roundeven(y, x))
STATED(rintf, mpfr_rint(y, x, mode))
STATED(nearbyintf, mpfr_rint(y, x, mode))
STATED(fabsf, mpfr_abs(y, x, mode))
STATED(logbf, exponent_of(y, x, -INFINITY, INFINITY, NAN))
STATED(ilogbf, exponent_of(y, x, INT32_MIN, INT32_MAX, INT32_MAX))
STATED(recipf, mpfr_ui_div(y, 1, x, mode))
STATED(frexpf_fraction, mpfr_frexp(&(mpfr_exp_t){0}, y, x, mode))
STATED(frexpf_exponent, mpfr_set_si(y, mpfr_regular_p(x) ? mpfr_get_exp(x) : 0, mode))
STATED(modff_fraction, mpfr_frac(y, x, mode))
STATED(modff_integer, mpfr_trunc(y, x))
STATED(lgammaf_r_sign, sign_of_gamma(y, x))
STATED_HALVES(lrintf, mpfr_rint(y, x, mode))
STATED_HALVES(llrintf, mpfr_rint(y, x, mode))
STATED_HALVES(lroundf, mpfr_round(y, x))
STATED_HALVES(llroundf, mpfr_round(y, x))

#ifdef __x86_64__
#include <xmmintrin.h>
static int64_t truncated(float x) { return _mm_cvttss_si64(_mm_set_ss(x)); }
HALVES(f32_to_i64_x86, IGNORES_MODE, truncated(x.f))
HALVES(f32_to_u64_x86, IGNORES_MODE, x.f >= 0x1p63f ? truncated(x.f - 0x1p63f) | INT64_MIN : truncated(x.f))
EXACT(f32_to_i32_x86, IGNORES_MODE, i, _mm_cvttss_si32(_mm_set_ss(x.f)))
EXACT(f32_to_u32_x86, IGNORES_MODE, u, _mm_cvttss_si64(_mm_set_ss(x.f)))
#endif
