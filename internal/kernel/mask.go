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

// Unset unmarks input i.
func (m *Mask) Unset(i int) { m[i/64] &^= 1 << (i % 64) }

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

// Add marks the inputs that other marks, and returns how many of those were marked already.
func (m *Mask) Add(other *Mask) (both uint64) {
	for word := 0; word < len(m); word += 4 {
		to, x := m.four(word), other.four(word)
		if to[0]&x[0]|to[1]&x[1]|to[2]&x[2]|to[3]&x[3] != 0 {
			for i := range to {
				both += uint64(bits.OnesCount64(to[i] & x[i]))
			}
		}
		to[0], to[1], to[2], to[3] = to[0]|x[0], to[1]|x[1], to[2]|x[2], to[3]|x[3]
	}
	return both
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

// four lets a loop be unrolled, which the compiler does not do.
func (m *Mask) four(word int) *[4]uint64 { return (*[4]uint64)(m[word&(len(m)-4):]) }

// Count returns how many inputs are marked.
func (m *Mask) Count() uint64 {
	if n, done := countVectors(m); done {
		return n
	}
	return m.countPlain()
}

func (m *Mask) countPlain() (n uint64) {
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
