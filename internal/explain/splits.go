package explain

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/stat"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// The kinds of split.
const (
	Tiny = "tiny" // the end of the inputs that are returned as they are
	Jump = "jump" // a jump in the error
)

// Split is a change of method.
type Split struct {
	At       results.Index   `json:"at"`     // the first input of the new method: the roundest in Within
	Within   ranges.Interval `json:"within"` // the inputs that could be it
	Kind     string          `json:"kind"`
	Evidence string          `json:"evidence"`
}

// Doubt is a jump so small that rounding could have made it.
type Doubt struct {
	Within   ranges.Interval `json:"within"`
	Evidence string          `json:"evidence"`
}

// Comb is jumps too many and too close to be changes of method, as a table or a range reduction gives.
type Comb struct {
	Inputs ranges.Interval `json:"inputs"`
	Jumps  int             `json:"jumps"`
}

const (
	flank        = 16 // cells on each side of a jump
	widestShift  = 18
	leastTurns   = 4 * fixedOne // in each half of a flank
	leastScore   = 10           // standard errors
	leastRatio   = 3            // of the errors' sizes; an intermediate that crosses a power of two gives up to 2
	combTeeth    = 5
	combGap      = 1 << 23
	mostSplits   = 24
	locatingOdds = 40 // how far the log-likelihood may fall before a place is ruled out
)

// signal is one number for each cell: the mean error in a mode, or its mean size.
type signal struct {
	mode ranges.Mode
	size bool
}

func (s signal) of(c *cell) float64 {
	if s.size {
		return c.mean(c.Modes[s.mode].Size)
	}
	return c.mean(c.Modes[s.mode].Sum)
}

// line is a signal on one side of a place, as a straight line in cells from that place.
type line struct{ value, slope, variance float64 }

// fitLine fits n cells on the side of cell k that direction gives.
func fitLine(g *grid, s signal, k, direction, n int) line {
	var xs, ys [flank]float64
	var rate float64
	for i := range n {
		c := &g.cells[k+direction*(i+1)]
		xs[i], ys[i] = float64(direction*(i+1)), s.of(c)
		rate += c.mean(c.Modes[s.mode].Size) / float64(n)
	}
	var l line
	l.value, l.slope = stat.LinearRegression(xs[:n], ys[:n], nil, false)
	for i := range n {
		off := ys[i] - l.value - l.slope*xs[i]
		l.variance += off * off / float64(n-2)
	}
	// Cells that happen to agree are still no surer than counting allows.
	width := float64(uint64(1) << g.shift)
	l.variance = max(l.variance, max(min(rate, 0.25), 1/width)/width)
	return l
}

// step is a signal on both sides of a place.
type step struct {
	signal
	below, above line
	score        float64 // the gap between them in standard errors
}

func (s step) gap() float64 { return s.above.value - s.below.value }

func fitStep(g *grid, s signal, k, n int) step {
	fitted := step{signal: s, below: fitLine(g, s, k, -1, n), above: fitLine(g, s, k, 1, n)}
	leverage := float64(4*n+2) / float64(n*(n-1))
	fitted.score = math.Abs(fitted.gap()) / math.Sqrt(leverage*(fitted.below.variance+fitted.above.variance))
	return fitted
}

// jump is a cell across which the error changes as only a change of method can change it.
type jump struct {
	grid  *grid
	cell  int
	steps []step // the clearest first
}

func (j jump) bracket() ranges.Interval { return j.grid.span(j.cell-2, j.cell+3) }

// doubtful reports whether all that jumps is the mean, by little. A constant that is added to a coarser intermediate is
// rounded the same way each time, and that bias changes when the intermediate crosses a power of two.
func (j jump) doubtful() bool {
	const mostBias = 1.0 / 16 // ULP
	return !slices.ContainsFunc(j.steps, func(s step) bool {
		return s.size || math.Abs(s.gap()) > mostBias*j.grid.cells[j.cell+3].meanULP()
	})
}

// searchable reports whether both flanks of cell k are fit to be averaged.
func searchable(g *grid, k int) bool {
	for _, first := range []int{k - flank, k - flank/2, k + 1, k + 1 + flank/2} {
		var turns int64
		for i := range flank / 2 {
			if !g.cells[first+i].usable() {
				return false
			}
			turns += g.cells[first+i].Turns
		}
		if turns < leastTurns {
			return false
		}
	}
	return true
}

// jumpAt tests cell k. Rounding noise has little mean in nearest, so there any gap in the mean counts. Its size, and its
// mean in a directed mode, double whenever an intermediate result crosses a power of two, so there a gap must be larger.
func jumpAt(g *grid, k int, modes []ranges.Mode) (j jump, found bool) {
	j = jump{grid: g, cell: k}
	for _, m := range modes {
		size, mean := fitStep(g, signal{m, true}, k, flank), fitStep(g, signal{m, false}, k, flank)
		larger, smaller := max(size.below.value, size.above.value), min(size.below.value, size.above.value)
		bySize := larger > leastRatio*smaller && m == modes[0]
		byMean := math.Abs(mean.gap()) > 1.1*larger
		if m == ranges.Nearest {
			// A source that always truncates is half a ULP off, and a ULP doubles where the result's binade ends.
			byMean = g.cells[k-3].Binade == g.cells[k+3].Binade || math.Abs(math.Abs(mean.gap())-0.25) > 0.05
		}
		for i, s := range []step{size, mean} {
			// Lines that meet nearby are a corner, as there is wherever the spacing of the inputs doubles.
			corner := math.Abs(s.gap()) < 3*math.Abs(s.above.slope-s.below.slope)
			if s.score < leastScore || corner || ![]bool{bySize, byMean}[i] {
				continue
			}
			// A bend or a brief resonance looks smaller from closer, and a true jump does not.
			if closer := fitStep(g, s.signal, k, flank/2); math.Abs(closer.gap()/s.gap()-1) < 0.3 && closer.score > leastScore/2 {
				j.steps = append(j.steps, s)
			}
		}
	}
	slices.SortStableFunc(j.steps, func(a, b step) int { return cmp.Compare(b.score, a.score) })
	return j, len(j.steps) > 0
}

