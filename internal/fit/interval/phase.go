package interval

import (
	"cmp"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/number"
)

// phaseSearch finds where a logarithm's subintervals start, by bisection. If they start somewhere in a window, then
// the outputs outside it fit whatever point of the window is taken.
type phaseSearch struct {
	*fitter
	largest logForm
	pool    []observation
	// least is the fewest terms that fit outside the window being bisected, and so the fewest worth trying inside it.
	least int
}

// window is the phases from lo to hi.
type window struct{ lo, hi uint32 }

func (w window) mid() uint32 { return (w.lo + w.hi) / 2 }

func (s *phaseSearch) run() *candidate {
	width := s.largest.width()
	// Round numbers are likeliest, so they come first.
	for _, quarters := range []uint32{0, 2, 1, 3} {
		if c := s.at(quarters * width / 4); c != nil {
			return c
		}
	}
	for lo := uint32(0); lo < width; lo += width / 4 {
		if w := (window{lo, lo + width/4}); s.screen(w) {
			if c := s.bisect(w); c != nil {
				return c
			}
		}
	}
	return nil
}

// bisect looks strictly inside a window.
func (s *phaseSearch) bisect(w window) *candidate {
	for s.least = 0; w.hi-w.lo > 1; {
		if c := s.at(w.mid()); c != nil {
			return c
		}
		left, right := window{w.lo, w.mid()}, window{w.mid(), w.hi}
		inLeft, inRight := s.screen(left), s.screen(right)
		if inLeft && inRight {
			inLeft = s.simplest(left) != nil
			inRight = !inLeft && s.simplest(right) != nil
		}
		switch {
		case inLeft:
			w = left
		case inRight:
			w = right
		default:
			return nil
		}
	}
	return nil
}

func (s *phaseSearch) at(phase uint32) *candidate {
	if w := (window{phase, phase}); s.screen(w) {
		return s.simplest(w)
	}
	return nil
}

// outside returns the outputs whose subinterval is the same for every phase in the window.
func (s *phaseSearch) outside(w window) []observation {
	return filter(s.pool, func(o observation) bool { return (normalised(o.x)-w.lo)%s.largest.width() >= w.hi-w.lo })
}

// simplest tries low degrees first. That also helps a table's fit, which is sure to converge only near the source's own degree.
func (s *phaseSearch) simplest(w window) *candidate {
	form, outside := s.largest, s.outside(w)
	form.phase = w.mid()
	// Most forms fail on a few subintervals, at a fraction of the cost.
	few := slices.Concat(s.precise(w, outside)...)
	for terms := max(s.least, 1); terms <= s.largest.terms(); terms++ {
		if c := s.refit(s.fit(form.withTerms(terms), few), outside, s.outliers); c != nil {
			s.least = terms
			return c
		}
	}
	return nil
}

// screen is a quick test that a window must pass: each of a few subintervals fits some polynomial. Unlike the fit of a
// table, that is linear.
func (s *phaseSearch) screen(w window) bool {
	if form := s.largest; form.bits == 0 {
		form.phase = w.mid()
		return s.fit(form, s.outside(w)) != nil
	}
	for _, part := range s.precise(w, s.outside(w)) {
		lo, hi := number.Float32Value(part[0].x), number.Float32Value(part[len(part)-1].x+1)
		c, h := (lo+hi)/2, (hi-lo)/2
		local := polynomialForm{inputs: positives, centre: c, series: newSeries(0, s.largest.degree, -h, h, func(power int) float64 {
			if power == 0 {
				return s.reference(c)
			}
			return -s.largest.ofE / (float64(power) * math.Pow(-c, float64(power)))
		})}
		if s.fit(local, part) == nil {
			return false
		}
	}
	return true
}

// precise returns the outputs of the subintervals that are nearest to 1, each in order.
func (s *phaseSearch) precise(w window, pool []observation) (parts [][]observation) {
	const mostParts = 8
	width := s.largest.width()
	for len(pool) > 0 {
		end := pool[0].x + width - (pool[0].x-w.lo)%width
		n, _ := slices.BinarySearchFunc(pool, end, func(o observation, x uint32) int { return cmp.Compare(o.x, x) })
		if pool[0].x >= number.LeastNormal {
			parts = append(parts, pool[:n])
		}
		pool = pool[n:]
	}
	distance := func(part []observation) uint32 { return max(part[0].x, fit.One) - min(part[0].x, fit.One) }
	slices.SortFunc(parts, func(a, b []observation) int { return cmp.Compare(distance(a), distance(b)) })
	return parts[:min(len(parts), mostParts)]
}

// normalised shifts a subnormal's pattern so that its fraction is where a normal number has it.
func normalised(x uint32) uint32 {
	for x < number.LeastNormal {
		x *= 2
	}
	return x
}
