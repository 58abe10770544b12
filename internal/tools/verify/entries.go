//go:build mpfr

package verify

/*
#cgo CFLAGS: -O3 -march=native
#cgo LDFLAGS: -lmpfr -lm
#include <stdlib.h>
#include "checks.h"
*/
import "C"

import (
	"fmt"
	"unsafe"

	"everyfloat.example/everyfloat/internal/tools/mpfr"
)

// findCheck returns the compiled entry of the suite with that name, or nil.
func findCheck(suite string) *C.check {
	name := C.CString(suite)
	defer C.free(unsafe.Pointer(name))
	return C.find_check(name)
}

// Precise returns MPFR's version of the [Function] with that name.
func Precise(name string) (mpfr.Unary, error) {
	check := findCheck(name + "f")
	if check == nil {
		return mpfr.Unary{}, fmt.Errorf("%s has no entry in internal/tools/verify/functions.c", name)
	}
	return mpfr.NewUnary(check.precise), nil
}
