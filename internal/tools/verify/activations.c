//go:build mpfr

// The independent check of each activation function. MPFR has none of them, so each is put together in a form that does not
// cancel. For positive x that is x or 1, plus a rest, and the last addition gets the side right however small the rest is.

#define _GNU_SOURCE
#include <math.h>

#include "checks.h"

#define N MPFR_RNDN

// A rest sets y from a finite x that is not zero, and may use t.
typedef void rest(mpfr_ptr y, mpfr_srcptr x, mpfr_ptr t);

// compose gives below(x) for negative x, and otherwise x + above(-x), or 1 - above(-x) if the function tends to 1. The
// precision holds the second term of the series at the least float32.
static int compose(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t mode, rest *below, rest *above, int to_one) {
	mpfr_t r, t, negative;
	mpfr_inits2(mpfr_get_prec(y) + 256, r, t, negative, (mpfr_ptr)0);
	mpfr_setsign(negative, x, 1, N);
	(mpfr_signbit(x) ? below : above)(r, negative, t);
	if (mpfr_zero_p(r)) mpfr_set_si_2exp(r, mpfr_signbit(r) ? -1 : 1, -100000000, N); // it underflowed
	int ternary = mpfr_signbit(x) ? mpfr_set(y, r, mode) : to_one ? mpfr_ui_sub(y, 1, r, mode) : mpfr_add(y, x, r, mode);
	mpfr_clears(r, t, negative, (mpfr_ptr)0);
	return ternary;
}

// COMPOSED defines precise_NAME, given its results at -Inf, at a zero x and at +Inf.
#define COMPOSED(name, below, above, lowest, at_zero, highest) \
	static int precise_##name(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t mode) { \
		if (mpfr_zero_p(x)) return at_zero; \
		if (!mpfr_number_p(x)) return mpfr_set_d(y, mpfr_nan_p(x) ? NAN : mpfr_signbit(x) ? lowest : highest, mode); \
		return compose(y, x, mode, below, above, highest == 1); \
	}

static void sigmoid_below(mpfr_ptr y, mpfr_srcptr x, mpfr_ptr t) {
	mpfr_exp(y, x, N);
	mpfr_add_ui(t, y, 1, N);
	mpfr_div(y, y, t, N);
}

static void silu_below(mpfr_ptr y, mpfr_srcptr x, mpfr_ptr t) {
	sigmoid_below(y, x, t);
	mpfr_mul(y, y, x, N);
}

static void gelu_below(mpfr_ptr y, mpfr_srcptr x, mpfr_ptr t) {
	mpfr_sqrt_ui(t, 2, N);
	mpfr_div(t, x, t, N);
	mpfr_neg(t, t, N);
	mpfr_erfc(y, t, N);
	mpfr_mul(y, y, x, N);
	mpfr_div_2ui(y, y, 1, N);
}

// (1 + tanh u)/2 is the sigmoid of 2u.
static void gelu_tanh_below(mpfr_ptr y, mpfr_srcptr x, mpfr_ptr t) {
	mpfr_pow_ui(y, x, 3, N);
	mpfr_mul_ui(y, y, 44715, N);
	mpfr_div_ui(y, y, 1000000, N);
	mpfr_add(y, y, x, N);
	mpfr_const_pi(t, N);
	mpfr_ui_div(t, 8, t, N);
	mpfr_sqrt(t, t, N);
	mpfr_mul(y, y, t, N);
	sigmoid_below(y, y, t);
	mpfr_mul(y, y, x, N);
}

static void softplus_below(mpfr_ptr y, mpfr_srcptr x, mpfr_ptr t) {
	mpfr_exp(t, x, N);
	mpfr_log1p(y, t, N);
}

static void mish_below(mpfr_ptr y, mpfr_srcptr x, mpfr_ptr t) {
	softplus_below(y, x, t);
	mpfr_tanh(y, y, N);
	mpfr_mul(y, y, x, N);
}

// mish(-x) + x is 2x/(1 + (1 + e^-x)²).
static void mish_above(mpfr_ptr y, mpfr_srcptr x, mpfr_ptr t) {
	mpfr_neg(t, x, N);
	mpfr_exp(t, t, N);
	mpfr_add_ui(t, t, 1, N);
	mpfr_sqr(t, t, N);
	mpfr_add_ui(t, t, 1, N);
	mpfr_div(y, x, t, N);
	mpfr_mul_2ui(y, y, 1, N);
}

