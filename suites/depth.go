package suites

import (
	"slices"
	"sync/atomic"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// Depth is how much of a suite is run.
type Depth string

// The depths.
const (
	Full  Depth = "full"  // every input
	Quick Depth = "quick" // Short, everyday values, the thresholds of all functions, and a sample
	Short Depth = "short" // the edges of the ranges, powers of two and their neighbours, and the hard cases
)

// Sampling says which inputs [Quick] stands for in a stored file. Users' recordings hold them, so those of a released
// version never change. The zero value is the first version.
type Sampling struct {
	Version int        `json:"version"`
	Of      ranges.Set `json:"of,omitempty"` // the ranges that were sampled, if not all inputs
}

const (
	newestSampling = 2
	// quickStride is prime, so that the low bits of the sample take every value.
	quickStride = 65521
	neighbours  = 2
)

// Inputs returns the indexes that are run at a depth, if no range is named.
func (s *Suite) Inputs(depth Depth) ranges.Set {
	return s.InputsOf(depth, Sampling{Version: newestSampling}, ranges.Span(0, s.Size()))
}

// InputsOf is [Suite.Inputs] for the sampling and the ranges that a result or a recording names.
func (s *Suite) InputsOf(depth Depth, sampling Sampling, within ranges.Set) ranges.Set {
	if depth != Quick && depth != Short {
		return ranges.Span(0, s.Size()).Intersect(within)
	}
	// A test asks for the same sample in each of its subtests.
	type cached struct {
		suite *Suite
		depth Depth
		Sampling
		set ranges.Set
	}
	last, _ := lastSample.Load().(cached)
	if last.suite != s || last.depth != depth || last.Version != sampling.Version || !slices.Equal(last.Of, sampling.Of) {
		last = cached{s, depth, Sampling{sampling.Version, slices.Clone(sampling.Of)}, s.firstSample(depth)}
		if depth == Quick && sampling.Version >= 2 {
			last.set = last.set.Union(s.secondSample(sampling.Of))
		}
		lastSample.Store(last)
	}
	return last.set.Intersect(within)
}

var lastSample atomic.Value

// SamplingOf returns the sampling of a new run at a depth on some ranges. It is the zero value wherever later versions add
// nothing to the first.
func (s *Suite) SamplingOf(depth Depth, within ranges.Set) Sampling {
	whole := within == nil || within.Count() == s.Size()
	switch {
	case depth != Quick, whole && !s.indexIsValue():
		return Sampling{}
	case whole:
		return Sampling{Version: newestSampling}
	}
	return Sampling{newestSampling, within}
}

// firstSample is the edges and hard cases, and for Quick an even stride through all indexes.
func (s *Suite) firstSample(depth Depth) ranges.Set {
	if s.sample != nil {
		return s.sample(depth)
	}
	var chosen picks
	for _, r := range s.ranges {
		for _, v := range r.Set {
			chosen.around(v.Lo, neighbours)
			chosen.around(v.Hi, neighbours)
		}
	}
	for exponent := range uint64(512) {
		chosen.around(exponent<<23, neighbours)
	}
	for bit := range 32 { // subnormal and integer powers of two
		chosen.around(1<<bit, neighbours)
		chosen.around(1<<bit|number.SignBit, neighbours)
		chosen.around(1<<32-1<<bit, neighbours)
	}
	if s.hard != nil {
		for _, index := range s.hard() {
			chosen.around(index, 0)
		}
	}
	var strided picks
	for stride, index := (s.Size()>>32|1)*quickStride, uint64(0); depth == Quick && index+stride/2 < s.Size(); index += stride {
		strided.around(index+stride/2, 0)
	}
	return ranges.NewSet(chosen...).Union(ranges.Set(strided)).Intersect(ranges.Span(0, s.Size()))
}

// picks is indexes in any order.
type picks []ranges.Interval

func (p *picks) around(index, reach uint64) {
	*p = append(*p, ranges.Interval{Lo: index - min(index, reach), Hi: index + reach + 1})
}
