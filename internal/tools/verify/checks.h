//go:build mpfr

#include <stdint.h>

#include <mpfr.h>

typedef struct check {
	const char *suite;
	int (*precise)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
	double (*wide)(double);
	int (*monotonic)(double);
	double (*split)(double x, double *lead);
	void (*exact)(uint32_t first, int n, uint32_t *out);
	void (*listed)(const uint64_t *args, int n, uint32_t *out);
	int follows_mode;
	struct check *next;
} check;

// ROUNDED is the entry of a function that the oracle has to round. Package verify reads its first two arguments as text.
//
//	name       the suite's, without its final f
//	symmetry   Odd, Even or None
//	mpfr       the function in MPFR
//	float64    its value at the double x, off by no more than about ten ULPs, where screen allows 64
//	where      whether it is monotonic through the binade of x, wherever it is not NaN
#define ROUNDED(name, symmetry, mpfr, float64, where) \
	static double float64_##name(double x) { return float64; } \
	static int monotonic_##name(double x) { return where; } \
	ADD(name, .suite = #name "f", .precise = mpfr, .wide = float64_##name, .monotonic = monotonic_##name)

enum { EVERYWHERE = 1 };

// SPLIT follows the ROUNDED entry of a function whose results are often a float32 or a midpoint, plus a trace. It sets *lead
// to a double, and returns f(x) less that, never as a zero; or else it returns NaN.
#define SPLIT(name) \
	static double split_##name(double x, double *lead); \
	__attribute__((constructor)) static void add_split_##name(void) { check_##name.split = split_##name; } \
	static double split_##name(double x, double *lead)

// EXACT is the entry of a function that the CPU or the C library gives exactly.
//
//	name       the suite's
//	mode       FOLLOWS_MODE, or IGNORES_MODE if the results in nearest stand for all four
//	member     that of a word which holds the result
//	result     the result for the word x
#define EXACT(name, mode, member, result) EXACT_AS(name, #name, mode, member, result)

// PART is EXACT for a part of a function, and HALVES for both parts of one whose result is a 64-bit integer.
#define PART(function, part, mode, member, result) EXACT_AS(function##_##part, #function "." #part, mode, member, result)
#define HALVES(function, mode, result) PART(function, low, mode, u, result) PART(function, high, mode, u, (uint64_t)(result) >> 32)

// FROM_64_BITS is the entry of the conversion of an integer type to float.
#define FROM_64_BITS(name, type) \
	static void listed_##name(const uint64_t *args, int n, uint32_t *out) { \
		for (int k = 0; k < n; k++) out[k] = (word){.f = (type)args[3 * k]}.u; \
	} \
	ADD(name, .suite = #name, .listed = listed_##name, .follows_mode = FOLLOWS_MODE)

#define EXACT_AS(name, text, mode, member, result) \
	static void exact_##name(uint32_t first, int n, uint32_t *out) { \
		for (int k = 0; k < n; k++) { \
			word x = {first + k}, y = {.member = result}; \
			out[k] = y.u; \
		} \
	} \
	ADD(name, .suite = text, .exact = exact_##name, .follows_mode = mode)

enum { IGNORES_MODE, FOLLOWS_MODE };
typedef union { uint32_t u; int32_t i; float f; } word;

#define ADD(name, ...) \
	static check check_##name = {__VA_ARGS__}; \
	__attribute__((constructor)) static void add_##name(void) { add_check(&check_##name); }

void add_check(check *c);

// find_check returns the entry of the suite with that name, or NULL.
check *find_check(const char *suite);

int is_monotonic(const check *c, double x);

// run_exact gives the results for n inputs from first, or for those of a block's args, in a ranges.Mode.
void run_exact(const check *c, int mode, uint32_t first, const uint64_t *args, int n, uint32_t *out);

// screen lists in doubts the indices at which the float64 function does not confirm the results, and returns their count.
int screen(const check *c, uint32_t first, int n, const uint32_t *nearest, const float *residual, uint32_t *doubts);

// within reports whether every nearest[i] is start + i*step and every residual is in [least, most].
int within(int n, const uint32_t *nearest, const float *residual, uint32_t start, uint32_t step, float least, float most);

// mirrored reports whether the second results are the first, with the bits of flip changed in all but NaN.
int mirrored(int n, const uint32_t *nearest, const float *residual, const uint32_t *nearest2, const float *residual2, uint32_t flip);