COMPOSED(sigmoid, sigmoid_below, sigmoid_below, 0.0, mpfr_set_d(y, 0.5, mode), 1)
COMPOSED(silu, silu_below, silu_below, -0.0, mpfr_set(y, x, mode), INFINITY)
COMPOSED(gelu, gelu_below, gelu_below, -0.0, mpfr_set(y, x, mode), INFINITY)
COMPOSED(gelu_tanh, gelu_tanh_below, gelu_tanh_below, -0.0, mpfr_set(y, x, mode), INFINITY)
COMPOSED(softplus, softplus_below, softplus_below, 0.0, mpfr_const_log2(y, mode), INFINITY)
COMPOSED(mish, mish_below, mish_above, -0.0, mpfr_set(y, x, mode), INFINITY)

static int precise_logit(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t mode) {
	mpfr_t odds;
	mpfr_init2(odds, mpfr_get_prec(y) + 256);
	mpfr_ui_sub(odds, 1, x, N);
	mpfr_div(odds, x, odds, N);
	int ternary = mpfr_log(y, odds, mode);
	mpfr_clear(odds);
	return ternary;
}

// Beyond ±FAR every rest is under 2^-280, and TRACE stands for it.
#define FAR 200
#define TRACE 0x1p-600

// These take a long double for x under -1, where they magnify the rounding of their arguments.
static double logistic(long double x) { return x < -FAR ? TRACE : x < -1 ? 1 / (1 + expl(-x)) : 1 / (1 + exp(-x)); }

static double normal(long double x) { return x < -20 ? TRACE : x < -1 ? erfcl(-x / sqrtl(2)) / 2 : erfc(-x * M_SQRT1_2) / 2; }

static long double cubic(long double x) { return sqrtl(8 / M_PIl) * (x + 0.044715L * x * x * x); }

static double wide_softplus(double x) { return x < -FAR ? TRACE : x < 0 ? log1p(exp(x)) : x + log1p(exp(-x)); }

// Each least value lies between -2 and -1/2.
#define OFF_THE_DIP (x > -0.5 || x <= -2)

ROUNDED(sigmoid, None, precise_sigmoid, logistic(x), EVERYWHERE)
ROUNDED(silu, None, precise_silu, x * logistic(x), OFF_THE_DIP)
ROUNDED(gelu, None, precise_gelu, x * normal(x), OFF_THE_DIP)
ROUNDED(gelu_tanh, None, precise_gelu_tanh, x * logistic(cubic(x)), OFF_THE_DIP)
ROUNDED(softplus, None, precise_softplus, wide_softplus(x), EVERYWHERE)
ROUNDED(mish, None, precise_mish, x * tanh(wide_softplus(x)), OFF_THE_DIP)
ROUNDED(logit, None, precise_logit, x < 0.25 ? log(x / (1 - x)) : log1p((2 * x - 1) / (1 - x)), EVERYWHERE)

static int is_small(double x) { return fabs(x) < 0x1p-40; }

// half_or_whole splits x × p(x), where p(0) is 1/2 with the given slope, and p(x) + p(-x) is 1.
static double half_or_whole(double x, double *lead, double slope, double (*p)(long double)) {
	*lead = x > 1 ? x : x / 2;
	return x > 1 ? -x * p(-x) : is_small(x) ? slope * x * x : NAN;
}

static double logistic_of_cubic(long double x) { return logistic(cubic(x)); }

SPLIT(silu) { return half_or_whole(x, lead, 0.25, logistic); }
SPLIT(gelu) { return half_or_whole(x, lead, M_2_SQRTPI * M_SQRT1_2 / 2, normal); }
SPLIT(gelu_tanh) { return half_or_whole(x, lead, M_2_SQRTPI * M_SQRT1_2 / 2, logistic_of_cubic); }

SPLIT(softplus) {
	*lead = x;
	return x > 1 ? wide_softplus(-x) : NAN;
}

// Near 0 it is 3x/5 + 8x²/25 + ...
SPLIT(mish) {
	*lead = x > 1 ? x : 3 * x / 5;
	if (x > 1) return x > FAR ? -TRACE : -2 * x / (1 + pow(1 + exp(x), 2));
	return is_small(x) && fma(5, *lead, -3 * x) == 0 ? 0.32 * x * x : NAN;
}
