package match

import (
	"slices"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/ranges"
)

const (
	inputsPerException = 1 << 18
	clusterLength      = 32 // mismatches, from whose spacing the rate beyond a segment is judged
	mostMismatches     = model.MaxExceptions + clusterLength
	// A candidate that is only sampled is still compared in full this far in from where its probes end. A result
	// that stops being constant can be constant again at the start of the next binade.
	margin = 3 * fit.Binade / 2
)

// allowedOn returns how many exceptions a segment may have. On a narrow range, wrong formulas come within a few dozen.
func allowedOn(v ranges.Interval) int {
	return int(min(model.MaxExceptions, v.Count()/inputsPerException))
}

// scan returns the inputs of one block, in order, on which a candidate differs from the source in some mode.
func (m *matcher) scan(r evaluator, block ranges.Interval, modes []ranges.Mode) (all []uint32, err error) {
	for _, mode := range modes {
		wrong, known := r.scanned[scanKey{block, mode}]
		if !known {
			want, got := m.block[:block.Count()], m.scratch[:block.Count()]
			if err := m.read(mode, uint32(block.Lo), want); err != nil {
				return nil, err
			}
			for i := range got {
				got[i] = uint32(block.Lo) + uint32(i)
			}
			if err := r.run(mode, got, got); err != nil {
				return nil, err
			}
			for i, y := range want {
				if y != got[i] {
					wrong = append(wrong, uint32(block.Lo)+uint32(i))
				}
			}
			if r.scanned == nil {
				r.scanned = map[scanKey][]uint32{}
			}
			if len(wrong) <= mostMismatches {
				r.scanned[scanKey{block, mode}] = wrong
			}
		}
		all = append(all, wrong...)
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}

// walk compares a candidate with the source on v, upward or downward, until it has so many mismatches. It returns
// them in the order met. If skip is not nil, it passes over the blocks that skip names, unless they hold a suspect or a
// hard input.
func (m *matcher) walk(r evaluator, v ranges.Interval, upward bool, most int, skip func(block ranges.Interval) bool, modes []ranges.Mode) (wrong []uint32, err error) {
	for v.Count() > 0 && len(wrong) < most {
		block := v
		if upward {
			block.Hi = min(v.Hi, (v.Lo/blockLength+1)*blockLength)
			v.Lo = block.Hi
		} else {
			block.Lo = max(v.Lo, (v.Hi-1)/blockLength*blockLength)
			v.Hi = block.Lo
		}
		if skip != nil && skip(block) && !holdsAny(block, r.Suspects) && !holdsAny(block, m.hard.in) {
			continue
		}
		found, err := m.scan(r, block, modes)
		if err != nil {
			return nil, err
		}
		if !upward {
			slices.Reverse(found)
		}
		wrong = append(wrong, found...)
	}
	return wrong[:min(len(wrong), most)], nil
}

func holdsAny(v ranges.Interval, sorted []uint32) bool {
	lo, hi := within(sorted, v)
	return lo < hi
}

// grow widens a run within v for as long as its mismatches are few and far between. If the result is not ok, its
// exceptions are mismatches that show why.
func (m *matcher) grow(c run, probes []*probe, v ranges.Interval, modes []ranges.Mode) (s segment, ok bool, err error) {
	r, seed := c.evaluator(), probes[(c.lo+c.hi)/2].first()
	whole := v
	for _, part := range c.Inputs.Intersect(ranges.Set{v}) {
		if part.Lo <= seed && seed < part.Hi {
			v = part
		}
	}
	skip, err := m.skippable(r, c, probes, v, modes)
	if err != nil {
		return s, false, err
	}
	s = segment{candidate: c.candidate, inputs: v}
	var all []uint32
	spacing := uint64(1)
	for _, upward := range []bool{true, false} {
		side, edge := ranges.Interval{Lo: seed, Hi: v.Hi}, v.Hi
		if !upward {
			side, edge = ranges.Interval{Lo: v.Lo, Hi: seed}, v.Lo-1
		}
		wrong, err := m.walk(r, side, upward, mostMismatches, skip, modes)
		if err != nil {
			return s, false, err
		}
		lone, gap := cluster(wrong, uint32(edge))
		all, s.exceptions, spacing = append(all, wrong...), append(s.exceptions, wrong[:lone]...), max(spacing, gap)
		switch {
		case lone == len(wrong):
		case upward:
			s.inputs.Hi = uint64(wrong[lone])
		default:
			s.inputs.Lo = uint64(wrong[lone]) + 1
		}
	}
	// A wrong candidate matches by chance for a few times the spacing of its mismatches.
	count, listed := s.inputs.Count(), uint64(len(s.exceptions))
	ok = (s.inputs == whole || count >= 64*spacing*(listed+1)) && listed <= uint64(allowedOn(s.inputs))
	special := c.literal && listed == 0 && count == 1 && isSpecial(seed)
	if s.short, ok = count < 4*blockLength && !special, ok || special; !ok {
		s.exceptions = all
	}
	return s, ok, nil
}

// cluster returns how many of a walk's mismatches stand alone before the rest crowd together, and how far apart the
// rest are. The edge is the input just beyond the walk.
func cluster(wrong []uint32, edge uint32) (lone int, spacing uint64) {
	const apart = 16
	distance := func(a, b uint32) uint64 { return uint64(min(a-b, b-a)) }
	lone = len(wrong)
	if lone < mostMismatches {
		for ; lone > 0 && distance(wrong[lone-1], edge) <= apart; lone-- {
			edge = wrong[lone-1]
		}
		return lone, 0
	}
	for lone -= clusterLength; ; lone-- {
		spacing = distance(wrong[lone], wrong[lone+clusterLength-1])/clusterLength + 1
		// A float32 function can repeat an output for thousands of inputs, so mismatches come in runs.
		if lone == 0 || distance(wrong[lone-1], wrong[lone]) > max(apart*spacing, 2*apart) {
			return lone, spacing
		}
	}
}

// skippable says which blocks need not be compared in growing a run, since the final sweep will compare them. They
// are well inside the run, whose candidate either is checked or has no mismatch on a sample of them.
func (m *matcher) skippable(r evaluator, c run, probes []*probe, v ranges.Interval, modes []ranges.Mode) (func(ranges.Interval) bool, error) {
	const long, every = 8 * fit.Binade, 16
	if !c.Checked && probes[c.hi-1].first()-probes[c.lo].first() < long {
		return nil, nil
	}
	inner, err := m.inside(r, c, probes, v, modes)
	if err != nil {
		return nil, err
	}
	if !c.Checked {
		inner.Lo, inner.Hi = inner.Lo+margin, max(inner.Lo+2*margin, inner.Hi)-margin
		sampled := func(block ranges.Interval) bool { return block.Lo/blockLength%every != 0 }
		if wrong, err := m.walk(r, inner, false, 1, sampled, modes); err != nil || len(wrong) > 0 {
			return nil, err
		}
	}
	return func(block ranges.Interval) bool { return inner.Lo <= block.Lo && block.Hi <= inner.Hi }, nil
}

// inside returns the part of v that is well inside the stretch on which a run's candidate passes probes.
func (m *matcher) inside(r evaluator, c run, probes []*probe, v ranges.Interval, modes []ranges.Mode) (ranges.Interval, error) {
	const length = probeLength * probeStride
	edge := func(good, bad uint64) (uint64, error) {
		for max(good, bad)-min(good, bad) > blockLength {
			middle := (good + bad) / 2
			p, err := m.probeOf(ranges.Interval{Lo: middle, Hi: middle + length}, modes)
			if err != nil {
				return 0, err
			}
			if wrong, err := m.misses(r, p, 0, len(p.in), modes); err != nil {
				return 0, err
			} else if wrong == 0 {
				good = middle
			} else {
				bad = middle
			}
		}
		return good, nil
	}
	lo, hi := v.Lo+blockLength, max(v.Hi, blockLength)-blockLength
	var err error
	if c.lo > 0 {
		if lo, err = edge(probes[c.lo].first(), max(v.Lo, probes[c.lo-1].first())); err != nil {
			return v, err
		}
		lo += margin
	}
	if c.hi < len(probes) {
		hi, err = edge(probes[c.hi-1].first(), min(v.Hi, probes[c.hi].first()))
		hi = max(hi, margin) - margin
	}
	return ranges.Interval{Lo: lo, Hi: max(lo, hi)}, err
}
