//go:build mpfr

package verify

// #include "checks.h"
import "C"

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/suites"
)

// A screen confirms most results of a suite in a small format from float64, which spares MPFR.
type screen struct {
	// fill gives the values of a run. It finds the arguments from the indexes, so it checks the suite's mapping too.
	fill   func(first uint64, values []float64)
	margin C.double
	layout C.layout
	values []float64
}

// HasScreen reports whether [CheckByMPFR] is quick enough for all 2^32 inputs of s.
func HasScreen(s *suites.Suite) bool { return newScreen(s) != nil }

func newScreen(s *suites.Suite) *screen {
	spec, format := s.Spec(), resultFormat(s)
	if format.Bits == 32 || spec.Sampled || spec.Size != 1<<32 {
		return nil
	}
	beyond, infinity := C.int64_t(format.Encode(format.Largest)+1), C.int64_t(format.Encode(math.Inf(1)))
	sc := &screen{values: make([]float64, block.Size), layout: C.layout{
		precision: C.int64_t(format.Precision), min_exp: C.int64_t(format.MinExp),
		sign: 1 << (format.Bits - 1), beyond: beyond, highest: infinity, least_nan: beyond + 1, limit: C.double(math.Inf(1)),
	}}
	if format.NoInfinity {
		sc.layout.least_nan = beyond
	}
	if format.Saturates {
		sc.layout.limit = C.double(format.Largest)
	}
	if isConversion(s) {
		sc.fill = func(first uint64, values []float64) {
			C.run_floats(C.uint32_t(first), C.int(len(values)), (*C.double)(&values[0]))
		}
		return sc
	}
	entry := findCheck(inFloat32(s).Name())
	if entry == nil || entry.pairs == nil {
		return nil
	}
	all := make([]C.double, 1<<16)
	for bits := range all {
		all[bits] = C.double(format.Value(uint64(bits)))
	}
	sc.margin, sc.fill = entry.margin, func(first uint64, values []float64) {
		C.run_pairs(entry, all[first>>16], &all[first&0xffff], C.int(len(values)), (*C.double)(&values[0]))
	}
	return sc
}

// doubt sets doubts[i] to 1 for each input that is left to MPFR, and to 0 for the rest. A nil screen leaves them all.
func (sc *screen) doubt(b *block.Block, out *block.Outputs, doubts []byte) {
	if sc == nil || b.Indexes != nil {
		for i := range doubts {
			doubts[i] = 1
		}
		return
	}
	sc.fill(b.First, sc.values[:b.N])
	bits := func(mode int) *C.uint32_t { return (*C.uint32_t)(&out.Bits[mode][0]) }
	C.screen_small(sc.layout, C.int(b.N), (*C.double)(&sc.values[0]), sc.margin, bits(0), bits(1), bits(2), bits(3),
		(*C.float)(&out.Residual[0]), (*C.uint8_t)(&doubts[0]))
}
