package kernel

import (
	"math"
	"math/bits"

	"everyfloat.example/everyfloat/internal/block"
)

// Mask has a bit for each input of a block.
type Mask [block.Size / 64]uint64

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

// clearFrom unmarks input i and those after it.
func (m *Mask) clearFrom(i int) {
	if i < block.Size {
		m[i/64] &= 1<<(i%64) - 1
		clear(m[i/64+1:])
	}
}

// Add marks the inputs that other marks.
func (m *Mask) Add(other *Mask) {
	for word := range m {
		m[word] |= other[word]
	}
}

// Remove unmarks the inputs that other marks.
func (m *Mask) Remove(other *Mask) {
	for word := range m {
		m[word] &^= other[word]
	}
}

// Keep unmarks the inputs that other does not mark.
func (m *Mask) Keep(other *Mask) {
	for word := range m {
		m[word] &= other[word]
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

// First returns the lowest marked input, or -1.
func (m *Mask) First() int {
	for i := range m.Each {
		return i
	}
	return -1
}
