//go:build mpfr

#include <stdint.h>

typedef double (*wide_function)(double);

// find_wide returns the float64 function of that name, or NULL.
wide_function find_wide(const char *name);

// screen lists in doubts the indices at which f does not confirm the results, and returns how many there are.
int screen(wide_function f, uint32_t first, int n, const uint32_t *nearest, const float *residual, uint32_t *doubts);

// within reports whether every nearest[i] is start + i*step and every residual is in [least, most].
int within(int n, const uint32_t *nearest, const float *residual, uint32_t start, uint32_t step, float least, float most);

// mirrored reports whether the second results are the first, with the bits of flip changed in all but NaN.
int mirrored(int n, const uint32_t *nearest, const float *residual, const uint32_t *nearest2, const float *residual2, uint32_t flip);