// findJumps looks at ever coarser grids, which see smaller jumps and place them less well.
func (s *study) findJumps(g *grid, v ranges.Interval) (jumps []jump) {
	var taken ranges.Set
	for ; g.shift <= widestShift; g = g.coarser() {
		var found []jump
		var searched []ranges.Interval
		first, end := g.within(v)
		for k := first + flank; k < end-flank; k++ {
			if !searchable(g, k) {
				continue
			}
			searched = append(searched, g.span(k, k+1))
			if j, ok := jumpAt(g, k, s.Modes); ok {
				found = append(found, j)
			}
		}
		s.Searched = s.Searched.Union(searched)
		slices.SortStableFunc(found, func(a, b jump) int { return cmp.Compare(b.steps[0].score, a.steps[0].score) })
		for _, j := range found {
			if near := g.span(j.cell-flank/2, j.cell+flank/2); len(taken.Intersect(ranges.Set{near})) == 0 {
				jumps, taken = append(jumps, j), taken.Union(ranges.Set{j.bracket()})
			}
		}
	}
	slices.SortFunc(jumps, func(a, b jump) int { return cmp.Compare(a.bracket().Lo, b.bracket().Lo) })
	return jumps
}

func (s *study) findSplits(g *grid, v ranges.Interval) (splits []Split, err error) {
	for jumps := s.findJumps(g, v); len(jumps) > 0; {
		n := 1
		for n < len(jumps) && jumps[n].bracket().Lo-jumps[n-1].bracket().Lo < combGap {
			n++
		}
		chain := jumps[:n]
		if jumps = jumps[n:]; n >= combTeeth || len(splits)+n > mostSplits {
			s.Combs = append(s.Combs, Comb{ranges.Interval{Lo: chain[0].bracket().Lo, Hi: chain[n-1].bracket().Hi}, n})
			continue
		}
		for _, j := range chain {
			if j.doubtful() {
				s.Doubts = append(s.Doubts, Doubt{j.bracket(), j.evidence()})
				continue
			}
			within, err := s.locate(j)
			if err != nil {
				return nil, err
			}
			splits = append(splits, Split{At: roundest(within), Within: within, Kind: Jump, Evidence: j.evidence()})
		}
	}
	return splits, nil
}

// locate runs the inputs about a jump again in finer cells, and returns those that may be the first after it.
func (s *study) locate(j jump) (ranges.Interval, error) {
	const cellBits = 11
	within := j.bracket()
	for {
		fine := newGrid(within, max(0, bits.Len64(within.Count())-cellBits))
		if _, err := s.fill(s.pool.Only(ranges.Set{within}), fine); err != nil {
			return within, err
		}
		odds := j.odds(fine)
		least := slices.Max(odds) - locatingOdds
		first, last := slices.IndexFunc(odds, func(o float64) bool { return o >= least }), len(odds)-1
		for odds[last] < least {
			last--
		}
		narrower := fine.span(first-min(fine.shift, 1), last+1)
		if fine.shift == 0 || narrower.Count() > within.Count()/4 {
			return narrower, nil
		}
		within = narrower
	}
}

// odds returns the log-likelihood, less a constant, that the new method starts with each of fine's cells.
func (j jump) odds(fine *grid) []float64 {
	width, coarse := float64(uint64(1)<<j.grid.shift), j.grid.span(j.cell, j.cell+1)
	centre := float64(coarse.Lo+coarse.Hi) / 2
	odds := make([]float64, len(fine.cells))
	for i := range len(odds) - 1 {
		c, v := &fine.cells[i], fine.span(i, i+1)
		x := (float64(v.Lo+v.Hi)/2 - centre) / width
		odds[i+1] = odds[i]
		for _, s := range j.steps {
			below, above := s.below.value+s.below.slope*x, s.above.value+s.above.slope*x
			variance := max(s.below.variance, s.above.variance) * width / float64(c.Inputs)
			odds[i+1] += (below - above) * (s.of(c) - (below+above)/2) / variance / float64(len(j.steps))
		}
	}
	return odds
}

// roundest returns the input in v that ends in the most zero bits, since people choose such thresholds.
func roundest(v ranges.Interval) results.Index {
	last := v.Hi - 1
	for last&(last-1) >= v.Lo && last != 0 {
		last &= last - 1
	}
	return results.Index(last)
}

func (j jump) evidence() string {
	s, what := j.steps[0], "mean error"
	if s.size {
		what = "mean size of the error"
	}
	return fmt.Sprintf("in mode %s the %s before the last rounding jumps from %.3g to %.3g ULP, by %.0f standard errors", s.mode, what,
		s.below.value/j.grid.cells[j.cell-3].meanULP(), s.above.value/j.grid.cells[j.cell+3].meanULP(), s.score)
}
