package match

import (
	"math/bits"
	"slices"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// tidy makes neighbouring segments as few and as plain as a library's own.
func (m *matcher) tidy(segments []segment, modes []ranges.Mode) (_ []segment, err error) {
	segments = merged(withoutChanceMatches(withoutTinySegments(merged(segments))))
	if !m.final {
		return segments, nil
	}
	for i := 0; i < len(segments) && err == nil; i++ {
		err = m.simplify(segments, i, modes)
	}
	segments = merged(segments)
	for i := 1; i < len(segments) && err == nil; i++ {
		if segments[i-1].candidate != nil && segments[i].candidate != nil {
			err = m.roundBoundary(&segments[i-1], &segments[i], modes)
		}
	}
	return segments, err
}

// merged joins neighbours that have the same candidate, or none.
func merged(segments []segment) (all []segment) {
	for _, s := range segments {
		if len(all) == 0 || all[len(all)-1].candidate != s.candidate {
			all = append(all, s)
			continue
		}
		last := &all[len(all)-1]
		last.inputs.Hi, last.exceptions, last.short = s.inputs.Hi, append(last.exceptions, s.exceptions...), last.short && s.short
		if s.closest.inputs.Count() > last.closest.inputs.Count() {
			last.closest = s.closest
		}
	}
	return all
}

// neighbours returns the segments on each side of the i'th that are not gaps.
func neighbours(segments []segment, i int) (found []segment) {
	for _, k := range []int{i - 1, i + 1} {
		if 0 <= k && k < len(segments) && segments[k].candidate != nil {
			found = append(found, segments[k])
		}
	}
	return found
}

// withoutTinySegments gives a gap or a segment of a few inputs to a long neighbour as exceptions, so that they are counted.
func withoutTinySegments(segments []segment) []segment {
	for i := range segments {
		s := &segments[i]
		if s.inputs.Count() > tinySegment || s.candidate != nil && !s.short {
			continue
		}
		for _, next := range neighbours(segments, i) {
			if len(next.exceptions)+int(s.inputs.Count()) <= allowedOn(next.inputs) {
				s.candidate, s.short = next.candidate, false
				for x := s.inputs.Lo; x < s.inputs.Hi; x++ {
					s.exceptions = append(s.exceptions, uint32(x))
				}
				break
			}
		}
	}
	return segments
}

// withoutChanceMatches turns into gaps the short segments beside a gap, which may match by chance.
func withoutChanceMatches(segments []segment) []segment {
	for range 2 {
		for i := 1; i < len(segments); i++ {
			if segments[i].short && segments[i-1].candidate == nil {
				segments[i] = segment{inputs: segments[i].inputs}
			}
		}
		slices.Reverse(segments)
	}
	return segments
}

// simplify gives a segment a neighbour's candidate, a much shorter one or one that needs no exceptions, if that matches as well.
func (m *matcher) simplify(segments []segment, i int, modes []ranges.Mode) error {
	const mostTried = 4
	s := &segments[i]
	if s.candidate == nil {
		return nil
	}
	// Only another literal may replace this kind of literal.
	trusted := s.literal && len(s.exceptions) == 0 && (s.inputs.Count() >= longLiteral || !s.short && s.inputs.Count() < fit.Binade)
	var others []*candidate
	for _, next := range neighbours(segments, i) {
		if next.candidate != s.candidate && (next.literal || !trusted) {
			others = append(others, next.candidate)
		}
	}
	probes, err := m.probesOf(s.inputs, modes)
	if err != nil {
		return err
	}
	runs, err := m.runsOf(slices.DeleteFunc(m.poolFor(s.inputs), func(c *candidate) bool {
		return 4*len(c.program.Nodes) > 3*len(s.program.Nodes) && (!s.literal || len(s.exceptions) == 0)
	}), probes, modes)
	if err != nil {
		return err
	}
	for _, r := range runs[:min(len(runs), mostTried)] {
		if r.hi-r.lo == len(probes) {
			others = append(others, r.candidate)
		}
	}
	for _, c := range others {
		other, ok, err := m.segmentOf(c, s.inputs, modes)
		if err != nil {
			return err
		}
		if ok && len(other.exceptions) <= len(s.exceptions) {
			*s = other
			break
		}
	}
	return nil
}

// roundBoundary moves the boundary between two segments to the roundest input near it at which both match, since that
// is the likeliest place of the library's own.
func (m *matcher) roundBoundary(below, above *segment, modes []ranges.Mode) error {
	at := above.inputs.Lo
	y, err := m.output(ranges.Nearest, uint32(at))
	if err != nil {
		return err
	}
	if !number.Float32.IsFinite(y) || y&number.Magnitude == 0 || below.inputs.Count() == 1 || above.inputs.Count() == 1 {
		return nil // an overflow, an underflow or a special value starts where it must
	}
	best := at
	for _, upward := range []bool{false, true} {
		s, reach := above, ranges.Interval{Lo: max(below.inputs.Lo+1, max(at, fit.Binade)-fit.Binade), Hi: at}
		if upward {
			s, reach = below, ranges.Interval{Lo: at, Hi: min(above.inputs.Hi-1, at+fit.Binade)}
		}
		if reach.Lo >= reach.Hi || len(ranges.Set{reach}.Minus(s.Inputs)) > 0 {
			continue
		}
		wrong, err := m.walk(s.evaluator(), reach, upward, 1, nil, modes)
		if err != nil {
			return err
		}
		switch {
		case len(wrong) == 0:
		case upward:
			reach.Hi = uint64(wrong[0])
		default:
			reach.Lo = uint64(wrong[0]) + 1
		}
		if x := roundest(reach.Lo, reach.Hi); roundness(x) > roundness(best) {
			best = x
		}
	}
	below.inputs.Hi, above.inputs.Lo = best, best
	return nil
}

func roundness(x uint64) int { return min(bits.TrailingZeros64(x), 23) }

// roundest returns the number from lo to hi, both included, that ends in the most zero bits.
func roundest(lo, hi uint64) uint64 {
	for hi > 0 && hi&(hi-1) >= lo {
		hi &= hi - 1
	}
	return hi
}
