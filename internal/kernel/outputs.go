package kernel

import (
	"bytes"
	"math"
	"math/bits"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/ranges"
)

// QuietNaN is the NaN that stands for all of them.
const QuietNaN = 0x7fc00000

// Direct rounds in a directed mode the values that lie residual ULP beyond nearest. A residual is never -0.
func Direct(dst, nearest []uint32, residual []float32, mode ranges.Mode) {
	// A value rounds away from zero if the top bit of (nearest ^ flip) & either is set.
	var flip, either uint32
	if mode != ranges.Zero {
		either = 1 << 31
	}
	if mode == ranges.Up {
		flip = 1 << 31
	}
	nearest, residual = nearest[:len(dst)], residual[:len(dst)]
	directFrom(directVectors(dst, nearest, residual, flip, either), dst, nearest, residual, flip, either)
}

func directFrom(start int, dst, nearest []uint32, residual []float32, flip, either uint32) {
	nearest, residual = nearest[:len(dst)], residual[:len(dst)]
	for i := start; i < len(dst); i++ {
		r := math.Float32bits(residual[i])
		inexact := (r&magnitudeBits + magnitudeBits) >> 31
		dst[i] = nearest[i] + ((nearest[i]^flip)&either>>31-r>>31)&-inexact
	}
}

// MakeNaNsAlike replaces every NaN by [QuietNaN].
func MakeNaNsAlike(list []uint32) { alikeFrom(alikeVectors(list), list) }

func alikeFrom(start int, list []uint32) {
	for i := start; i < len(list); i++ {
		if IsNaN(list[i]) {
			list[i] = QuietNaN
		}
	}
}

// Unlike marks where a is not b with the bits of flip inverted. Two NaNs are alike.
func Unlike(m *Mask, a, b []uint32, flip uint32) {
	*m = Mask{}
	unlikeFrom(unlikeVectors(m, a[:min(len(a), block.Size)], b[:len(a)], flip), m, a, b, flip)
}

func unlikeFrom(start int, m *Mask, a, b []uint32, flip uint32) {
	b = b[:len(a)]
	for i := start; i < len(a); i++ {
		if a[i] != b[i]^flip && (!IsNaN(a[i]) || !IsNaN(b[i])) {
			m.Set(i)
		}
	}
}

// Ramp fills dst with first, first+step, first+2·step and so on, modulo 2^32.
func Ramp(dst []uint32, first, step uint32) {
	rampFrom(rampVectors(dst, first, step), dst, first, step)
}

func rampFrom(start int, dst []uint32, first, step uint32) {
	first += uint32(start) * step
	for i := start; i < len(dst); i++ {
		dst[i] = first
		first += step
	}
}

// Accumulate replaces each word by the sum of carry, itself and those before it, and returns the last sum.
func Accumulate(list []uint32, carry uint32) uint32 {
	start := accumulateVectors(list, carry)
	if start > 0 {
		carry = list[start-1]
	}
	return accumulateFrom(start, list, carry)
}

func accumulateFrom(start int, list []uint32, carry uint32) uint32 {
	for i := start; i < len(list); i++ {
		carry += list[i]
		list[i] = carry
	}
	return carry
}

// Widen fills dst with the signed bytes of src.
func Widen(dst []uint32, src []byte) { widenFrom(widenVectors(dst, src[:len(dst)]), dst, src) }

func widenFrom(start int, dst []uint32, src []byte) {
	src = src[:len(dst)]
	for i := start; i < len(dst); i++ {
		dst[i] = uint32(int8(src[i]))
	}
}

// Equal reports whether two lists have the same bits.
func Equal[T uint32 | float32](a, b []T) bool { return bytes.Equal(block.Bytes(a), block.Bytes(b)) }

// Uniform reports whether every word of a list that is not empty has the same bits.
func Uniform[T uint32 | float32](list []T) bool { return Equal(list[1:], list[:len(list)-1]) }

// Set marks input i.
func (m *Mask) Set(i int) { m[i/64] |= 1 << (i % 64) }

// Has reports whether input i is marked.
func (m *Mask) Has(i int) bool { return m[i/64]>>(i%64)&1 != 0 }

// SetFirst marks the first n inputs.
func (m *Mask) SetFirst(n int) {
	for word := range n / 64 {
		m[word] = math.MaxUint64
	}
	if n%64 != 0 {
		m[n/64] |= 1<<(n%64) - 1
	}
}

// Add marks the inputs that other marks.
func (m *Mask) Add(other *Mask) {
	for word := range m {
		m[word] |= other[word]
	}
}

// Count returns how many inputs are marked.
func (m *Mask) Count() (n uint64) {
	for word := range m {
		n += uint64(bits.OnesCount64(m[word]))
	}
	return n
}

// Each yields the marked inputs in rising order.
func (m *Mask) Each(yield func(int) bool) {
	for word := range m {
		for left := m[word]; left != 0; left &= left - 1 {
			if !yield(word*64 + bits.TrailingZeros64(left)) {
				return
			}
		}
	}
}

// Last returns the highest marked input, or -1.
func (m *Mask) Last() int {
	for word := len(m) - 1; word >= 0; word-- {
		if m[word] != 0 {
			return word*64 + bits.Len64(m[word]) - 1
		}
	}
	return -1
}
