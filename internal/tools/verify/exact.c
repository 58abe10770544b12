//go:build mpfr

// The exact functions and the conversions, as the CPU and the C library have them.

#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#include <string.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "exact.h"

typedef union { uint32_t u; int32_t i; float f; } word;

// fmin would turn NaN into a bound, so these compare.
static double clamp(double x, double lo, double hi) { return x != x ? 0 : x < lo ? lo : x > hi ? hi : x; }

#define EVERYWHERE(X) \
	X(ceilf, f, ceilf(x.f)) X(floorf, f, floorf(x.f)) X(truncf, f, truncf(x.f)) X(roundf, f, roundf(x.f)) \
	X(roundevenf, f, roundevenf(x.f)) X(rintf, f, rintf(x.f)) X(nearbyintf, f, nearbyintf(x.f)) \
	X(fabsf, f, fabsf(x.f)) X(logbf, f, logbf(x.f)) X(recipf, f, 1 / x.f) \
	X(i32_to_f32, f, x.i) X(u32_to_f32, f, (int64_t)x.u) \
	X(f32_to_i32_arm, i, clamp(x.f, INT32_MIN, INT32_MAX)) X(f32_to_u32_arm, u, (int64_t)clamp(x.f, 0, UINT32_MAX)) \
	X(f32_to_i32_wasm, i, clamp(x.f, INT32_MIN, INT32_MAX)) X(f32_to_u32_wasm, u, (int64_t)clamp(x.f, 0, UINT32_MAX))

#ifdef __x86_64__
#define FUNCTIONS(X) EVERYWHERE(X) \
	X(f32_to_i32_x86, i, _mm_cvttss_si32(_mm_set_ss(x.f))) X(f32_to_u32_x86, u, _mm_cvttss_si64(_mm_set_ss(x.f)))
#else
#define FUNCTIONS(X) EVERYWHERE(X)
#endif

#define DEFINE(name, member, expression) \
	static void loop_##name(uint32_t first, int n, uint32_t *out) { \
		for (int k = 0; k < n; k++) { \
			word x = {first + k}, y = {.member = expression}; \
			out[k] = y.u; \
		} \
	}
FUNCTIONS(DEFINE)

exact_loop find_exact(const char *wanted) {
#define MATCH(name, member, expression) if (!strcmp(wanted, #name)) return loop_##name;
	FUNCTIONS(MATCH)
	return NULL;
}

// The loop is called through a pointer, so the compiler cannot move its arithmetic past the change of mode.
void run_exact(exact_loop loop, int mode, uint32_t first, int n, uint32_t *out) {
	static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
	fesetround(modes[mode]);
	loop(first, n, out);
	fesetround(FE_TONEAREST);
}
