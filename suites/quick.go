package suites

import (
	"math"
	"strconv"
	"sync"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/ranges"
)

// This file is version 2 of the quick sample, which a test pins. To change it, add a version.

const (
	// cheapRange is the most inputs that are run whole, since a sample has about as many.
	cheapRange = 1 << 18
	spread     = 1 << 15
)

// secondSample returns what version 2 adds to the first, for some ranges or, if those are nil, for all inputs.
func (s *Suite) secondSample(within ranges.Set) ranges.Set {
	var added ranges.Set
	if within == nil {
		within = ranges.Span(0, s.Size())
	} else if within.Count() <= cheapRange {
		return within
	} else {
		var ends picks
		for _, v := range within {
			ends.around(v.Lo, neighbours)
			ends.around(v.Hi-1, neighbours)
		}
		added = evenly(within, 2*spread).Union(ranges.NewSet(ends...))
	}
	switch arg := s.spec.Args[0].format(); {
	case !s.indexIsValue():
	case arg.IsFloat():
		busy := s.arithmetic()
		added = added.Union(landmarks()).Union(evenly(busy, 2*spread).Union(evenly(busy.Intersect(eitherSign(at(0x1p-4), at(128))), spread)))
	default:
		var chosen picks
		for _, x := range everydayValues() {
			if units := math.Ldexp(x, -arg.MinExp); units < 1<<32 {
				chosen.around(uint64(math.Round(units)), neighbours)
				chosen.around(1<<32-uint64(math.Round(units)), neighbours)
			}
		}
		added = added.Union(ranges.NewSet(chosen...))
	}
	return added.Intersect(within)
}

// indexIsValue reports whether an index is the 32 bits of the one argument that varies. The other mappings choose their
// inputs for the function already, or run them all.
func (s *Suite) indexIsValue() bool {
	return (s.spec.IndexIsArgument() || s.spec.Mapping == block.Fixed) && s.Size() == 1<<32
}

// arithmetic returns the float32 inputs on which an implementation has work to do.
func (s *Suite) arithmetic() (set ranges.Set) {
	for _, r := range s.ranges {
		if r.Name == "core" || r.Name == "sign" || r.Name == "near-one" {
			set = set.Union(r.Set)
		}
	}
	if set == nil || s.spec.Own {
		return eitherSign(at(0x1p-14), at(0x1p14))
	}
	return set
}

// evenly picks about n inputs of a set. The stride is odd, so that the low bits take every value.
func evenly(set ranges.Set, n uint64) ranges.Set {
	stride, p := set.Count()/n|1, make(picks, 0, n)
	skip := stride / 2
	for _, v := range set {
		for ; skip < v.Count(); skip += stride {
			p.around(v.Lo+skip, 0)
		}
		skip -= v.Count()
	}
	return ranges.NewSet(p...)
}

// landmarks is the float32 values that every function is run on, with either sign.
var landmarks = sync.OnceValue(func() ranges.Set {
	var chosen picks
	for _, x := range everydayValues() {
		chosen.around(at(float32(x)), neighbours)
	}
	for _, edge := range thresholds {
		chosen.around(edge, 64)
		// Code often compares with a threshold that is cut short, or keeps a margin from it.
		for bit := 6; bit < 23; bit++ {
			cut := edge >> bit << bit
			for _, near := range []uint64{cut, cut + 1<<bit, edge - min(edge, 1<<bit), edge + 1<<bit} {
				chosen.around(near, 1)
			}
		}
	}
	return mirrored(ranges.NewSet(chosen...))
})

// thresholds is the magnitudes at which any function's result changes its nature, apart from powers of two. One function
// is often computed from another, so each gets them all.
var thresholds = []uint64{
	0x00200001,             // 1/x overflows
	0x3f700000, 0x3f880000, // the logarithms' range near one
	0x407547cb, 0x407ad445, 0x41131ce0, at(10.054195), // erfc and erf saturate; erfc is subnormal, and then zero
	0x40f0d2f2, 0x41102cb4, 0x418aa123, at(25), // exp10m1, tanh, expm1 and exp2m1 saturate
	0x420c2910, at(42), 0x7c44af8e, // tgamma overflows and underflows; lgamma overflows
	0x421a209b, 0x4217b819, at(44.853470), at(45.154500), // exp10 overflows, is subnormal, is the least subnormal, is zero
	0x42b17218, 0x42aeac50, at(103.27893), at(103.97208), // the same for exp
	at(126), at(127), at(149), at(150), // and for exp2, with the last whole exponent
	0x42b2d4fd, 0x42317218, at(88.029694), // sinh, exp(2x) and 2 exp(x) overflow
	at(709.78271), at(708.39642), at(745.13322), at(710.47586), // exp and sinh, computed in float64
	0x4ba2f984, 0x4c700518, // atanpi and atan saturate
	at(0x1.6a09e6p63), // 2x² overflows
}

// everydayValues returns the positive numbers that people type, and that make a result exact or a reduction cancel.
// Each is the result of one correctly rounded operation, so it is the same on every machine.
func everydayValues() (values []float64) {
	decimals := func(firstDigits, lastDigits, leastExponent, mostExponent int) {
		for exponent := leastExponent; exponent <= mostExponent; exponent++ {
			for digits := firstDigits; digits <= lastDigits; digits++ {
				x, _ := strconv.ParseFloat(strconv.Itoa(digits)+"e"+strconv.Itoa(exponent), 64) // always in range
				values = append(values, x)
			}
		}
	}
	multiples := func(numerator, denominator float64, count int) {
		for n := range count {
			values = append(values, float64(float64(n+1)*numerator)/denominator)
		}
	}
	decimals(1, 9, -45, 37)
	decimals(1, 1, 38, 38)
	decimals(10, 99, -7, 5)
	decimals(100, 999, -3, -2)
	multiples(1, 1, 1024)
	multiples(1, 2, 512)
	multiples(1, 8, 256)
	multiples(1, 3, 30)
	multiples(math.Pi, 4, 512)
	multiples(math.Pi, 180, 360)
	multiples(math.Ln2, 2, 300)
	for _, constant := range []float64{math.E, math.Sqrt2, 1.7320508075688772, math.Pi, math.Ln10, math.Phi} {
		values = append(values, constant, constant/2, 1/constant, 2/constant, constant*constant, constant-1)
	}
	for n := 33.0; n <= 256; n++ {
		values = append(values, n*n, n*n*n)
	}
	return values
}
