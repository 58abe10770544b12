package match

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/ranges"
)

const (
	glancePerBin = 1 << 12 // inputs read to find a guide
	screenPerBin = 128     // close calls on which every order is tried
	mostHunted   = 24      // trials that get the whole evidence
	doubted      = 4       // how many times less effort an order gets if the hints are against it
	firstHunt    = 2000    // grid points; each round allows three times as many
)

// search looks for one formula that gives the source's bits on an interval.
type search struct {
	*matcher
	inputs   ranges.Interval
	evidence evidence
	trials   []*trial
	random   *rand.Rand
}

// search returns the formula that matches on v, or else the closest that it saw.
func (m *matcher) search(v ranges.Interval, forms []fit.Form) (f formula, exact bool, err error) {
	s := &search{matcher: m, inputs: v, random: rand.New(rand.NewPCG(5, 6))}
	m.report("%v: reading", v)
	shapes, err := s.study(forms)
	if err != nil {
		return formula{}, false, err
	}
	thin := s.evidence.thinned(screenPerBin)
	for round, most, open := 0, firstHunt, true; open && (round == 0 || m.budget.Err() == nil); round++ {
		if round < len(shapes) {
			if err := s.screen(shapes[round], round, thin); err != nil {
				return formula{}, false, err
			}
		}
		hunted := min(4*(round+1), mostHunted, len(s.trials))
		open = round+1 < len(shapes) || hunted < min(mostHunted, len(s.trials))
		for _, t := range s.trials[:hunted] {
			if exact, err := s.pursue(t, most/t.rank); exact || err != nil {
				return t.formula, exact, err
			}
			open = open || !t.exhausted
			if m.budget.Err() != nil {
				break
			}
		}
		most = min(3*most, 1<<28)
	}
	return s.closest().formula, false, nil
}

// study gathers the evidence and ranks the shapes. It takes three looks, each guided by the best shape of the last.
func (s *search) study(forms []fit.Form) ([]shape, error) {
	samples, err := rawSamples(s.read, s.inputs)
	if err != nil {
		return nil, err
	}
	polynomials := slices.DeleteFunc(allDegrees(), func(d fit.Degree) bool { return d.Q > 0 })
	for i, most := range []uint64{glancePerBin, mostRead} {
		guides, err := rankShapes(samples, forms, [][]fit.Degree{polynomials, allDegrees()}[i])
		if err != nil {
			return nil, err
		}
		if s.evidence, samples, err = gather(s.read, s.inputs, most, guides[0].at); err != nil {
			return nil, err
		}
	}
	if len(s.Degrees) > 0 {
		return rankShapes(samples, forms, s.Degrees)
	}
	return rankShapes(samples, forms, allDegrees())
}

// screen gives every order of a shape a short climb, and ranks it among the trials so far.
func (s *search) screen(sh shape, place int, thin evidence) error {
	start := sh.r.Rounded()
	if grid, err := sh.grid(); err == nil {
		for point := range grid.Nearest() {
			if r := start.Degree().Rational(point).Rounded(); fitsFloat32(r) {
				start = r
			}
			break
		}
	}
	var trials []*trial
	for _, order := range sh.form.Orders(start.Degree()) {
		t, err := newTrial(formula{sh.form, order, start}, s.scratch)
		if err != nil {
			return fmt.Errorf("%v: %w", sh.form, err)
		}
		t.rescore(thin)
		t.climb(thin, 2, 2)
		t.screened, t.best = t.best.misses, score{}
		trials = append(trials, t)
		s.Tried++
	}
	// Misses do not compare shapes: a wrong one with small rounding errors beats the right one with wrong low bits.
	slices.SortStableFunc(trials, func(a, b *trial) int { return cmp.Compare(a.screened, b.screened) })
	for i, t := range trials {
		if t.rank = (i + 1) * (2*place + 1); s.hints.doubts(t.formula, s.inputs.Hi-1) {
			t.rank *= doubted
		}
	}
	s.trials = append(s.trials, trials[:min(len(trials), mostHunted)]...)
	slices.SortStableFunc(s.trials, func(a, b *trial) int { return cmp.Compare(a.rank, b.rank) })
	return nil
}

// pursue spends up to so many grid points on t, and reports whether it now matches on every input of the search.
func (s *search) pursue(t *trial, most int) (exact bool, err error) {
	if !t.promoted {
		t.promoted = true
		t.rescore(s.evidence)
		t.climb(s.evidence, 4, 3)
	}
	for !t.exhausted {
		tried := t.hunt(s.budget, s.evidence, most)
		if len(t.r.Q) > 1 && !t.exhausted && t.best.misses > 0 {
			s.Tried += t.huntRatio(s.budget, s.evidence, 100+most/100, s.random)
		}
		s.Tried, most = s.Tried+tried, most-tried
		best := s.closest()
		s.report("%v: %d candidates tried; the best, %s of degree %v, misses %d close calls",
			s.inputs, s.Tried, best.form.Name, best.r.Degree(), best.best.misses)
		if t.best.misses > 0 {
			break
		}
		t.load(t.r.Free())
		missed, err := s.mismatches(t.machine, s.inputs, 64)
		if err != nil || len(missed.in) == 0 {
			return err == nil, err
		}
		s.admit(missed)
	}
	return false, nil
}

// admit adds inputs that the evidence lacked, and on which a candidate that passed all of it failed.
func (s *search) admit(w witnesses) {
	for i, x := range w.in {
		b := &s.evidence[min((uint64(x)-s.inputs.Lo)*binCount/s.inputs.Count(), binCount-1)]
		if len(b.in) == mostPerBin {
			b.in, b.out = b.in[1:], b.out[1:]
		}
		b.in, b.out = append(b.in, x), append(b.out, w.out[i])
	}
	for _, t := range s.trials {
		if t.promoted {
			t.rescore(s.evidence)
			t.visited = 0
		}
	}
}

func (s *search) closest() *trial {
	var best *trial
	for _, t := range s.trials {
		if t.promoted && (best == nil || t.best.misses < best.best.misses) {
			best = t
		}
	}
	return best
}

// mismatches returns the lowest inputs in v on which a machine differs from the source, up to so many.
func (m *matcher) mismatches(machine *model.Machine, v ranges.Interval, most int) (w witnesses, err error) {
	for lo := v.Lo; lo < v.Hi && len(w.in) < most; lo += blockLength {
		err := m.compare(machine, ranges.Interval{Lo: lo, Hi: min(lo+blockLength, v.Hi)}, func(x, y uint32) {
			if len(w.in) < most {
				w.add(x, y)
			}
		})
		if err != nil {
			return w, err
		}
	}
	return w, nil
}

// compare calls differ with each input of a block on which a machine differs from the source, and the source's output.
func (m *matcher) compare(machine *model.Machine, block ranges.Interval, differ func(x, y uint32)) error {
	if err := context.Cause(m.ctx); err != nil {
		return err
	}
	want, got := m.block[:block.Count()], m.scratch[:block.Count()]
	if err := m.read(uint32(block.Lo), want); err != nil {
		return err
	}
	for i := range got {
		got[i] = uint32(block.Lo) + uint32(i)
	}
	machine.Run(got, got)
	for i, y := range want {
		if y != got[i] {
			differ(uint32(block.Lo)+uint32(i), y)
		}
	}
	return nil
}
