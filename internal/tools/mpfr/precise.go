//go:build mpfr

package mpfr

/*
#include <stdlib.h>
#include <mpfr.h>

typedef int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
typedef int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

// on_text calls f, or else g, and returns the flags that it raised.
static unsigned on_text(char *text, size_t size, unary f, binary g, const char *first, const char *second, long prec) {
	mpfr_t a, b, y;
	mpfr_inits2(prec, a, b, y, (mpfr_ptr)0);
	mpfr_set_str(a, first, 0, MPFR_RNDN);
	mpfr_set_str(b, second, 0, MPFR_RNDN);
	mpfr_clear_flags();
	int ternary = f ? f(y, a, MPFR_RNDN) : g(y, a, b, MPFR_RNDN);
	unsigned flags = mpfr_flags_test(MPFR_FLAGS_OVERFLOW | MPFR_FLAGS_UNDERFLOW) | (ternary ? MPFR_FLAGS_INEXACT : 0);
	mpfr_snprintf(text, size, "%Ra", y);
	mpfr_clears(a, b, y, (mpfr_ptr)0);
	return flags;
}
*/
import "C"

import (
	"math/big"
	"unsafe"
)

// Precise is a result to the precision of its first argument.
type Precise struct {
	Value      *big.Float // nil for NaN
	Inexact    bool
	OutOfRange bool // of MPFR's exponents
}

// Of evaluates the function at a number of any precision.
func (u Unary) Of(x *big.Float) Precise { return onText(u.f, nil, x, x) }

// Of evaluates a function of two numbers of the same precision.
func (s Several) Of(a, b *big.Float) Precise { return onText(nil, s.f, a, b) }

func onText(f C.unary, g C.binary, a, b *big.Float) Precise {
	first, second, text := C.CString(a.Text('x', -1)), C.CString(b.Text('x', -1)), make([]C.char, a.Prec()/4+64)
	defer C.free(unsafe.Pointer(first))
	defer C.free(unsafe.Pointer(second))
	flags := C.on_text(&text[0], C.size_t(len(text)), f, g, first, second, C.long(a.Prec()))
	return Precise{parse(text, a.Prec()), flags&C.MPFR_FLAGS_INEXACT != 0, flags&^C.MPFR_FLAGS_INEXACT != 0}
}
