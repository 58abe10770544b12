package match

import (
	"math/bits"
	"slices"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// tidy makes neighbouring tiles as few and as plain as a library's own.
func (m *matcher) tidy(tiles []tile, modes []ranges.Mode) (_ []tile, err error) {
	tiles = merged(withoutLuck(withoutCrumbs(merged(tiles))))
	if !m.settling {
		return tiles, nil
	}
	for i := 0; i < len(tiles) && err == nil; i++ {
		err = m.simplify(tiles, i, modes)
	}
	tiles = merged(tiles)
	for i := 1; i < len(tiles) && err == nil; i++ {
		if tiles[i-1].candidate != nil && tiles[i].candidate != nil {
			err = m.roundBoundary(&tiles[i-1], &tiles[i], modes)
		}
	}
	return tiles, err
}

// merged joins neighbours that have the same candidate, or none.
func merged(tiles []tile) (all []tile) {
	for _, t := range tiles {
		if len(all) == 0 || all[len(all)-1].candidate != t.candidate {
			all = append(all, t)
			continue
		}
		last := &all[len(all)-1]
		last.inputs.Hi, last.exceptions, last.short = t.inputs.Hi, append(last.exceptions, t.exceptions...), last.short && t.short
		if t.nearly.inputs.Count() > last.nearly.inputs.Count() {
			last.nearly = t.nearly
		}
	}
	return all
}

// withoutCrumbs gives a gap or a tile of a few inputs to a long neighbour, as exceptions. So they are counted.
func withoutCrumbs(tiles []tile) []tile {
	for i := range tiles {
		t := &tiles[i]
		if t.inputs.Count() > crumb || t.candidate != nil && !t.short {
			continue
		}
		for _, k := range []int{i - 1, i + 1} {
			if 0 <= k && k < len(tiles) && tiles[k].candidate != nil && len(tiles[k].exceptions)+int(t.inputs.Count()) <= allowedOn(tiles[k].inputs) {
				t.candidate, t.short = tiles[k].candidate, false
				for x := t.inputs.Lo; x < t.inputs.Hi; x++ {
					t.exceptions = append(t.exceptions, uint32(x))
				}
				break
			}
		}
	}
	return tiles
}

// withoutLuck turns into gaps the tiles that may match by luck, and that only a gap has given their length.
func withoutLuck(tiles []tile) []tile {
	for range 2 {
		for i := 1; i < len(tiles); i++ {
			if tiles[i].short && tiles[i-1].candidate == nil {
				tiles[i] = tile{inputs: tiles[i].inputs}
			}
		}
		slices.Reverse(tiles)
	}
	return tiles
}

// simplify gives a tile a neighbour's candidate, a much shorter one or one that needs no exceptions, if that matches as well.
func (m *matcher) simplify(tiles []tile, i int, modes []ranges.Mode) error {
	const mostTried = 4
	t := &tiles[i]
	if t.candidate == nil {
		return nil
	}
	sound := t.literal && len(t.exceptions) == 0 && (t.inputs.Count() >= longLiteral || !t.short && t.inputs.Count() < binade)
	var others []*candidate
	for _, k := range []int{i - 1, i + 1} {
		if 0 <= k && k < len(tiles) && tiles[k].candidate != nil && tiles[k].candidate != t.candidate && (tiles[k].literal || !sound) {
			others = append(others, tiles[k].candidate)
		}
	}
	probes, err := m.probesOf(t.inputs, modes)
	if err != nil {
		return err
	}
	runs, err := m.runsOf(slices.DeleteFunc(m.poolFor(t.inputs), func(c *candidate) bool {
		return 4*len(c.program.Nodes) > 3*len(t.program.Nodes) && (!t.literal || len(t.exceptions) == 0)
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
		other, ok, err := m.fill(c, t.inputs, modes)
		if err != nil {
			return err
		}
		if ok && len(other.exceptions) <= len(t.exceptions) {
			*t = other
			break
		}
	}
	return nil
}

// roundBoundary moves the boundary between two tiles to the roundest input near it at which both match, since that
// is the likeliest place of the library's own.
func (m *matcher) roundBoundary(below, above *tile, modes []ranges.Mode) error {
	at := above.inputs.Lo
	var y [1]uint32
	if err := m.read(ranges.Nearest, uint32(at), y[:]); err != nil {
		return err
	}
	if !number.Float32.IsFinite(y[0]) || y[0]&number.Magnitude == 0 || below.inputs.Count() == 1 || above.inputs.Count() == 1 {
		return nil // an overflow, an underflow or a special value starts where it must
	}
	best := at
	for _, upward := range []bool{false, true} {
		t, reach := above, ranges.Interval{Lo: max(below.inputs.Lo+1, max(at, binade)-binade), Hi: at}
		if upward {
			t, reach = below, ranges.Interval{Lo: at, Hi: min(above.inputs.Hi-1, at+binade)}
		}
		if reach.Lo >= reach.Hi || len(ranges.Set{reach}.Minus(t.Inputs)) > 0 {
			continue
		}
		wrong, err := m.walk(t.evaluator(), reach, upward, 1, nil, modes)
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
