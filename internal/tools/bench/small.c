//go:build ignore

// Built as a library, this is scalar candidates as people write them. Built with -DBARE, it is a bare loop of calls to one.
//
//	small LIBRARY SYMBOL ARGUMENTS MODES LO:HI...
#include <dlfcn.h>
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifndef BARE

_Float16 f32_to_f16(float x) { return (_Float16)x; }

_Float16 powf16(_Float16 x, _Float16 y) { return (_Float16)powf(x, y); }

uint16_t f32_to_bf16(float x) {
	uint32_t bits;
	memcpy(&bits, &x, sizeof bits);
	return isnan(x) ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

#else

enum { BLOCK = 4096 };

static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};

float out[BLOCK];

// A 16-bit float travels in the low end of the same register as a float, so one type of pointer calls them all.
static float as_float(uint32_t bits) {
	float x;
	memcpy(&x, &bits, sizeof x);
	return x;
}

int main(int argc, char **argv) {
	if (argc < 6) return 2;
	float (*candidate)(float, float) = (float (*)(float, float))dlsym(dlopen(argv[1], RTLD_NOW), argv[2]);
	if (!candidate) return 2;
	int pairs = atoi(argv[3]) == 2, count = atoi(argv[4]);
	for (char **interval = argv + 5; *interval; interval++) {
		char *colon;
		uint64_t lo = strtoull(*interval, &colon, 16), hi = strtoull(colon + 1, NULL, 16);
		for (uint64_t at = lo; at < hi; at += BLOCK) {
			for (int m = 0; m < count; m++) {
				fesetround(modes[m]);
				if (pairs) {
#pragma GCC unroll 16
					for (uint32_t i = 0; i < BLOCK; i++) out[i] = candidate(as_float(at >> 16), as_float((uint16_t)(at + i)));
				} else {
#pragma GCC unroll 16
					for (uint32_t i = 0; i < BLOCK; i++) out[i] = ((float (*)(float))candidate)(as_float(at + i));
				}
			}
		}
	}
	return 0;
}

#endif
