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
	void (*pairs)(double x, const double *y, int n, double *out);
	double margin;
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

// STATED follows an EXACT or PART entry, and sets y from x and mode in MPFR, which the small formats are checked against.
// STATED_HALVES follows HALVES, and sets y to the whole integer.
#define STATED(name, statement) \
	static int stated_##name(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t mode) { return (statement), 0; } \
	__attribute__((constructor)) static void add_stated_##name(void) { check_##name.precise = stated_##name; }
#define STATED_HALVES(function, statement) \
	STATED(function##_low, ((statement), keep_half(y, 0))) STATED(function##_high, ((statement), keep_half(y, 32)))

// PAIRS is the entry of a function that is checked on all pairs of a small format.
//
//	name       the float32 suite's, without its final f
//	error      a bound on the relative error, or 0 if the value is always on the true one's side of every rounding boundary,
//	           and on one only if that is
//	float64    its value at the doubles x and y. A zero or an infinity leaves the pair to MPFR.
#define PAIRS(name, error, float64) \
	static void pairs_##name(double x, const double *restrict second, int n, double *restrict out) { \
		for (int k = 0; k < n; k++) { \
			double y = second[k]; \
			out[k] = float64; \
		} \
	} \
	ADD(name, .suite = #name "f", .pairs = pairs_##name, .margin = error)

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

// run_pairs gives the values of a PAIRS entry at x and each y.
void run_pairs(const check *c, double x, const double *y, int n, double *out);

// run_floats gives the values of n float32s whose bits count up from first.
void run_floats(uint32_t first, int n, double *out);

// A layout is a small format. beyond is the pattern after its largest value, and highest is what an overflow gives.
// limit is the value at which it saturates, or infinity.
typedef struct { int64_t precision, min_exp, sign, beyond, highest, least_nan; double limit; } layout;

// screen_small sets doubts[i] unless values[i], with its margin, confirms the results of all four modes and the residual.
void screen_small(layout f, int n, const double *values, double margin, const uint32_t *nearest, const uint32_t *zero,
                  const uint32_t *up, const uint32_t *down, const float *residual, uint8_t *doubts);
