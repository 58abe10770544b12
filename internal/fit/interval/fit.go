package interval

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/interval/barrier"
	"everyfloat.example/everyfloat/ranges"
)

const (
	mostRounds = 24
	// resolution is about a float64's rounding error, in float32 ULPs.
	resolution = 0x1p-30
)

// fitter finds the unknowns of forms. After its first error nothing fits, so searches need not check for one.
type fitter struct {
	*family
	ctx      context.Context
	directed bool // some observations are not in nearest
	outliers int  // how many outputs a form may fail to explain
	err      error
}

func (f *fitter) failed(err error) bool {
	if f.err == nil {
		f.err = err
	}
	return f.err != nil
}

// candidate returns nil after an error.
func (f *fitter) candidate(form form, values []float64) *candidate {
	if f.failed(context.Cause(f.ctx)) {
		return nil
	}
	c, err := newCandidate(form, values)
	f.failed(err)
	return c
}

func (f *fitter) outcomes(c *candidate, pool []observation) []outcome {
	all := make([]outcome, len(pool))
	f.failed(c.each(pool, func(p *piece, indexes []int) {
		v := p.step("v")
		for lane, i := range indexes {
			all[i] = f.outcome(pool[i], p.results[lane], v[lane])
		}
	}))
	return all
}

// fit returns the form with unknowns that explain the pool, or nil if there are none.
func (f *fitter) fit(form form, pool []observation) *candidate {
	return f.refit(f.candidate(form, make([]float64, form.unknowns())), pool, f.outliers)
}

// first returns the fit of the first form from lo to hi that has one, or nil.
func (f *fitter) first(lo, hi int, pool []observation, form func(int) form) *candidate {
	for i := lo; i <= hi; i++ {
		if c := f.fit(form(i), pool); c != nil {
			return c
		}
	}
	return nil
}

// refit starts from c, which may be nil. It works by cutting planes: each round adds the observations with least slack
// to those that it solves for.
func (f *fitter) refit(c *candidate, pool []observation, tolerated int) (best *candidate) {
	chosen := make([]bool, len(pool))
	var (
		solved barrier.Solution
		trust  trustRegion
	)
	for round, fewest := 0, tolerated; c != nil && round < mostRounds; round++ {
		all, linear := f.outcomes(c, pool), c.form.stepLimits() == nil
		n := unexplained(all)
		if n <= fewest {
			best, fewest = c, n
		}
		if n == 0 || linear && n <= solved.Missed {
			break
		}
		problem := f.problem(c, choose(pool, all, chosen, len(c.values)), true, trust.scale)
		problem.Tolerated = tolerated
		solved = problem.Solve()
		if linear && solved.Missed > tolerated || !linear && !trust.update(len(problem.Rows), solved) {
			break
		}
		c = f.moved(c, solved.X)
	}
	return best
}

// trustRegion steers a fit that is not linear, where rows may be missed only because they were linearised.
type trustRegion struct {
	// scale multiplies the form's step limits. It starts at zero, since the unknowns that have a limit matter only through
	// a polynomial's error, which the first round has yet to find.
	scale   float64
	least   float64 // the least excess so far
	stalled int     // rounds since then
}

// update reports whether another round may help.
func (t *trustRegion) update(rows int, s barrier.Solution) bool {
	switch {
	case t.scale == 0:
		t.scale, t.least = 1, math.Inf(1)
		return true
	case s.Missed == 0:
		t.scale, t.least = t.scale/2, math.Inf(1) // or else weakly determined unknowns would wander
		return true
	case s.Excess < 0.7*t.least:
		t.least, t.stalled = s.Excess, 0
		return true
	}
	t.stalled++
	return t.stalled < 3 && s.Missed < rows/16
}

func unexplained(all []outcome) (n int) {
	for _, o := range all {
		if !(o.slack() >= 0) {
			n++
		}
	}
	return n
}

// moved returns nil if the step is not finite.
func (f *fitter) moved(c *candidate, step []float64) *candidate {
	floats.Add(step, c.values)
	if !(floats.Norm(step, 1) < 0x1p100) {
		return nil
	}
	return f.candidate(c.form, step)
}

// choose marks the observations with least slack and an even spread of the others, and returns all that are marked.
func choose(pool []observation, all []outcome, chosen []bool, unknowns int) (marked []observation) {
	count := 200 + 12*unknowns
	// The cut is a quantile of a subset, which saves sorting them all.
	stride := 1 + count/32
	var slacks []float64
	for i := 0; i < len(all); i += stride {
		slacks = append(slacks, all[i].slack())
	}
	slices.Sort(slacks)
	cut, spread := math.Inf(1), 1+2*len(pool)/count
	if count/stride < len(slacks) {
		cut = slacks[count/stride]
	}
	for i, o := range pool {
		if chosen[i] = chosen[i] || all[i].slack() <= cut || i%spread == 0; chosen[i] {
			marked = append(marked, o)
		}
	}
	return marked
}

// problem linearises about c. If lenient, it widens each interval by its noise. The step limits are multiplied by scale.
func (f *fitter) problem(c *candidate, pool []observation, lenient bool, scale float64) barrier.Problem {
	problem := barrier.Problem{Unknowns: len(c.values), Resolution: resolution}
	gradient, stepLimits := c.form.gradient(c.values), c.form.stepLimits()
	f.failed(c.each(pool, func(p *piece, indexes []int) {
		for lane, i := range indexes {
			step := func(name string) float64 { return p.step(name)[lane] }
			o := f.outcome(pool[i], p.results[lane], step("v"))
			row := barrier.Row{Terms: gradient(step), Lo: o.lo, Hi: o.hi}
			if scale == 0 && stepLimits != nil {
				row.Terms = slices.DeleteFunc(row.Terms, func(t barrier.Term) bool { return stepLimits[t.Index] > 0 })
			}
			for j := range row.Terms {
				row.Terms[j].Value /= o.ulp
			}
			if lenient {
				row.Lo, row.Hi = row.Lo-o.noise, row.Hi+o.noise
			}
			problem.Rows = append(problem.Rows, row)
		}
	}))
	for i, limit := range stepLimits {
		if limit *= scale; limit > 0 {
			problem.Rows = append(problem.Rows, barrier.Row{Terms: []barrier.Term{{Index: i, Value: 1 / limit}}, Lo: -1, Hi: 1})
		}
	}
	return problem
}

// drift returns the binades in which two candidates differ by half the margin of a close call.
func (f *fitter) drift(a, b *candidate, pool []observation) (binades ranges.Set) {
	others := f.outcomes(b, pool)
	for i, o := range f.outcomes(a, pool) {
		x := uint64(pool[i].x)
		if math.Abs(math.Abs(o.v)-math.Abs(others[i].v)) > (near/2+o.noise)*o.ulp && !binades.Contains(x) {
			binades = binades.Union(ranges.Span(x/fit.Binade*fit.Binade, (x/fit.Binade+1)*fit.Binade))
		}
	}
	return binades
}
