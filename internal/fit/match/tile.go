package match

import (
	"cmp"
	"slices"

	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

const (
	mostTiles   = 80         // so that they and the gaps between them fit in a model
	mostGrown   = 8          // candidates that are compared in full for one tile
	crumb       = 16         // inputs
	longLiteral = 4 * binade // a slowly changing function is constant on shorter stretches
)

// tile is inputs on which one candidate gives the source's bits, or else a gap.
type tile struct {
	*candidate // nil in a gap
	inputs     ranges.Interval
	symmetry   model.Symmetry // it serves the negatives too
	exceptions []uint32
	short      bool     // so that it says little that it matches
	nearly     struct { // for a gap: what came closest, and where it passed every probe
		candidate *candidate
		inputs    ranges.Interval
	}
	unmatched string // why it does not match after all
}

// listsOutput reports whether a tile is an exception in all but name: a constant for a few ordinary inputs.
func (t tile) listsOutput() bool {
	constant := t.literal && !slices.Contains(proposal.Names(t.Steps), "x")
	return constant && t.unmatched == "" && t.inputs.Count() <= crumb && !isSpecial(t.inputs.Lo)
}

// isSpecial reports whether an input is one that libraries often single out.
func isSpecial(x uint64) bool {
	return slices.Contains([]uint64{0, one, number.Infinity}, x&number.Magnitude)
}

func (t tile) covers() ranges.Set {
	return model.Piece{Inputs: t.inputs, Symmetry: t.symmetry}.Covers()
}

// tileAll covers some inputs with the candidates at hand. The tiles of positive inputs come first, and
// serve the negative ones where they can.
func (m *matcher) tileAll(inputs ranges.Set, modes []ranges.Mode) (tiles []tile, err error) {
	m.tiles = 0
	if tiles, err = m.tileSet(inputs.Intersect(positives), modes); err != nil {
		return nil, err
	}
	rest := inputs.Intersect(negatives)
	for i := range tiles {
		t := &tiles[i]
		if t.candidate == nil || len(ranges.Set{negated(t.inputs)}.Minus(rest)) > 0 {
			continue
		}
		if err := m.findSymmetry(t, modes); err != nil {
			return nil, err
		}
		rest = rest.Minus(t.covers())
	}
	more, err := m.tileSet(rest, modes)
	// A formula that goes farther on the negative side is two pieces, not three.
	for i := range tiles {
		t := &tiles[i]
		mirror := negated(t.inputs)
		goesOn := func(u tile) bool {
			return u.candidate == t.candidate && (u.inputs.Lo == mirror.Hi || u.inputs.Hi == mirror.Lo)
		}
		if err == nil && t.symmetry == model.Signed && slices.ContainsFunc(more, goesOn) {
			t.symmetry, rest = model.None, rest.Union(ranges.Set{mirror})
			more, err = m.tileSet(rest, modes)
		}
	}
	return append(tiles, more...), err
}

func (m *matcher) tileSet(inputs ranges.Set, modes []ranges.Mode) (all []tile, err error) {
	for _, v := range inputs {
		tiles, err := m.cover(v, modes)
		if err == nil {
			tiles, err = m.tidy(tiles, modes)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, tiles...)
	}
	return all, nil
}

// gapsOf returns the inputs of the tiles that are gaps, and the other tiles.
func gapsOf(tiles []tile) (gaps ranges.Set, rest []tile) {
	for _, t := range tiles {
		if t.candidate == nil {
			gaps = gaps.Union(t.covers())
		} else {
			rest = append(rest, t)
		}
	}
	return gaps, rest
}

// findSymmetry gives a tile the symmetry, if any, with which it matches on all of its negatives.
func (m *matcher) findSymmetry(t *tile, modes []ranges.Mode) error {
	symmetries := []model.Symmetry{model.Signed, model.Odd, model.Even}
	if t.literal && !t.program.Computes() {
		symmetries = symmetries[1:] // these say the same, and the first format has them
	}
	for _, symmetry := range symmetries {
		mirrored, ok, err := m.fill(t.mirror(symmetry), negated(t.inputs), modes)
		if ok {
			t.symmetry, t.exceptions = symmetry, append(t.exceptions, mirrored.exceptions...)
		}
		if ok || err != nil {
			return err
		}
	}
	return nil
}

// fill returns a candidate's tile for v, and whether it matches on all of that.
func (m *matcher) fill(c *candidate, v ranges.Interval, modes []ranges.Mode) (tile, bool, error) {
	probes, err := m.probesOf(v, modes)
	if err != nil {
		return tile{}, false, err
	}
	r, err := m.longestRun(c, probes, glanceAt(probes), modes)
	if err != nil || r.hi == 0 || r.first > 1 || r.last < len(probes)-2 || r.hi-r.lo < len(probes)/2 {
		return tile{}, false, err
	}
	t, ok, err := m.grow(r, probes, v, modes)
	return t, ok && t.inputs == v, err
}

// cover returns tiles for all of v. It places the candidate that passes the most probes in a row, and does the same
// for what is left on each side.
func (m *matcher) cover(v ranges.Interval, modes []ranges.Mode) ([]tile, error) {
	if v.Count() == 0 {
		return nil, nil
	}
	if m.tiles++; m.tiles > mostTiles {
		return []tile{{inputs: v}}, nil
	}
	probes, err := m.probesOf(v, modes)
	if err != nil {
		return nil, err
	}
	t, ok, err := m.placeLiteral(v, probes, modes)
	if err == nil && !ok {
		t, err = m.placeFormula(v, probes, modes)
	}
	if err != nil {
		return nil, err
	}
	below, err := m.cover(ranges.Interval{Lo: v.Lo, Hi: t.inputs.Lo}, modes)
	if err != nil {
		return nil, err
	}
	above, err := m.cover(ranges.Interval{Lo: t.inputs.Hi, Hi: v.Hi}, modes)
	return slices.Concat(below, []tile{t}, above), err
}

// runsOf returns the longest run of each candidate that has one, the longest first.
func (m *matcher) runsOf(candidates []*candidate, probes []*probe, modes []ranges.Mode) (runs []run, err error) {
	few, span := glanceAt(probes), ranges.Span(probes[0].first(), probes[len(probes)-1].first()+1)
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

// placeLiteral looks for a tile without a kernel that is long, fills v, or has results that are not finite.
func (m *matcher) placeLiteral(v ranges.Interval, probes []*probe, modes []ranges.Mode) (t tile, ok bool, err error) {
	var literals []*candidate
	for _, p := range probes {
		more, err := m.literalsFor(p)
		if err != nil {
			return t, false, err
		}
		for _, c := range more {
			if !slices.Contains(literals, c) {
				literals = append(literals, c)
			}
		}
	}
	runs, err := m.runsOf(literals, probes, modes)
	if err != nil {
		return t, false, err
	}
	for _, r := range runs {
		finite := number.Float32.IsFinite(probes[r.lo].out[ranges.Nearest][0])
		if finite && r.hi-r.lo < len(probes)-1 && probes[r.hi-1].first()-probes[r.lo].first() < longLiteral {
			continue
		}
		if t, ok, err = m.grow(r, probes, v, modes); err != nil || ok {
			return t, ok, err
		}
	}
	return t, false, nil
}

// placeFormula returns the best tile in v, or a gap. Candidates that differ only rarely pass the same probes, so the
// mismatches of each that is compared in full choose the next.
func (m *matcher) placeFormula(v ranges.Interval, probes []*probe, modes []ranges.Mode) (best tile, err error) {
	runs, err := m.runsOf(m.poolFor(v), probes, modes)
	if err != nil || len(runs) == 0 {
		return tile{inputs: v}, err
	}
	// If none is good, the gap takes in all the probes that the best passes, or else luck would make tiles of some.
	best.inputs = stretchOf(run{lo: runs[0].first, hi: runs[0].last + 1}, probes, v)
	var grown []*candidate
	for range mostGrown {
		r, err := m.likeliest(runs, probes, v, modes)
		if err != nil || slices.Contains(grown, r.candidate) {
			return best, err
		}
		grown = append(grown, r.candidate)
		m.report("%v: comparing %s", v, r.Method)
		t, ok, err := m.grow(r, probes, v, modes)
		if err != nil {
			return best, err
		}
		if ok && (best.candidate == nil || len(t.exceptions) < len(best.exceptions)) {
			best = t
		}
		if len(grown) == 1 && !ok {
			last := probes[r.hi-1]
			best.nearly.candidate, best.nearly.inputs = r.candidate, ranges.Interval{Lo: probes[r.lo].first(), Hi: uint64(last.in[len(last.in)-1]) + 1}
		}
		if ok && len(t.exceptions) == 0 {
			break
		}
		if err := m.remember(t.exceptions); err != nil {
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
