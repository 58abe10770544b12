package match

import (
	"cmp"
	"slices"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/fit/steptext"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

const (
	mostSegments = 80             // so that they and the gaps between them fit in a model
	mostGrown    = 8              // candidates that are compared in full for one segment
	tinySegment  = 16             // so many inputs or fewer count as exceptions
	longLiteral  = 4 * fit.Binade // a slowly changing function is constant on shorter stretches
)

// segment is inputs on which one candidate gives the source's bits, or else a gap.
type segment struct {
	*candidate // nil in a gap
	inputs     ranges.Interval
	symmetry   model.Symmetry // it serves the negatives too
	exceptions []uint32
	short      bool     // so that it may match by chance
	closest    struct { // for a gap: what came closest, and where it passed every probe
		candidate *candidate
		inputs    ranges.Interval
	}
	unmatched string // why it does not match, if it does not
}

// listsOutput reports whether a segment is a constant for a few ordinary inputs, and so counts as an exception.
func (s segment) listsOutput() bool {
	constant := s.literal && !slices.Contains(steptext.Names(s.Steps), "x")
	return constant && s.unmatched == "" && s.inputs.Count() <= tinySegment && !isSpecial(s.inputs.Lo)
}

// isSpecial reports whether an input is one that libraries often single out.
func isSpecial(x uint64) bool {
	return slices.Contains([]uint64{0, fit.One, number.Infinity}, x&number.Magnitude)
}

func (s segment) covers() ranges.Set {
	return model.Piece{Inputs: s.inputs, Symmetry: s.symmetry}.Covers()
}

// partition covers some inputs with the candidates at hand. The segments of positive inputs come first, and
// serve the negative ones where they can.
func (m *matcher) partition(inputs ranges.Set, modes []ranges.Mode) (segments []segment, err error) {
	m.segments = 0
	if segments, err = m.partitionEach(inputs.Intersect(positives), modes); err != nil {
		return nil, err
	}
	rest := inputs.Intersect(negatives)
	for i := range segments {
		s := &segments[i]
		if s.candidate == nil || len(ranges.Set{negated(s.inputs)}.Minus(rest)) > 0 {
			continue
		}
		if err := m.findSymmetry(s, modes); err != nil {
			return nil, err
		}
		rest = rest.Minus(s.covers())
	}
	more, err := m.partitionEach(rest, modes)
	// If a formula serves more negative inputs than positive ones, give each side one piece rather than split the negative side.
	for i := range segments {
		s := &segments[i]
		mirror := negated(s.inputs)
		goesOn := func(u segment) bool {
			return u.candidate == s.candidate && (u.inputs.Lo == mirror.Hi || u.inputs.Hi == mirror.Lo)
		}
		if err == nil && s.symmetry == model.Signed && slices.ContainsFunc(more, goesOn) {
			s.symmetry, rest = model.None, rest.Union(ranges.Set{mirror})
			more, err = m.partitionEach(rest, modes)
		}
	}
	return append(segments, more...), err
}

func (m *matcher) partitionEach(inputs ranges.Set, modes []ranges.Mode) (all []segment, err error) {
	for _, v := range inputs {
		segments, err := m.cover(v, modes)
		if err == nil {
			segments, err = m.tidy(segments, modes)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, segments...)
	}
	return all, nil
}

// gapsOf returns the inputs of the segments that are gaps, and the other segments.
func gapsOf(segments []segment) (gaps ranges.Set, rest []segment) {
	for _, s := range segments {
		if s.candidate == nil {
			gaps = gaps.Union(s.covers())
		} else {
			rest = append(rest, s)
		}
	}
	return gaps, rest
}

// findSymmetry gives a segment the symmetry, if any, with which it matches on all of its negatives.
func (m *matcher) findSymmetry(s *segment, modes []ranges.Mode) error {
	symmetries := []model.Symmetry{model.Signed, model.Odd, model.Even}
	if s.literal && !s.program.Computes() {
		symmetries = symmetries[1:] // these can say all that Signed does, and format 1 has them
	}
	for _, symmetry := range symmetries {
		mirrored, ok, err := m.segmentOf(s.mirror(symmetry), negated(s.inputs), modes)
		if ok {
			s.symmetry, s.exceptions = symmetry, append(s.exceptions, mirrored.exceptions...)
		}
		if ok || err != nil {
			return err
		}
	}
	return nil
}

// segmentOf returns a candidate's segment for v, and whether it matches on all of that.
func (m *matcher) segmentOf(c *candidate, v ranges.Interval, modes []ranges.Mode) (segment, bool, error) {
	probes, err := m.probesOf(v, modes)
	if err != nil {
		return segment{}, false, err
	}
	r, err := m.longestRun(c, probes, screenOf(probes), modes)
	if err != nil || r.hi == 0 || r.first > 1 || r.last < len(probes)-2 || r.hi-r.lo < len(probes)/2 {
		return segment{}, false, err
	}
	s, ok, err := m.grow(r, probes, v, modes)
	return s, ok && s.inputs == v, err
}

// cover returns segments for all of v. It places the candidate that passes the most probes in a row, and does the same
// for what is left on each side.
func (m *matcher) cover(v ranges.Interval, modes []ranges.Mode) ([]segment, error) {
	if v.Count() == 0 {
		return nil, nil
	}
	if m.segments++; m.segments > mostSegments {
		return []segment{{inputs: v}}, nil
	}
	probes, err := m.probesOf(v, modes)
	if err != nil {
		return nil, err
	}
	s, ok, err := m.placeLiteral(v, probes, modes)
	if err == nil && !ok {
		s, err = m.placeFormula(v, probes, modes)
	}
	if err != nil {
		return nil, err
	}
	below, err := m.cover(ranges.Interval{Lo: v.Lo, Hi: s.inputs.Lo}, modes)
	if err != nil {
		return nil, err
	}
	above, err := m.cover(ranges.Interval{Lo: s.inputs.Hi, Hi: v.Hi}, modes)
	return slices.Concat(below, []segment{s}, above), err
}

// runsOf returns the longest run of each candidate that has one, the longest first.
func (m *matcher) runsOf(candidates []*candidate, probes []*probe, modes []ranges.Mode) (runs []run, err error) {
	few, span := screenOf(probes), ranges.Span(probes[0].first(), probes[len(probes)-1].first()+1)
	for _, c := range candidates {
		if len(c.Inputs.Intersect(span)) == 0 {
			continue
		}
		r, err := m.longestRun(c, probes, few, modes)
		if err != nil {
			return nil, err
		}
		if r.hi > r.lo {
			runs = append(runs, r)
		}
	}
	slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(b.hi-b.lo, a.hi-a.lo) })
	return runs, nil
}

