package suites

import (
	"math"

	"everyfloat.example/everyfloat/internal/formula"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// findRanges classes the inputs of a formula by their nearest results. An input is outside core only where bounds prove it.
func findRanges(span formula.Span) []ranges.Range {
	s := finder{span: span}
	for _, sign := range []uint32{0, number.SignBit} {
		const largest = number.Infinity - 1
		last, _, _, okLast := s.span(sign|largest, 1)
		half, _, _, okHalf := s.span(sign|(largest-number.LeastNormal), 1)
		s.limit, s.hasLimit = last, okLast && okHalf && last == half
		before := len(s.found[isSaturated])
		for first := uint32(0); first < number.Infinity; first += number.LeastNormal {
			s.left = spansInBinade
			s.divide(sign|first, number.LeastNormal)
		}
		// The function may pass through its limit on the way.
		reached := ranges.NewSet(s.found[isSaturated][before:]...)
		if s.found[isSaturated] = s.found[isSaturated][:before]; reached.Contains(uint64(sign | largest)) {
			s.found[isSaturated] = append(s.found[isSaturated], reached[len(reached)-1])
		}
		if s.classOf(sign|number.Infinity, 1) == isUndefined {
			s.add(isUndefined, sign|number.Infinity, 1)
		}
	}
	set := func(c resultClass) ranges.Set { return fewIntervals(ranges.NewSet(s.found[c]...)) }
	return classify(Asymmetric, "every other input",
		undefined(set(isUndefined)),
		class("overflow", "the nearest result is infinite", set(isOverflow)),
		class("underflow", "the nearest result is subnormal, or is zero although the value is not", set(isUnderflow)),
		class("saturated", "the nearest result is the same from here to the largest x of this sign", set(isSaturated)),
	)
}

func undefined(set ranges.Set) ranges.Range {
	return class("undefined", "the formula has no value", set)
}

// fewIntervals cuts a class short, so that core stays within the limit.
func fewIntervals(set ranges.Set) ranges.Set { return set[:min(len(set), maxOwnIntervals/8)] }

type resultClass uint8

const (
	isMixed resultClass = iota // or not known
	isCore
	isUndefined
	isOverflow
	isUnderflow
	isSaturated
	resultClasses
)

// spansInBinade bounds the work on a formula that oscillates. Finding one edge takes under 100.
const spansInBinade = 400

type finder struct {
	span     formula.Span
	limit    float32 // the result at the largest inputs of the sign in hand
	hasLimit bool
	left     int
	found    [resultClasses][]ranges.Interval
}

func (s *finder) add(c resultClass, first uint32, n int) {
	s.found[c] = append(s.found[c], ranges.Interval{Lo: uint64(first), Hi: uint64(first) + uint64(n)})
}

// divide halves a run until each part has one class. A short part with no special class at either end is left to core.
func (s *finder) divide(first uint32, n int) {
	const short = 1 << 20
	switch c := s.classOf(first, n); {
	case c != isMixed:
		s.add(c, first, n)
	case n == 1 || s.left < 0, n <= short && max(s.classOf(first, 1), s.classOf(first+uint32(n-1), 1)) <= isCore:
	default:
		s.divide(first, n/2)
		s.divide(first+uint32(n/2), n/2)
	}
}

func (s *finder) classOf(first uint32, n int) resultClass {
	s.left--
	low, high, exact, ok := s.span(first, n)
	least, most := math.Abs(float64(low)), math.Abs(float64(high))
	least, most = min(least, most), max(least, most)
	oneSign := math.Signbit(float64(low)) == math.Signbit(float64(high))
	switch {
	case !ok:
		return isMixed
	case math.IsNaN(most):
		return isUndefined
	case oneSign && math.IsInf(least, 0):
		return isOverflow
	case oneSign && most < 0x1p-126 && !(exact && most == 0):
		return isUnderflow
	case s.hasLimit && low == s.limit && high == s.limit:
		return isSaturated
	case s.hasLimit && low <= s.limit && s.limit <= high:
		return isMixed
	case exact || oneSign && least >= 0x1p-126 && !math.IsInf(most, 0):
		return isCore
	}
	return isMixed
}
