//go:build mpfr

#include <stdint.h>

// An exact_loop gives a function's results for n inputs from first.
typedef void (*exact_loop)(uint32_t first, int n, uint32_t *out);

// find_exact returns the loop of the suite with that name, or NULL.
exact_loop find_exact(const char *name);

// run_exact runs a loop in a ranges.Mode.
void run_exact(exact_loop loop, int mode, uint32_t first, int n, uint32_t *out);
