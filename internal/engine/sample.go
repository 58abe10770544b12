package engine

import (
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// Inputs returns the indexes that a plan stands for, before its sources have a say.
func Inputs(p Plan) ranges.Set {
	if p.Ranges == nil {
		return p.Suite.InputsOf(p.Depth, samplingOf(p), ranges.Span(0, p.Suite.Size()))
	}
	return p.Suite.InputsOf(p.Depth, samplingOf(p), ranges.NewSet(p.Ranges...))
}

func samplingOf(p Plan) suites.Sampling {
	if p.Sampling != nil && p.Depth == suites.Quick {
		return *p.Sampling
	}
	return p.Suite.SamplingOf(p.Depth, ranges.NewSet(p.Ranges...))
}

// IsOutdated reports whether a sampling is the first version where a new run of the plan would have a later one.
func IsOutdated(p Plan, sampling suites.Sampling) bool {
	return sampling.Version < p.Suite.SamplingOf(p.Depth, ranges.NewSet(p.Ranges...)).Version
}

// Sample returns the sampling that a plan runs on some open sources. That is its own, unless a recording lacks that and
// holds another. The note then says so.
func Sample(p Plan, sides ...session.Info) (_ suites.Sampling, note string) {
	own := samplingOf(p)
	lacking := func(sampling suites.Sampling) int {
		p := p
		p.Sampling = &sampling
		return slices.IndexFunc(sides, func(side session.Info) bool {
			return side.Coverage != nil && len(Inputs(p).Minus(side.Coverage)) > 0
		})
	}
	if p.Sampling != nil || own.Version == 0 || lacking(own) < 0 {
		return own, ""
	}
	name := sides[lacking(own)].Side.Source
	// A worker that serves a recording tells only its coverage, so the samples of all inputs are tried too.
	var held []suites.Sampling
	for _, side := range sides {
		if side.Sampling != nil {
			held = append(held, *side.Sampling)
		}
	}
	for _, sampling := range append(held, p.Suite.SamplingOf(p.Depth, nil), suites.Sampling{}) {
		switch {
		case lacking(sampling) >= 0:
		case sampling.Version < p.Suite.SamplingOf(p.Depth, sampling.Of).Version:
			return sampling, fmt.Sprintf("%s holds the first version of the quick sample, so only that was run; "+
				"record it again, or update the golden, to get everyday values and thresholds too", name)
		default:
			return sampling, fmt.Sprintf("%s holds a sample of more than these ranges, so only its part in them was run", name)
		}
	}
	return own, ""
}
