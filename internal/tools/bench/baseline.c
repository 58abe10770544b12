//go:build ignore

// The baselines: a bare loop of calls, unrolled as everyfloat's is, and a check of each call against MPFR.
//
//	baseline all|nearest|mpfr [LIBRARY#]FUNCTION THREADS LO:HI...
//
// Only nearest leaves out the other three rounding modes. A function named _ZGVdN8v_... or _ZGVeN16v_... takes vectors.
#include <dlfcn.h>
#include <fenv.h>
#include <mpfr.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 4096, MAX_THREADS = 64 };

static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
static const mpfr_rnd_t mpfr_modes[] = {MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD};

typedef int (*reference)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

static float (*candidate)(float);
static char **intervals;
static uint64_t threads;
static atomic_ulong misrounded;

static float from_bits(uint32_t bits) {
	float x;
	memcpy(&x, &bits, sizeof x);
	return x;
}

static void call_scalars(float (*f)(float), uint32_t first, uint32_t n, float *out) {
#pragma GCC unroll 16
	for (uint32_t i = 0; i < n; i++) out[i] = f(from_bits(first + i));
}

#define CALL_VECTORS(name, lanes, instructions)                                                                       \
	static __attribute__((target(instructions))) void name(float (*f)(float), uint32_t first, uint32_t n, float *out) { \
		typedef float floats __attribute__((vector_size(4 * lanes)));                                                 \
		uint32_t bits __attribute__((vector_size(4 * lanes)));                                                        \
		for (int i = 0; i < lanes; i++) bits[i] = first + i;                                                          \
		_Pragma("GCC unroll 16") for (uint32_t i = 0; i < n / lanes; i++, bits += lanes)                              \
			((floats *)out)[i] = ((floats(*)(floats))(void (*)(void))f)((floats)bits);                                \
	}

#ifdef __x86_64__
CALL_VECTORS(call_eights, 8, "avx2")
CALL_VECTORS(call_sixteens, 16, "avx512f")
#endif

static void (*call_block)(float (*)(float), uint32_t, uint32_t, float *) = call_scalars;

static void check_block(reference f, uint32_t first, uint32_t n, const float *out, mpfr_rnd_t mode) {
	mpfr_t y;
	mpfr_init2(y, 24);
	for (uint32_t i = 0; i < n; i++) {
		mpfr_set_flt(y, from_bits(first + i), MPFR_RNDN);
		mpfr_subnormalize(y, f(y, y, mode), mode);
		misrounded += mpfr_get_flt(y, mode) != out[i];
	}
	mpfr_clear(y);
}

static reference checker;
static int mode_count;

static void *work(void *number) {
	_Alignas(64) float out[BLOCK];
	mpfr_set_emin(-148);
	mpfr_set_emax(128);
	for (char **interval = intervals; *interval; interval++) {
		char *colon;
		uint64_t lo = strtoull(*interval, &colon, 16), hi = strtoull(colon + 1, NULL, 16);
		for (uint64_t at = lo + (uintptr_t)number * BLOCK; at < hi; at += threads * BLOCK) {
			uint32_t n = hi - at < BLOCK ? hi - at : BLOCK;
			for (int m = 0; m < mode_count; m++) {
				if (m > 0) fesetround(modes[m]);
				call_block(candidate, at, n, out);
				if (m > 0) fesetround(FE_TONEAREST);
				if (checker) check_block(checker, at, n, out, mpfr_modes[m]);
			}
		}
	}
	return NULL;
}

int main(int argc, char **argv) {
	if (argc < 5) return 2;
	char *hash = strrchr(argv[2], '#');
	if (hash) *hash = 0;
	void *library = dlopen(hash ? argv[2] : "libm.so.6", RTLD_NOW | RTLD_DEEPBIND);
	if (!library) return fputs(dlerror(), stderr), 2;
	candidate = (float (*)(float))dlsym(library, hash ? hash + 1 : argv[2]);
	mode_count = strcmp(argv[1], "nearest") == 0 ? 1 : 4;
	threads = strtoull(argv[3], NULL, 10);
	intervals = argv + 4;
#ifdef __x86_64__
	if (hash && strncmp(hash + 1, "_ZGVdN8v_", 9) == 0) call_block = call_eights;
	if (hash && strncmp(hash + 1, "_ZGVeN16v_", 10) == 0) call_block = call_sixteens;
#endif
	if (strcmp(argv[1], "mpfr") == 0) {
		if (strcmp(argv[2], "asinf") != 0) return 2;
		checker = mpfr_asin;
	}
	if (!candidate || threads < 1 || threads > MAX_THREADS) return 2;
	pthread_t running[MAX_THREADS];
	for (uintptr_t i = 0; i < threads; i++) {
		if (pthread_create(&running[i], NULL, work, (void *)i) != 0) return 2;
	}
	for (uint64_t i = 0; i < threads; i++) pthread_join(running[i], NULL);
	printf("%lu misrounded\n", misrounded);
	return 0;
}
