package match

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

const (
	firstReadPerBin  = 1 << 12 // inputs read to find a guide
	screenPerBin     = 128     // close calls on which every order is tried
	mostPursued      = 24      // trials that get the whole evidence
	hintPenalty      = 4       // how many times less effort an order gets if the hints are against it
	mostRefined      = 256     // misses, of a formula whose coefficients are worth moving one by one
	firstRoundPoints = 2000    // grid points; each round allows three times as many
)

// search looks for one formula that gives the source's bits on an interval.
type search struct {
	*matcher
	inputs   ranges.Interval
	evidence evidence
	trials   []*trial
	random   *rand.Rand
}

// finding is the closest formula that a search saw, and why that does not match, unless it does.
type finding struct {
	formula
	why string
}

func (m *matcher) search(v ranges.Interval, forms []fit.Form) (finding, error) {
	s := &search{matcher: m, inputs: v, random: rand.New(rand.NewPCG(5, 6))}
	m.report("%v: reading", v)
	shapes, err := s.likelyShapes(forms)
	if err != nil {
		return finding{}, err
	}
	thin := s.evidence.thinned(screenPerBin)
	if f, near, err := s.tryIdeal(forms, thin); near || err != nil {
		return finding{formula: f}, err
	}
	futile, why := s.obstacle(shapes[0])
	refined, left, record := formula{}, math.MaxInt, math.MaxInt
	for round, most, open := 0, firstRoundPoints, true; open && (round == 0 || m.budget.Err() == nil && !futile); round++ {
		if round < len(shapes) {
			if err := s.screen(shapes[round], round, thin); err != nil {
				return finding{}, err
			}
		}
		pursued := min(4*(round+1), mostPursued, len(s.trials))
		open = round+1 < len(shapes) || pursued < min(mostPursued, len(s.trials))
		for _, t := range s.trials[:pursued] {
			if exact, err := s.pursue(t, most/t.rank); exact || err != nil {
				return finding{formula: t.formula}, err
			}
			open = open || !t.exhausted
			if m.budget.Err() != nil {
				break
			}
		}
		if best := s.closest(); best.best.misses < min(record, mostRefined) {
			record = best.best.misses
			if refined, left, err = s.refine(best.formula, s.inputs); left == 0 || err != nil {
				return finding{formula: refined}, err
			}
		}
		most = min(3*most, 1<<28)
	}
	if left <= allowedOn(v) {
		return finding{formula: refined}, nil
	}
	switch {
	case why != "":
	case m.budget.Err() != nil:
		m.outOfTime, why = true, "time ran out; a larger --budget may find a formula"
	default:
		why = "the likely coefficients ran out, so the order of its operations is not one that is known here"
	}
	return finding{s.closest().formula, why}, nil
}

// obstacle says what, other than time, stands against a search, and whether more time would be of no use.
func (s *search) obstacle(best shape) (futile bool, why string) {
	const farOff, tooMany = 4, 1e15
	for _, b := range s.evidence {
		if len(b.in) > 0 && math.Abs(best.at(number.Float32Value(b.in[0]))-number.Float32Value(b.out[0])) > farOff*b.ulp {
			return true, "its outputs follow no polynomial or ratio of up to 10 coefficients, so it has a reduction or a table that is not known here"
		}
	}
	if s.isCorrectlyRounded() {
		return false, "its outputs are all but correctly rounded, so they hold no trace of float32 steps"
	}
	if grid, err := best.grid(); err == nil {
		if count := grid.Count(likelyWithin(best.r.Degree().Size())); count > tooMany {
			return false, fmt.Sprintf("its outputs call for %d coefficients or more, and leave about %.0e sets of them to try", best.r.Degree().Size(), count)
		}
	}
	return false, ""
}

// isCorrectlyRounded reports whether the source is right at nearly all of some close calls.
func (s *search) isCorrectlyRounded() bool {
	if s.exact == nil {
		return false
	}
	seen, wrong := 0, 0
	for _, b := range s.evidence.thinned(4) {
		for i, x := range b.in {
			if seen++; math.Float32bits(s.exact.Round(math.Float32frombits(x), ranges.Nearest)) != b.out[i] {
				wrong++
			}
		}
	}
	return 100*wrong < seen
}

// likelyShapes gathers the evidence and ranks the shapes. It reads the outputs three times, each guided by the best shape so far.
func (s *search) likelyShapes(forms []fit.Form) ([]shape, error) {
	samples, err := rawSamples(s.readNearest, s.inputs)
	if err != nil {
		return nil, err
	}
	polynomials := slices.DeleteFunc(allDegrees(), func(d fit.Degree) bool { return d.Q > 0 })
	for i, most := range []uint64{firstReadPerBin, mostRead} {
		guides, err := rankShapes(samples, forms, [][]fit.Degree{polynomials, allDegrees()}[i])
		if err != nil {
			return nil, err
		}
		if s.evidence, samples, err = gather(s.readNearest, s.inputs, most, guides[0].at); err != nil {
			return nil, err
		}
	}
	if len(s.Degrees) > 0 {
		return rankShapes(samples, forms, s.Degrees)
	}
	return rankShapes(samples, forms, allDegrees())
}

// screen runs a short hill climb for every order of a shape, and ranks it among the trials so far.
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
		s.tried++
	}
	// Misses rank only the orders of one shape: a wrong shape with small rounding errors beats the right one with wrong low bits.
	slices.SortStableFunc(trials, func(a, b *trial) int { return cmp.Compare(a.screened, b.screened) })
	for i, t := range trials {
		if t.rank = (i + 1) * (2*place + 1); s.hints.contradicts(t.formula, s.inputs.Hi-1) {
			t.rank *= hintPenalty
		}
	}
	s.trials = append(s.trials, trials[:min(len(trials), mostPursued)]...)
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
		tried := t.enumerate(s.budget, s.evidence, most)
		if len(t.r.Q) > 1 && !t.exhausted && t.best.misses > 0 {
			s.tried += t.searchRatio(s.budget, s.evidence, 100+most/100, s.random)
		}
		s.tried, most = s.tried+tried, most-tried
		best := s.closest()
		s.report("%v: %d candidates tried; the best, %s of degree %v, misses %d close calls",
			s.inputs, s.tried, best.form.Name, best.r.Degree(), best.best.misses)
		if t.best.misses > 0 {
			break
		}
		missed, err := s.mismatches(t.formula, s.inputs, 64)
		if err != nil || len(missed.in) == 0 {
			return err == nil, err
		}
		s.addEvidence(missed)
	}
	return false, nil
}

// addEvidence adds inputs that the evidence lacked, and on which a candidate that passed all of it failed.
func (s *search) addEvidence(missed probe) {
	for i, x := range missed.in {
		b := &s.evidence[min((uint64(x)-s.inputs.Lo)*binCount/s.inputs.Count(), binCount-1)]
		if len(b.in) == mostPerBin {
			b.in, b.out = b.in[1:], b.out[1:]
		}
		b.in, b.out = append(b.in, x), append(b.out, missed.out[ranges.Nearest][i])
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
