//go:build mpfr

package verify

// #include "checks.h"
import "C"

import (
	"fmt"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// IsExact reports whether [CheckExact] can check s on this CPU.
func IsExact(s *suites.Suite) bool {
	entry := findCheck(s.Name())
	return entry != nil && (entry.exact != nil || entry.listed != nil)
}

// CheckExact compares an exact function or a conversion with the CPU or the C library, in all four modes, and counts
// the inputs that agreed. Each interval of inputs must be long enough to be a run.
func CheckExact(s *suites.Suite, truth Truth, inputs ranges.Set) (agreed Tally, err error) {
	entry, modes := findCheck(s.Name()), ranges.AllModes()
	out, buffer, args := block.NewOutputs(), make([]uint32, block.Size), make([]block.Args, block.Size)
	for b := range block.Cut(inputs) {
		var listed *C.uint64_t
		if sealed.Of(s).Prepare(b, args); entry.listed != nil {
			listed = (*C.uint64_t)(&b.Args[0][0])
		}
		out.Reset(b.N)
		truth(b, modes, out)
		for _, m := range modes {
			got, want := out.Bits[m], buffer[:b.N]
			if m == ranges.Nearest || entry.follows_mode != 0 {
				C.run_exact(entry, C.int(m), C.uint32_t(b.First), listed, C.int(b.N), (*C.uint32_t)(&want[0]))
				if s.Spec().Result == suites.Float32 {
					kernel.MakeNaNsAlike(number.Float32, want)
				}
			}
			if kernel.Equal(got, want) {
				continue
			}
			for i := range got {
				if got[i] != want[i] {
					return agreed, fmt.Errorf("%s(%08x), %s: got %08x, but C has %08x", s.Name(), b.Index(i), m, got[i], want[i])
				}
			}
		}
		agreed.Libm += uint64(b.N)
	}
	return agreed, nil
}
