package kernel

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
)

// The assembly sees only this package's constants.
const (
	magnitudeBits = number.Magnitude
	infinityBits  = number.Infinity
	quietNaNBits  = number.QuietNaN
	binadeBits    = number.SignBit | infinityBits
	topBinade     = infinityBits - binadeLength
	binadeLength  = number.LeastNormal
)

// layout is a format as the loops take it.
type layout struct {
	sign, magnitude, infinity, lastNumber uint32 // the magnitudes beyond the last number are NaN
	binade, binadeLength, topBinade       uint32
}

func layoutOf(f *number.Format) layout {
	sign, length := f.SignBit(), f.LeastNormal()
	return layout{sign, sign - 1, f.Infinity(), f.LeastNaN() - 1, 2*sign - length, length, (f.Infinity() - 1) &^ (length - 1)}
}

// Rule says which differences [Compare] lets pass.
type Rule struct {
	Limit    float32 // the largest error that passes, in ULP; -1 lets none pass
	AnyNaN   uint32  // all ones if any NaN equals any NaN
	Faithful uint32  // all ones if an exact result allows no error
}

// Sorting is a block's outputs, sorted into the common cases and the rest.
type Sorting struct {
	Differ   Mask // unequal bits
	NaNs     Mask // two NaNs that count as equal
	High     Mask // one step above the wanted result, against the rule
	Low      Mask // one step below
	Few      Mask // two or three steps either way
	Other    Mask // neither measured nor judged: the caller must do both
	Errors   [block.Size]float32
	MaxError float32

	layout layout
}

// Compare sorts got against want. The true value is residual ULP beyond nearest; with no true value to hand, pass want
// and zeros. An error is measured only where got lies in the true value's binade, and is 0 elsewhere.
func Compare(f *number.Format, s *Sorting, rule *Rule, got, want, nearest []uint32, residual []float32) {
	s.Differ, s.NaNs, s.High, s.Low, s.Few, s.Other, s.MaxError = Mask{}, Mask{}, Mask{}, Mask{}, Mask{}, Mask{}, 0
	s.layout = layoutOf(f)
	n := len(got)
	compareFrom(compareVectors(s, rule, got, want[:n], nearest[:n], residual[:n]), s, rule, got, want, nearest, residual)
}

func compareFrom(start int, s *Sorting, rule *Rule, got, want, nearest []uint32, residual []float32) {
	want, nearest, residual = want[:len(got)], nearest[:len(got)], residual[:len(got)]
	errors, largest, l := s.Errors[:len(got)], math.Float32bits(s.MaxError), s.layout
	for i := start; i < len(got); i++ {
		g, near, r := got[i], nearest[i], residual[i]
		binade := (near - math.Float32bits(r)>>31) & l.binade
		measured := g-binade <= l.binadeLength && binade&l.magnitude < l.topBinade
		steps := float32(int32(g - near))
		var size uint32 // the bits of floats of one sign are in order
		if measured {
			size = errorBits(g-near, r)
		}
		errors[i], largest = math.Float32frombits(size), max(largest, size)
		if w := want[i]; g != w || !measured {
			over := r < steps-rule.Limit || r > steps+rule.Limit || r == 0 && rule.Faithful != 0
			s.sort(i, rule, g, w, near, measured, over)
		}
	}
	s.MaxError = math.Float32frombits(largest)
}

// errorBits returns the size of the error of an output so many steps from the nearest result, as a float32's bits.
func errorBits(steps uint32, residual float32) uint32 {
	return math.Float32bits(float32(int32(steps))-residual) & magnitudeBits
}

func (s *Sorting) sort(i int, rule *Rule, got, want, nearest uint32, measured, over bool) {
	word, bit, l := i/64, uint64(1)<<(i%64), &s.layout
	if got != want {
		s.Differ[word] |= bit
	}
	above := int32(got - want)
	if want&l.sign != 0 {
		above = -above
	}
	switch judged := measured && got&l.magnitude != 0; {
	case rule.AnyNaN != 0 && min(got&l.magnitude, want&l.magnitude) > l.lastNumber:
		s.NaNs[word] |= bit
	case got == want && nearest&l.magnitude >= l.infinity:
	case judged && !over:
	case judged && above == 1:
		s.High[word] |= bit
	case judged && above == -1:
		s.Low[word] |= bit
	case judged && max(above, -above)>>1 == 1:
		s.Few[word] |= bit
	default:
		s.Other[word] |= bit
	}
}

// Find returns the first position of value in list, or len(list).
func Find(list []float32, value float32) int {
	i := findVectors(list, value)
	for i < len(list) && list[i] != value {
		i++
	}
	return i
}
