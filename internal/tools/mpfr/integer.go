//go:build mpfr

package mpfr

/*
#include <mpfr.h>

// The functions whose second argument is an integer, which a long holds wherever this is built.

static int ldexp_of(mpfr_ptr y, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t mode) { return mpfr_mul_2si(y, x, mpfr_get_si(n, mode), mode); }
static int pown_of(mpfr_ptr y, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t mode) { return mpfr_pow_si(y, x, mpfr_get_si(n, mode), mode); }
static int rootn_of(mpfr_ptr y, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t mode) { return mpfr_rootn_si(y, x, mpfr_get_si(n, mode), mode); }

// 1 + x is exact in 160 bits.
static int compoundn_of(mpfr_ptr y, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t mode) {
	MPFR_DECL_INIT(base, 160);
	mpfr_add_ui(base, x, 1, MPFR_RNDN);
	if (!mpfr_nan_p(base) && mpfr_sgn(base) < 0) return mpfr_sqrt(y, base, mode);
	return mpfr_pow(y, base, n, mode);
}

typedef int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
static binary nth(int i) { return (binary[]){ldexp_of, pown_of, rootn_of, compoundn_of}[i]; }

static long quotient(double a, double b) {
	MPFR_DECL_INIT(x, 24);
	MPFR_DECL_INIT(y, 24);
	MPFR_DECL_INIT(rest, 24);
	long q = 0;
	mpfr_set_d(x, a, MPFR_RNDN);
	mpfr_set_d(y, b, MPFR_RNDN);
	mpfr_remquo(rest, &q, x, y, MPFR_RNDN);
	return mpfr_nan_p(rest) ? 0 : q;
}
*/
import "C"

// withInteger has the functions of a float and an integer.
var withInteger = map[string]Several{
	"ldexpf": {f: C.nth(0), integerBits: 32}, "scalbnf": {f: C.nth(0), integerBits: 32},
	"pownf": {f: C.nth(1), integerBits: 64}, "rootnf": {f: C.nth(2), integerBits: 64},
	"compoundnf": {f: C.nth(3), integerBits: 64},
}

// Quotient returns the sign and the low 63 bits of remquo's quotient, or 0 where the remainder is NaN.
func Quotient(x, y float64) int64 { return int64(C.quotient(C.double(x), C.double(y))) }
