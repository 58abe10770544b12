// Package barrier finds a central point of many intervals on linear forms, or the point that misses them least.
//
// The linear programme minimises the sum of the misses, and is solved by following a logarithmic barrier's central path.
// Where all intervals can be met, the path ends at their analytic centre. That is central in every direction, whereas
// the largest least margin centres only the tightest, and would leave the other entries of a table on a boundary.
package barrier

import "math"

// Term is one unknown's coefficient in a linear form.
type Term struct {
	Index int
	Value float64
}

// Row asks that a linear form lie from Lo to Hi. Its terms have rising indexes.
type Row struct {
	Terms  []Term
	Lo, Hi float64
}

func (r *Row) at(x []float64) (sum float64) {
	for _, t := range r.Terms {
		sum += t.Value * x[t.Index]
	}
	return sum
}

// Problem is rows in some unknowns. It is cheapest if the unknowns that most rows share come last.
type Problem struct {
	Unknowns int
	Rows     []Row
	// Resolution is the least margin worth seeking.
	Resolution float64
	// Tolerated is how many rows may be missed. Solve stops early once it is plain that more must be.
	Tolerated int
}

// Solution is a point, and how it misses the rows. An unknown that no row holds is zero.
type Solution struct {
	X      []float64
	Missed int
	Excess float64 // the sum of the misses
}

const (
	shrink      = 8  // of the barrier's weight, from one stage to the next
	newtonSteps = 12 // at most, in a stage
)

// Solve starts from zero, so the rows should be residuals.
func (p Problem) Solve() Solution {
	s := solver{
		Problem: p, x: make([]float64, p.Unknowns), hessian: newSkyline(p.Unknowns, p.Rows),
		values: make([]float64, len(p.Rows)), rates: make([]float64, len(p.Rows)),
	}
	for s.weight = max(math.Abs(s.leastMargin()), p.Resolution); ; s.weight /= shrink {
		for range newtonSteps {
			if s.newton() {
				break
			}
		}
		missed, excess := s.misses(0)
		far, _ := s.misses(16 * s.weight)
		// On the central path the excess is within the duality gap of its least value.
		hopeless := far > p.Tolerated && excess > 4*float64(len(p.Rows))*s.weight
		if hopeless || s.leastMargin() > s.weight || !(s.weight > p.Resolution) {
			return Solution{s.x, missed, excess}
		}
	}
}

type solver struct {
	Problem
	weight  float64 // of the barrier
	x       []float64
	values  []float64 // of the rows at x
	rates   []float64 // of the rows along a Newton step
	hessian *skyline
}

func (s *solver) margin(i int) float64 {
	return min(s.values[i]-s.Rows[i].Lo, s.Rows[i].Hi-s.values[i])
}

func (s *solver) leastMargin() float64 {
	least := 1.0
	for i := range s.Rows {
		least = min(least, s.margin(i))
	}
	return least
}

func (s *solver) misses(beyond float64) (count int, sum float64) {
	for i := range s.Rows {
		if m := s.margin(i); !(m >= -beyond) {
			count, sum = count+1, sum-m
		}
	}
	return count, sum
}

// side gives the derivatives in m of the least over e of e/weight - log(e) - log(m+e), where e is a bound's slack.
func (s *solver) side(m float64) (slope, curvature float64) {
	w := s.weight
	large := w + (math.Sqrt(m*m+4*w*w)+math.Abs(m))/2
	small := w * large / (large - w)
	room := large
	if m < 0 {
		room = small
	}
	return -1 / room, 1 / (large*large + small*small)
}

func (s *solver) derivatives(i int, value float64) (slope, curvature float64) {
	s1, c1 := s.side(value - s.Rows[i].Lo)
	s2, c2 := s.side(s.Rows[i].Hi - value)
	return s1 - s2, c1 + c2
}

// newton takes one step, and reports whether x was already near the central path.
func (s *solver) newton() (central bool) {
	step := make([]float64, s.Unknowns)
	s.hessian.clear()
	for i, row := range s.Rows {
		slope, curvature := s.derivatives(i, s.values[i])
		s.hessian.add(curvature, row.Terms)
		for _, t := range row.Terms {
			step[t.Index] -= slope * t.Value
		}
	}
	decrement := s.hessian.solve(step)
	for i := range s.Rows {
		s.rates[i] = s.Rows[i].at(step)
	}
	central = !(decrement > 0.25)
	length := 1.0
	if !central {
		length = s.search(decrement)
	}
	for j, d := range step {
		s.x[j] += length * d
	}
	for i, d := range s.rates {
		s.values[i] += length * d
	}
	return central
}

// search returns a length for the step, near the least of the objective. The decrement is minus the slope at zero.
func (s *solver) search(decrement float64) float64 {
	lo, hi, length := 0.0, math.Inf(1), 1.0
	for range 30 {
		var slope, curvature float64
		for i, rate := range s.rates {
			d1, d2 := s.derivatives(i, s.values[i]+length*rate)
			slope += d1 * rate
			curvature += d2 * rate * rate
		}
		if math.Abs(slope) < decrement/4 {
			return length
		}
		if slope < 0 {
			lo = length
		} else {
			hi = length
		}
		if length = min(length-slope/curvature, 4*length); !(lo < length && length < hi) {
			length = (lo + hi) / 2
		}
	}
	return lo
}
