//go:build mpfr

// The quick check of a small format's 2^32 pairs or conversions: a float64 for each, and a loop that rounds it and compares.

#include <math.h>

#include "checks.h"

// Nothing here reads an exception flag or errno. Saying so lets the entries' loops become vector code.
#pragma GCC optimize("no-trapping-math")
__attribute__((const)) double sqrt(double), log2(double);

typedef union { double value; int64_t bits; } wide;

// beside takes a rounded value and the sign of what it lacks. An inexact one is made odd, which no boundary is.
static inline double beside(double y, double lacking) {
	int64_t bits = (wide){y}.bits, step = (lacking > 0) - (lacking < 0);
	return (wide){.bits = bits + (bits & 1 ? 0 : bits < 0 ? -step : step)}.value;
}

// lost is x + y less their rounded sum, exactly (Knuth's two-sum).
static inline double lost(double x, double y) {
	double sum = x + y, part = sum - x;
	return (x - (sum - part)) + (y - part);
}

// The squares are exact, and so is that of a boundary. So neither rounding can carry the root across one.
static inline double wide_hypot(double x, double y) {
	double sum = x * x + y * y, root = sqrt(sum);
	root = beside(root, fma(-root, root, sum) + lost(x * x, y * y));
	return (fabs(x) == INFINITY) | (fabs(y) == INFINITY) ? INFINITY : root;
}

// From 2.35, glibc has vector forms of these for x86, which are off by at most 4 ULPs.
#if defined __x86_64__ && __GLIBC_PREREQ(2, 35)
__attribute__((const, simd("notinbranch"))) double exp2(double), atan2(double, double);
#endif

// LIBM bounds the relative errors below. TRACE is larger, but too small to show in a residual.
#define LIBM 0x1p-42
#define TRACE 0x1p-38

// An angle this small is just under its tangent, which is often a boundary, and otherwise at least 2^-24 of itself from one.
static inline double wide_atan2(double y, double x) { return atan2(y, x) * (fabs(y) < x * 0x1p-22 ? 1 - TRACE : 1); }

// A result in range has an exponent under 2^8, whose two roundings move it by under 2^-43. The exponent is kept from 0, where
// its sign would be lost, and from overflow.
static inline double wide_pow(double x, double y, double log2_x) {
	double exponent = y * log2_x, size = fabs(exponent);
	double power = exp2(copysign(size < TRACE ? TRACE : size > 300 ? 300 : size, exponent));
	double sign = (x > 0) | (rint(y / 2) == y / 2) ? 1 : rint(y) == y ? -1 : NAN;
	return (y == 0) | (log2_x == 0) | (size == INFINITY) ? 0 : sign * power;
}

PAIRS(add, 0, beside(x + y, lost(x, y)))
PAIRS(sub, 0, beside(x - y, lost(x, -y)))
PAIRS(mul, 0, x * y)
PAIRS(div, 0, beside(x / y, fma(-(x / y), y, x) * y))
PAIRS(hypot, 0, wide_hypot(x, y))
PAIRS(atan2, LIBM, wide_atan2(x, y))
PAIRS(pow, LIBM, wide_pow(x, y, log2(fabs(x))))

void run_pairs(const check *c, double x, const double *y, int n, double *out) { c->pairs(x, y, n, out); }

void run_floats(uint32_t first, int n, double *out) {
	for (int k = 0; k < n; k++) out[k] = (word){first + k}.f;
}

// The rest works on a vector of inputs at once. A comparison gives all ones in each lane where it holds.
#if defined __AVX512F__
enum { LANES = 8 };
#elif defined __AVX2__
enum { LANES = 4 };
#else
enum { LANES = 2 };
#endif
#define VECTOR(type) type __attribute__((vector_size(LANES * sizeof(type)), aligned(1), may_alias))
#define LOAD(as, type, from) __builtin_convertvector(*(const VECTOR(type) *)(from), as)
typedef VECTOR(double) doubles;
typedef VECTOR(int64_t) integers;

static inline doubles size_of(doubles y) { return (doubles)((integers)y & INT64_MAX); }
static inline integers choose(integers where, integers a, integers b) { return (where & a) | (~where & b); }
static inline integers at_most(integers a, int64_t b) { return choose(a < b, a, (integers){0} + b); }
static inline integers is_nan(layout f, integers bits) { return ((bits & ~f.sign) >= f.least_nan) & (bits < 2 * f.sign); }

// is reports whether a result has the sign of y and the pattern size, or is any NaN where it should be one.
static inline integers is(layout f, const uint32_t *result, doubles y, integers size) {
	integers got = LOAD(integers, uint32_t, result), want = at_most(size, f.highest);
	return choose((y != y) | (want >= f.least_nan), is_nan(f, got), got == (want | ((y < 0) & f.sign)));
}

static inline integers is_residual(doubles got, doubles want) {
	return (size_of(got - want) <= 0x1p-23) & ~((got > 0) ^ (want > 0)) & ~((got < 0) ^ (want < 0)) &
	       ~((size_of(got) == 0.5) ^ (size_of(want) == 0.5)) & ((got == 0) | (size_of(got) >= 0x1p-40));
}

void screen_small(layout f, int n, const double *values, double margin, const uint32_t *nearest, const uint32_t *zero,
                  const uint32_t *up, const uint32_t *down, const float *residual, uint8_t *doubts) {
	for (int i = 0; i + LANES <= n; i += LANES) {
		doubles y = LOAD(doubles, double, values + i);
		integers binade = ((integers)size_of(y) >> 52) - 1023 - f.min_exp;
		binade &= binade > 0;
		doubles ulps = size_of(y) * (doubles)((1023 + f.precision - 1 - f.min_exp - binade) << 52);
		doubles shifted = ulps + 0x1p52, rest = ulps - (shifted - 0x1p52); // the CPU rounds to a whole number

		integers rounded = (binade << (f.precision - 1)) + ((integers)shifted & INT32_MAX);
		integers toward = rounded + (rest < 0), away = rounded - (rest > 0), over = (toward >= f.beyond);
		toward = at_most(toward, f.beyond - 1);
		rest = (doubles)choose(over, (integers)((doubles){0} - 0x1p-100), (integers)rest);
		rest = (doubles)((integers)rest & (size_of(y) <= f.limit)); // NaN and saturated results have none

		integers agrees = is(f, nearest + i, y, rounded) & is(f, zero + i, y, toward) &
		                  is(f, up + i, y, choose(y < 0, toward, away)) & is(f, down + i, y, choose(y < 0, away, toward)) &
		                  is_residual(LOAD(doubles, float, residual + i), rest);
		integers unsure = ~over & ((size_of(rest) < margin * ulps) | (0.5 - size_of(rest) < margin * ulps));
		integers doubt = ~agrees | unsure | (y == 0) | (size_of(y) == INFINITY);
		*(VECTOR(uint8_t) *)(doubts + i) = __builtin_convertvector(doubt & 1, VECTOR(uint8_t));
	}
	for (int i = n - n % LANES; i < n; i++) doubts[i] = 1;
}
