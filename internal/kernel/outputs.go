package kernel

import (
	"bytes"
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// A direction rounds a value away from zero if (nearest ^ flip) & either is not zero.
type direction struct{ flip, either uint32 }

func directionOf(f *number.Format, mode ranges.Mode) (d direction) {
	if mode != ranges.Zero {
		d.either = f.SignBit()
	}
	if mode == ranges.Up {
		d.flip = f.SignBit()
	}
	return d
}

// step returns what takes the bits of the nearest result to those of the directed one.
func (d direction) step(nearest uint32, residual float32) uint32 {
	r := math.Float32bits(residual)
	return (-((nearest^d.flip)&d.either)>>31 - r>>31) & uint32(-int32(r&number.Magnitude)>>31)
}

// Direct rounds in a directed mode the values that lie residual ULP beyond nearest. A residual is never -0.
func Direct(f *number.Format, dst, nearest []uint32, residual []float32, mode ranges.Mode) {
	way := directionOf(f, mode)
	nearest, residual = nearest[:len(dst)], residual[:len(dst)]
	for i := directVectors(dst, nearest, residual, way.flip, way.either); i < len(dst); i++ {
		dst[i] = nearest[i] + way.step(nearest[i], residual[i])
	}
}

// MakeNaNsAlike replaces every NaN by the format's quiet one.
func MakeNaNsAlike(f *number.Format, list []uint32) {
	if f == number.Float32 {
		list = list[alikeVectors(list):]
	}
	for i, bits := range list {
		if f.IsNaN(bits) {
			list[i] = f.QuietNaN()
		}
	}
}

// Unlike marks where a is not b with the bits of flip inverted. Two NaNs are alike.
func Unlike(f *number.Format, m *Mask, a, b []uint32, flip uint32) {
	start := 0
	if *m, b = (Mask{}), b[:len(a)]; f == number.Float32 {
		start = unlikeVectors(m, a[:min(len(a), block.Size)], b, flip)
	}
	for i := start; i < len(a); i++ {
		if a[i] != b[i]^flip && (!f.IsNaN(a[i]) || !f.IsNaN(b[i])) {
			m.Set(i)
		}
	}
}

// Differ marks where the bits of a and b differ.
func Differ(m *Mask, a, b []uint32) {
	*m = Mask{}
	for start := 0; start < len(a); start += 64 {
		x, y := a[start:min(start+64, len(a))], b[start:]
		if y = y[:len(x)]; Equal(x, y) {
			continue
		}
		var word uint64
		for i := len(x) - 1; i >= 0; i-- {
			word += word + (uint64(x[i]^y[i])+math.MaxUint32)>>32
		}
		m[start/64] = word
	}
}

// AtLeast marks the sizes that reach least. None of them is negative or NaN.
func AtLeast(m *Mask, sizes []float32, least float32) {
	*m = Mask{}
	// The bits of such floats are in order, so a sum's top bit tells. Most groups have none, and take one test.
	rise, i := number.SignBit-math.Float32bits(least), 0
	top := func(size float32) uint32 { return math.Float32bits(size) + rise }
	for i < len(sizes) {
		if s := sizes[i:]; len(s) >= 8 && top(s[0])|top(s[1])|top(s[2])|top(s[3])|(top(s[4])|top(s[5])|top(s[6])|top(s[7])) < number.SignBit {
			i += 8
			continue
		}
		for end := min(i+8, len(sizes)); i < end; i++ {
			m[i/64] |= uint64(top(sizes[i])/number.SignBit) << (i % 64)
		}
	}
}

// Steps fills dst with first, first+step, first+2·step and so on, modulo 2^32.
func Steps(dst []uint32, first, step uint32) {
	stepsFrom(stepsVectors(dst, first, step), dst, first, step)
}

func stepsFrom(start int, dst []uint32, first, step uint32) {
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

// Fill sets every element of s to value.
func Fill[T any](s []T, value T) {
	if len(s) > 0 {
		s[0] = value
	}
	for done := 1; done < len(s); done *= 2 {
		copy(s[done:], s[:done])
	}
}

// Equal reports whether two lists have the same bits.
func Equal[T uint8 | uint32 | float32](a, b []T) bool {
	return bytes.Equal(block.Bytes(a), block.Bytes(b))
}

// Uniform reports whether every word of a list that is not empty has the same bits.
func Uniform[T uint8 | uint32 | float32](list []T) bool {
	const line = 16 // words in a cache line: comparing at that distance keeps both loads aligned
	head := min(len(list), line)
	return Equal(list[1:head], list[:head-1]) && Equal(list[head:], list[:len(list)-head])
}
