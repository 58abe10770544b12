package suites

import (
	"slices"
	"sync/atomic"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// Depth is how much of a suite is run.
type Depth string

// The depths. The inputs of Short and Quick never change for a released suite, since users' recordings hold them.
const (
	Full  Depth = "full"  // every input
	Quick Depth = "quick" // Short, and about 65,000 evenly spaced inputs
	Short Depth = "short" // the edges of the ranges, powers of two and their neighbours, and the hard cases
)

const (
	// quickStride is prime, so that the low bits of the sample take every value.
	quickStride = 65521
	neighbours  = 2
)

// Inputs returns the indexes that are run at a depth.
func (s *Suite) Inputs(depth Depth) ranges.Set {
	if depth != Quick && depth != Short {
		return ranges.Span(0, s.Size())
	}
	// A test asks for the same sample in each of its subtests.
	type cached struct {
		suite *Suite
		depth Depth
		set   ranges.Set
	}
	last, _ := lastSample.Load().(cached)
	if last.suite != s || last.depth != depth {
		last = cached{s, depth, s.choose(depth)}
		lastSample.Store(last)
	}
	return slices.Clone(last.set)
}

var lastSample atomic.Value

func (s *Suite) choose(depth Depth) ranges.Set {
	if s.sample != nil {
		return s.sample(depth)
	}
	var chosen []ranges.Interval
	around := func(index uint64) {
		chosen = append(chosen, ranges.Interval{Lo: index - min(index, neighbours), Hi: index + neighbours + 1})
	}
	for _, r := range s.ranges {
		for _, v := range r.Set {
			around(v.Lo)
			around(v.Hi)
		}
	}
	for exponent := range uint64(512) {
		around(exponent << 23)
	}
	for bit := range 32 { // subnormal and integer powers of two
		around(1 << bit)
		around(1<<bit | number.SignBit)
		around(1<<32 - 1<<bit)
	}
	for _, index := range s.hard {
		chosen = append(chosen, ranges.Interval{Lo: index, Hi: index + 1})
	}
	if depth == Quick {
		stride := (s.Size()>>32 | 1) * quickStride
		for index := stride / 2; index < s.Size(); index += stride {
			chosen = append(chosen, ranges.Interval{Lo: index, Hi: index + 1})
		}
	}
	return ranges.NewSet(chosen...).Intersect(ranges.Span(0, s.Size()))
}
