package match

import (
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// idealKernels returns what a library's author would start from: the best polynomials for the family's kernel on its
// usual interval, rounded to float32. They find kernels made for float64, whose last terms the outputs hardly show.
func (m *matcher) idealKernels() ([]fit.Rational, error) {
	const mostDegree = 11
	if m.ideals != nil || m.family.Ideal.F == nil || len(m.Degrees) > 0 {
		return m.ideals, nil
	}
	problem, err := fit.NewProblem(m.family.Ideal)
	if err != nil {
		return nil, err
	}
	for degree := 1; degree <= mostDegree; degree++ {
		// The method fails at degrees whose error is beyond float64.
		if r, err := problem.Fit(fit.Recipe{Method: fit.Remez, Degree: fit.Degree{P: degree}}); err == nil {
			m.ideals = append(m.ideals, r.Rounded())
		}
	}
	return m.ideals, nil
}

// tryIdeal refines the best of the ideal kernels, and reports whether it is then wrong at only a few inputs.
func (s *search) tryIdeal(forms []fit.Form, thin evidence) (f formula, near bool, err error) {
	const nearEnough = 8 // misses on the thinned evidence
	kernels, err := s.idealKernels()
	if err != nil || len(kernels) == 0 || !slices.Contains(forms, s.family.Forms[0]) {
		return f, false, err
	}
	form := s.family.Forms[0]
	var best *trial
	for _, r := range kernels {
		for _, order := range form.Orders(r.Degree()) {
			t, err := newTrial(formula{form, order, r}, s.scratch)
			if err != nil {
				return f, false, err
			}
			s.tried++
			if t.rescore(thin); t.best.misses > nearEnough {
				continue
			}
			if t.rescore(s.evidence); best == nil || t.best.misses < best.best.misses {
				best = t
			}
		}
		if best != nil && best.best.misses == 0 {
			break
		}
	}
	if best == nil {
		return f, false, nil
	}
	f, left, err := s.refine(best.formula, s.inputs)
	return f, left <= allowedOn(s.inputs), err
}

// refine improves a formula that is wrong on few inputs of v, and returns how many are left. Each round adds those to a
// list of hard inputs, and moves the coefficients to where fewest of that list fail.
func (m *matcher) refine(f formula, v ranges.Interval) (best formula, left int, err error) {
	const mostIdleRounds, mostMissed = 5, 1024
	kernels, err := m.idealKernels()
	if err != nil {
		return f, 0, err
	}
	var hard probe
	left = math.MaxInt
	for idle := 0; idle < mostIdleRounds; idle++ {
		missed, err := m.mismatches(f, v, mostMissed)
		if err != nil {
			return f, 0, err
		}
		if len(missed.in) < left {
			best, left, idle = f, len(missed.in), 0
		}
		if left == 0 || left == mostMissed {
			break
		}
		for i, x := range missed.in {
			hard.add(x, missed.out[ranges.Nearest][i])
		}
		next, fewest := f, math.MaxInt
		for i, r := range append([]fit.Rational{best.r, f.r}, kernels...) {
			t, err := newTrial(formula{f.form, f.order, r}, m.scratch)
			if err != nil {
				return f, 0, err
			}
			misses := t.missesWith(r.Free(), &hard)
			if i < 2 {
				misses = t.descend(&hard)
			}
			if misses < fewest {
				next, fewest = t.formula, misses
			}
		}
		if slices.Equal(next.r.Free(), f.r.Free()) {
			break
		}
		f = next
	}
	return best, left, nil
}

func (t *trial) missesWith(coefficients []float64, hard *probe) int {
	t.load(coefficients)
	return t.misses(hard, len(hard.in))
}

// descend moves one coefficient at a time for as long as fewer hard inputs fail. It takes the shortest move that helps,
// since a long one is likelier to spoil the other inputs.
func (t *trial) descend(hard *probe) (fewest int) {
	const farthest = 1 << 14 // float32 steps
	point := t.r.Free()
	fewest = t.missesWith(point, hard)
	for size := uint32(1); size <= farthest && fewest > 0; size *= 2 {
		var best []float64
		for i, c := range point {
			for _, steps := range []uint32{size, -size} {
				point[i] = number.Float32Value(math.Float32bits(float32(c)) + steps)
				if misses := t.missesWith(point, hard); misses < fewest {
					best, fewest = slices.Clone(point), misses
				}
			}
			point[i] = c
		}
		if best != nil {
			t.r = t.r.Degree().Rational(best)
			return t.descend(hard)
		}
	}
	return fewest
}

// mismatches returns the lowest inputs of v on which a formula differs from the source in nearest, up to so many.
func (m *matcher) mismatches(f formula, v ranges.Interval, most int) (missed probe, err error) {
	c, err := m.candidateOf(f)
	if err != nil {
		return missed, err
	}
	inputs, err := m.walk(c.evaluator(), v, true, most, nil, nearest)
	for i := 0; i < len(inputs) && err == nil; i++ {
		var y uint32
		y, err = m.output(ranges.Nearest, inputs[i])
		missed.add(inputs[i], y)
	}
	return missed, err
}

// refineSegments tries to improve a kernel that matched where it was found, but not quite where it has more effect. It
// reports whether the pool has a better one.
func (m *matcher) refineSegments(segments []segment) (bool, error) {
	for _, s := range segments {
		c, v, before := s.candidate, s.inputs, len(s.exceptions)
		if c == nil {
			c, v, before = s.closest.candidate, s.closest.inputs, allowedOn(s.closest.inputs)+1
		}
		if c == nil || c.formula == nil || c.mirrors != nil || before == 0 || m.refined[c] {
			continue
		}
		m.refined[c] = true
		f, left, err := m.refine(*c.formula, v)
		if err != nil {
			return false, err
		}
		if left < before && !slices.Equal(f.r.Free(), c.formula.r.Free()) {
			return true, m.offerFormula(f)
		}
	}
	return false, nil
}
