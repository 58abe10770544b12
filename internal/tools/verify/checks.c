//go:build mpfr

// The list of entries, and the loops that compare the oracle with one.

#include <fenv.h>
#include <math.h>
#include <string.h>

#include "checks.h"

static check *checks;

void add_check(check *c) { c->next = checks, checks = c; }

check *find_check(const char *suite) {
	check *c = checks;
	while (c && strcmp(c->suite, suite)) c = c->next;
	return c;
}

int is_monotonic(const check *c, double x) { return c->monotonic(x); }

// The loop is called through a pointer, so the compiler cannot move its arithmetic past the change of mode.
void run_exact(const check *c, int mode, uint32_t first, const uint64_t *args, int n, uint32_t *out) {
	static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
	fesetround(modes[mode]);
	args ? c->listed(args, n, out) : c->exact(first, n, out);
	fesetround(FE_TONEAREST);
}

typedef union { float value; uint32_t bits; } single;
typedef union { double value; uint64_t bits; } wide;

static inline double per_ulp(double y) {
	int64_t exponent = (int64_t)((wide){.value = fabs(y)}.bits >> 52) - 1023;
	return (wide){.bits = (uint64_t)(1023 + 23 - (exponent < -126 ? -126 : exponent)) << 52}.value;
}

// agrees reports whether y is clear of every rounding boundary, and rounds as nearest and residual say.
static inline int agrees(double y, uint32_t nearest, float residual) {
	if (isnan(y)) return nearest == 0x7fc00000 && residual == 0;
	if ((single){.value = y}.bits != nearest || y == 0 || isinf(y)) return 0;
	if (fabs(y) >= 0x1p128) return residual < 0;

	double ulps = fabs(y) * per_ulp(y);
	double rest = ulps - rint(ulps);
	const double margin = 0x1p-23;
	return (fabs(rest) > margin || ulps < 0.25) & (fabs(rest) < 0.5 - margin) & (fabs(residual) < 0.5f) &
	       (rest * copysign(1, residual) > 0) & (residual != 0) & (fabs(rest - residual) <= 0x1p-23);
}

// agrees_split reports whether the function is a rounding boundary plus a trace at x, and rounds as nearest and residual say.
static int agrees_split(const check *c, double x, uint32_t nearest, float residual) {
	double lead, trace = c->split(x, &lead), beside = lead + copysign(lead * 0x1p-40, trace), scale = per_ulp(beside);
	double halves = 2 * lead * scale, outward = trace * copysign(scale, lead);
	if (!(fabs(outward) <= 0x1p-20) || halves != rint(halves) || (single){.value = beside}.bits != nearest) return 0;
	double rest = (fabs(lead) - fabs((float)beside)) * scale + outward;
	return rest * copysign(1, residual) > 0 && residual != 0 && fabs(residual) < 0.5f && fabs(rest - residual) <= 0x1p-23;
}

int screen(const check *c, uint32_t first, int n, const uint32_t *nearest, const float *residual, uint32_t *doubts) {
	int count = 0;
	for (int i = 0; i < n; i++) {
		double x = (single){.bits = first + i}.value;
		if (c->split && agrees_split(c, x, nearest[i], residual[i])) continue;
		if (!agrees(c->wide(x), nearest[i], residual[i])) doubts[count++] = i;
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
