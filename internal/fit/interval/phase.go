package interval

import "slices"

// phaseSearch finds where a logarithm's subintervals start, by bisection. If they start somewhere in a window, then
// the outputs outside it fit whatever point of the window is taken.
type phaseSearch struct {
	*fitter
	form logForm
	pool []observation
}

func (s *phaseSearch) run() *candidate {
	if c := s.try(0, 0); c != nil {
		return c
	}
	quarter := s.form.width() / 4
	for lo := uint32(0); lo < s.form.width(); lo += quarter {
		if s.try(lo, lo+quarter) == nil {
			continue
		}
		// Round numbers are likeliest, so the ends come first.
		for _, end := range []uint32{lo, lo + quarter} {
			if end%s.form.width() != 0 {
				if c := s.try(end, end); c != nil {
					return c
				}
			}
		}
		if c := s.bisect(lo, lo+quarter); c != nil {
			return c
		}
	}
	return nil
}

// bisect looks strictly between lo and hi.
func (s *phaseSearch) bisect(lo, hi uint32) *candidate {
	for hi-lo > 1 {
		mid := (lo + hi) / 2
		switch c := s.try(mid, mid); {
		case c != nil:
			return c
		case s.try(lo, mid) != nil:
			hi = mid
		case s.try(mid, hi) != nil:
			lo = mid
		default:
			return nil
		}
	}
	return nil
}

// try fits the outputs that lie outside the window of phases from lo up to hi.
func (s *phaseSearch) try(lo, hi uint32) *candidate {
	form, width := s.form, s.form.width()
	form.phase = (lo + hi) / 2
	outside := filter(s.pool, func(o observation) bool { return (normalised(o.x)-lo)%width >= hi-lo })
	if len(outside) == 0 {
		return s.fit(form, nil)
	}
	// Most forms fail on a few subintervals, at a fraction of the cost.
	best := slices.MinFunc(outside, func(a, b observation) int { return distance(a.x, one) - distance(b.x, one) }).x
	few := filter(outside, func(o observation) bool { return distance(o.x, best) < 3*int(width) })
	return s.refit(s.fit(form, few), outside, strays)
}

func distance(a, b uint32) int { return int(max(a, b) - min(a, b)) }

// normalised shifts a subnormal's pattern so that its fraction is where a normal number has it.
func normalised(x uint32) uint32 {
	for x < binade {
		x *= 2
	}
	return x
}
