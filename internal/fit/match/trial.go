package match

import (
	"context"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/ranges"
)

// formula is all that decides a piece's bits.
type formula struct {
	form  fit.Form
	order fit.Order
	r     fit.Rational
}

func (f formula) steps() string { return f.form.Steps(f.r, f.order) }

// trial looks for the coefficients of one shape in one order of evaluation.
type trial struct {
	formula // the best so far
	best    score
	machine *model.Machine
	nodes   []int // of the coefficients, in the machine's program
	scratch []uint32

	screened  int  // misses on the thinned evidence, by which a shape's orders are ranked
	promoted  bool // best is a score on the whole evidence
	visited   int  // grid points about best that were tried
	exhausted bool
	pin       []float64 // if set, only denominators near this one are tried
	rank      int       // a trial gets a share of the effort that is inverse to it
}

func newTrial(f formula, scratch []uint32) (*trial, error) {
	program, err := model.Compile(f.steps(), model.Shared{})
	if err != nil {
		return nil, err
	}
	t := &trial{formula: f, machine: model.NewMachine(program), scratch: scratch}
	for _, name := range f.r.Degree().CoefficientNames() {
		t.nodes = append(t.nodes, slices.IndexFunc(program.Nodes, func(n model.Node) bool { return n.Name == name }))
	}
	return t, nil
}

func (t *trial) load(coefficients []float64) {
	for i, node := range t.nodes {
		t.machine.SetConstant(node, float64(float32(coefficients[i])))
	}
}

// misses counts the results that the loaded coefficients get wrong among the first n inputs of a probe.
func (t *trial) misses(p *probe, n int) int {
	n = min(n, len(p.in), len(t.scratch))
	t.machine.Run(p.in[:n], t.scratch)
	return differences(p.out[ranges.Nearest][:n], t.scratch)
}

// rescore makes e the evidence by which t is judged.
func (t *trial) rescore(e evidence) {
	t.load(t.r.Free())
	t.best = e.score(t.machine, t.scratch)
}

// consider keeps the coefficients if they beat the best so far.
func (t *trial) consider(e evidence, coefficients []float64) bool {
	r := t.r.Degree().Rational(coefficients).Rounded()
	if !fitsFloat32(r) || slices.Equal(r.Free(), t.r.Free()) {
		return false
	}
	t.load(coefficients)
	s := e.score(t.machine, t.scratch)
	if s.misses >= t.best.misses {
		return false
	}
	t.r, t.best, t.visited = r, s, 0
	return true
}

// estimate returns where the signs of the best candidate's mismatches put the real coefficients.
func (t *trial) estimate(e evidence) (s shape, err error) {
	s = shape{form: t.form, r: t.r}
	s.points = pointsOf(t.form, e.samples(t.best.tallies, s.at))
	s.r, err = fit.Refit(s.points, t.r)
	return s, err
}

// climb moves to the best of the few grid points nearest the estimate, for as long as that helps.
func (t *trial) climb(e evidence, rounds, tries int) {
	for improved := true; improved && rounds > 0 && t.best.misses > 0; rounds-- {
		improved = false
		tried := 0
		for point := range t.nearby(e) {
			improved = t.consider(e, point) || improved
			if tried++; tried == tries || t.best.misses == 0 {
				break
			}
		}
	}
}

// likelyWithin returns a chi-square for so many coefficients. If the standard errors are right, the true
// coefficients are beyond half of it about once in 10,000 times.
func likelyWithin(size int) float64 { return 40 + 4*float64(size) }

// nearby yields grid points outward from the estimate, until they are too unlikely.
func (t *trial) nearby(e evidence) iter.Seq[[]float64] {
	return func(yield func([]float64) bool) {
		s, err := t.estimate(e)
		if err != nil {
			return
		}
		grid, err := s.grid()
		if t.pin != nil {
			grid, err = s.pinnedGrid(t.pin, pinSlack)
		}
		if err != nil {
			return
		}
		limit, first := likelyWithin(len(t.nodes)), true
		for point, distance := range grid.Nearest() {
			if distance > limit && !first || !yield(point) {
				return
			}
			first = false
		}
	}
}

// enumerate tries up to so many more grid points, and returns how many it tried. Each is first run on the inputs that the best
// candidate gets wrong, since other wrong candidates fail on half of those. The right one fails on none.
func (t *trial) enumerate(ctx context.Context, e evidence, most int) (tried int) {
	const quick, quickMisses, thorough = 16, 2, 256
	for improved := true; improved && t.best.misses > 0; {
		improved = false
		hard, record := t.hardest(), math.MaxInt
		skip := t.visited
		t.exhausted = true
		for point := range t.nearby(e) {
			if skip--; skip >= 0 {
				continue
			}
			if tried >= most || tried%1024 == 0 && ctx.Err() != nil {
				t.exhausted = false
				break
			}
			tried++
			t.visited++
			t.load(point)
			if t.misses(&hard, quick) > quickMisses {
				continue
			}
			// A point with the fewest misses so far is nearer, even if it is not right, and gives a more precise estimate.
			misses := t.misses(&hard, thorough)
			if misses >= record && misses > 0 {
				continue
			}
			record = misses
			if improved = t.consider(e, point); improved {
				t.exhausted = false
				break
			}
		}
	}
	return tried
}

// hardest returns inputs that the best candidate misses, from all over the range.
func (t *trial) hardest() (hard probe) {
	for _, i := range rand.New(rand.NewPCG(3, 4)).Perm(len(t.best.missed.in)) {
		hard.add(t.best.missed.in[i], t.best.missed.out[ranges.Nearest][i])
	}
	return hard
}

// pinSlack is how many steps from the true denominator its rounding errors still resemble the true ones.
const pinSlack = 3

// searchRatio searches for a ratio, and returns how many points it tried.
//
// A ratio is nearly unchanged if P and Q move together, so billions of grid points can fit the samples. But the nearer
// Q is to the truth, the more of its rounding errors it shares, first at small t and then everywhere. So this
// draws random points from a narrowing band of denominators, and then enumerates those near the best.
func (t *trial) searchRatio(ctx context.Context, e evidence, draws int, random *rand.Rand) (tried int) {
	s, err := t.estimate(e)
	if err != nil {
		return 0
	}
	size, steps, slack := len(t.r.P), s.steps(), 0.0
	for i, sigma := range s.standardErrors()[size:] {
		slack = max(slack, 3*sigma/steps[size+i])
	}
	hard, fewest, best := t.hardest(), math.MaxInt, s.r.Free()
	for ; slack > 1 && slack < 1<<30; slack /= 4 {
		grid, err := s.pinnedGrid(best[size:], slack)
		for i := 0; i < draws && err == nil && ctx.Err() == nil; i++ {
			point := grid.Draw(random)
			t.load(point)
			if misses := t.misses(&hard, len(hard.in)); misses < fewest {
				best, fewest = point, misses
			}
			tried++
		}
	}
	if fewest == math.MaxInt {
		return tried
	}
	t.consider(e, best)
	visited, exhausted := t.visited, t.exhausted
	t.pin, t.visited = best[size:], 0
	misses := t.best.misses
	tried += t.enumerate(ctx, e, 100*draws)
	if t.pin, t.visited, t.exhausted = nil, visited, exhausted; t.best.misses < misses {
		t.visited = 0
	}
	return tried
}