// placeLiteral looks for a segment without a kernel that is long, fills v, or has results that are not finite.
func (m *matcher) placeLiteral(v ranges.Interval, probes []*probe, modes []ranges.Mode) (s segment, ok bool, err error) {
	var literals []*candidate
	for _, p := range probes {
		more, err := m.literalsFor(p)
		if err != nil {
			return s, false, err
		}
		for _, c := range more {
			if !slices.Contains(literals, c) {
				literals = append(literals, c)
			}
		}
	}
	runs, err := m.runsOf(literals, probes, modes)
	if err != nil {
		return s, false, err
	}
	for _, r := range runs {
		finite := number.Float32.IsFinite(probes[r.lo].out[ranges.Nearest][0])
		if finite && r.hi-r.lo < len(probes)-1 && probes[r.hi-1].first()-probes[r.lo].first() < longLiteral {
			continue
		}
		if s, ok, err = m.grow(r, probes, v, modes); err != nil || ok {
			return s, ok, err
		}
	}
	return s, false, nil
}

// placeFormula returns the best segment in v, or a gap. Candidates that differ only rarely pass the same probes, so the
// mismatches of each that is compared in full choose the next.
func (m *matcher) placeFormula(v ranges.Interval, probes []*probe, modes []ranges.Mode) (best segment, err error) {
	runs, err := m.runsOf(m.poolFor(v), probes, modes)
	if err != nil || len(runs) == 0 {
		return segment{inputs: v}, err
	}
	// If none is good, the gap takes in all the probes that the best passes, or else some would become segments by chance.
	best.inputs = stretchOf(run{lo: runs[0].first, hi: runs[0].last + 1}, probes, v)
	var grown []*candidate
	for range mostGrown {
		r, err := m.likeliest(runs, probes, v, modes)
		if err != nil || slices.Contains(grown, r.candidate) {
			return best, err
		}
		grown = append(grown, r.candidate)
		m.report("%v: comparing %s", v, r.Method)
		s, ok, err := m.grow(r, probes, v, modes)
		if err != nil {
			return best, err
		}
		if ok && (best.candidate == nil || len(s.exceptions) < len(best.exceptions)) {
			best = s
		}
		if len(grown) == 1 && !ok {
			last := probes[r.hi-1]
			best.closest.candidate, best.closest.inputs = r.candidate, ranges.Interval{Lo: probes[r.lo].first(), Hi: uint64(last.in[len(last.in)-1]) + 1}
		}
		if ok && len(s.exceptions) == 0 {
			break
		}
		if err := m.remember(s.exceptions); err != nil {
			return best, err
		}
	}
	return best, nil
}

// poolFor returns the pool, and for negative inputs its mirror images too.
func (m *matcher) poolFor(v ranges.Interval) []*candidate {
	candidates := slices.Clone(m.pool)
	if v.Lo >= number.SignBit {
		for _, c := range m.pool {
			candidates = append(candidates, c.mirror(model.Odd), c.mirror(model.Even))
		}
	}
	return candidates
}

// stretchOf returns the inputs from the probe before a run to the one after it.
func stretchOf(r run, probes []*probe, v ranges.Interval) ranges.Interval {
	if r.lo > 0 {
		v.Lo = probes[r.lo-1].first() + 1
	}
	if r.hi < len(probes) {
		v.Hi = probes[r.hi].first()
	}
	return v
}

// likeliest returns the longest run whose candidate misses few hard inputs, and among those the one that misses fewest.
func (m *matcher) likeliest(runs []run, probes []*probe, v ranges.Interval, modes []ranges.Mode) (best run, err error) {
	const few = 16
	fewest := -1
	for _, r := range runs {
		if 0 <= fewest && fewest <= few && r.hi-r.lo < best.hi-best.lo || fewest == 0 {
			break
		}
		lo, hi := within(m.hard.in, stretchOf(r, probes, v))
		wrong, err := m.misses(r.evaluator(), &m.hard, lo, hi, modes)
		if err != nil {
			return best, err
		}
		if fewest < 0 || wrong < fewest {
			best, fewest = r, wrong
		}
	}
	return best, nil
}
