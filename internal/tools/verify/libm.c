//go:build mpfr

// The C library's float64 functions, and those that it lacks composed from them. None is off by more than about ten
// ULPs, where screen allows 64.

#define _GNU_SOURCE
#include <math.h>
#include <string.h>

#include "libm.h"

static double wide_asinpi(double x) { return asin(x) / M_PI; }
static double wide_acospi(double x) { return acos(x) / M_PI; }
static double wide_atanpi(double x) { return atan(x) / M_PI; }
static double wide_exp2m1(double x) { return fabs(x) < 1 ? expm1(x * M_LN2) : exp2(x) - 1; }
static double wide_exp10m1(double x) { return fabs(x) < 1 ? expm1(x * M_LN10) : exp10(x) - 1; }
static double wide_log2p1(double x) { return log1p(x) / M_LN2; }
static double wide_log10p1(double x) { return log1p(x) / M_LN10; }
static double wide_rsqrt(double x) { return 1 / sqrt(x); }

// from_even is x less the nearest even integer, exactly.
static double from_even(double x) { return x - 2 * rint(x / 2); }

static double wide_sinpi(double x) {
	double r = from_even(x);
	return sin(M_PI * (fabs(r) > 0.5 ? copysign(1, r) - r : r));
}

static double wide_cospi(double x) { return sin(M_PI * (0.5 - fabs(from_even(x)))); }

static double wide_tanpi(double x) {
	double r = x - rint(x);
	return fabs(r) <= 0.25 ? tan(M_PI * r) : 1 / tan(M_PI * (copysign(0.5, r) - r));
}

static double wide_lgamma(double x) {
	int sign;
	return lgamma_r(x, &sign);
}

static double wide_tgamma(double x) {
	// The series' next term is 2^-60 of this. tgamma itself would take minutes over these inputs.
	if (fabs(x) < 0x1p-30) return 1 / x - 0.57721566490153286;
	double y = tgamma(x);
	return y == 0 ? copysign(0x1p-1000, y) : y; // it has no zeros
}

wide_function find_wide(const char *name) {
#define LIBM(f) if (!strcmp(name, #f)) return f;
#define OWN(f) if (!strcmp(name, #f)) return wide_##f;
	LIBM(asin) LIBM(acos) LIBM(atan) LIBM(sin) LIBM(cos) LIBM(tan) LIBM(sinh) LIBM(cosh) LIBM(tanh)
	LIBM(asinh) LIBM(acosh) LIBM(atanh) LIBM(exp) LIBM(exp2) LIBM(exp10) LIBM(expm1)
	LIBM(log) LIBM(log2) LIBM(log10) LIBM(log1p) LIBM(sqrt) LIBM(cbrt) LIBM(erf) LIBM(erfc)
	OWN(asinpi) OWN(acospi) OWN(atanpi) OWN(exp2m1) OWN(exp10m1) OWN(log2p1) OWN(log10p1) OWN(rsqrt)
	OWN(sinpi) OWN(cospi) OWN(tanpi) OWN(lgamma) OWN(tgamma)
	return NULL;
}

typedef union { float value; uint32_t bits; } single;
typedef union { double value; uint64_t bits; } wide;

// agrees reports whether y is clear of every rounding boundary, and rounds as nearest and residual say.
static inline int agrees(double y, uint32_t nearest, float residual) {
	if (isnan(y)) return nearest == 0x7fc00000 && residual == 0;
	if ((single){.value = y}.bits != nearest || y == 0 || isinf(y)) return 0;
	if (fabs(y) >= 0x1p128) return residual < 0;

	int64_t exponent = (int64_t)((wide){.value = fabs(y)}.bits >> 52) - 1023;
	double ulps = fabs(y) * (wide){.bits = (uint64_t)(1023 + 23 - (exponent < -126 ? -126 : exponent)) << 52}.value;
	double rest = ulps - rint(ulps);
	const double margin = 0x1p-23;
	return (fabs(rest) > margin || ulps < 0.25) & (fabs(rest) < 0.5 - margin) & (fabs(residual) < 0.5f) &
	       (rest * copysign(1, residual) > 0) & (residual != 0) & (fabs(rest - residual) <= 0x1p-23);
}

int screen(wide_function f, uint32_t first, int n, const uint32_t *nearest, const float *residual, uint32_t *doubts) {
	int count = 0;
	for (int i = 0; i < n; i++) {
		if (!agrees(f((single){.bits = first + i}.value), nearest[i], residual[i])) doubts[count++] = i;
	}
	return count;
}

int within(int n, const uint32_t *nearest, const float *residual, uint32_t start, uint32_t step, float least, float most) {
	uint32_t wrong = 0;
	for (int i = 0; i < n; i++, start += step) {
		wrong |= (nearest[i] != start) | !(residual[i] >= least) | !(residual[i] <= most);
	}
	return !wrong;
}

int mirrored(int n, const uint32_t *nearest, const float *residual, const uint32_t *nearest2, const float *residual2, uint32_t flip) {
	uint32_t wrong = 0;
	for (int i = 0; i < n; i++) {
		float a = residual[i], b = residual2[i];
		wrong |= (nearest2[i] != (nearest[i] == 0x7fc00000 ? nearest[i] : nearest[i] ^ flip)) | ((a < 0) != (b < 0)) |
		         ((a > 0) != (b > 0)) | !(fabsf(a - b) <= 0x1p-23f);
	}
	return !wrong;
}
