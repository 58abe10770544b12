//go:build ignore

// The baseline for a function of two arguments: a bare loop of calls with the second fixed, in four rounding modes.
//
//	fixed FUNCTION SECOND LO:HI...
#include <dlfcn.h>
#include <fenv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 4096 };

static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};

float out[BLOCK];

int main(int argc, char **argv) {
	if (argc < 4) return 2;
	float (*candidate)(float, float) = (float (*)(float, float))dlsym(dlopen("libm.so.6", RTLD_NOW), argv[1]);
	if (!candidate) return 2;
	float second = strtof(argv[2], NULL);
	for (char **interval = argv + 3; *interval; interval++) {
		char *colon;
		uint64_t lo = strtoull(*interval, &colon, 16), hi = strtoull(colon + 1, NULL, 16);
		for (uint64_t at = lo; at < hi; at += BLOCK) {
			uint32_t n = hi - at < BLOCK ? hi - at : BLOCK;
			for (int m = 0; m < 4; m++) {
				fesetround(modes[m]);
#pragma GCC unroll 16
				for (uint32_t i = 0; i < n; i++) {
					uint32_t bits = at + i;
					float first;
					memcpy(&first, &bits, sizeof first);
					out[i] = candidate(first, second);
				}
			}
		}
	}
	return 0;
}
