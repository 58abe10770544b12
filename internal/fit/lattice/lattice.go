// Package lattice lists the points of a grid that lie nearest to a real point, in a metric that may be very skewed.
//
// The coefficients of a fit are strongly correlated: one can move by thousands of float32 steps if the others follow.
// So rounding each alone gives a poor point, and a box around the centre is nearly empty of good ones. The basis is
// first reduced (Lenstra, Lenstra and Lovász), and then ellipsoids are enumerated in it (Fincke and Pohst).
package lattice

import (
	"errors"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Lattice is a grid of points and a centre to measure from.
type Lattice struct {
	origin []float64   // a grid point near the centre
	moves  [][]float64 // the reduced basis, as changes to a point
	r      [][]float64 // r[j] is column j of the triangular factor of the reduced basis, in the metric
	target []float64   // the centre less the origin, in the frame of r
}

// New returns the grid whose coordinate i is a multiple of steps[i]. The distance of a point p is |metric·(p - centre)|.
func New(metric mat.Matrix, centre, steps []float64) (*Lattice, error) {
	n := len(centre)
	var qr mat.QR
	qr.Factorize(metric)
	l := &Lattice{origin: make([]float64, n), target: make([]float64, n)}
	triangle := upperTriangle(&qr, n)
	for j, step := range steps {
		column, move := mat.Col(nil, j, triangle), make([]float64, n)
		l.origin[j], move[j] = math.Round(centre[j]/step)*step, step
		floats.AddScaled(l.target, centre[j]-l.origin[j], column)
		floats.Scale(step, column)
		if size := math.Abs(column[j]); !(size > 0) || math.IsInf(size, 0) {
			return nil, errors.New("the coefficients are not independent")
		}
		l.r, l.moves = append(l.r, column), append(l.moves, move)
	}
	l.reduce()
	return l, nil
}

func upperTriangle(qr *mat.QR, n int) mat.Matrix {
	var r mat.Dense
	qr.RTo(&r)
	return r.Slice(0, n, 0, n)
}

func (l *Lattice) reduce() {
	const lovasz, mostSwaps = 0.99, 100_000
	r := l.r
	for k, swaps := 1, 0; k < len(r) && swaps < mostSwaps; {
		for j := k - 1; j >= 0; j-- {
			times := math.Round(r[k][j] / r[j][j])
			floats.AddScaled(r[k], -times, r[j])
			floats.AddScaled(l.moves[k], -times, l.moves[j])
		}
		length := math.Hypot(r[k][k-1], r[k][k])
		if !(length < lovasz*math.Abs(r[k-1][k-1])) {
			k++
			continue
		}
		cos, sin := r[k][k-1]/length, r[k][k]/length
		r[k-1], r[k] = r[k], r[k-1]
		l.moves[k-1], l.moves[k] = l.moves[k], l.moves[k-1]
		rotate := func(v []float64) { v[k-1], v[k] = cos*v[k-1]+sin*v[k], cos*v[k]-sin*v[k-1] }
		for _, column := range r[k-1:] {
			rotate(column)
		}
		rotate(l.target)
		r[k-1][k] = 0
		k, swaps = max(k-1, 1), swaps+1
	}
}

// Nearest yields every grid point once, with its squared distance. They come in shells, each about as full as all
// before it, so nearly in order of distance. It goes on until the caller stops, and reuses the slice that it yields.
func (l *Lattice) Nearest() iter.Seq2[[]float64, float64] {
	return func(yield func([]float64, float64) bool) {
		n := len(l.origin)
		w := walk{Lattice: l, yield: yield, counts: make([]float64, n), point: make([]float64, n), inner: -1}
		floor, shortest := l.firstDistance()
		// Distances are measured from the floor that the coarse directions impose, or one shell could hold billions.
		for reach := shortest; reach < math.MaxFloat64; reach *= math.Pow(2, 2/float64(n)) {
			w.outer = floor + reach
			if !w.descend(n-1, 0) {
				return
			}
			w.inner = w.outer
		}
	}
}

// Count returns about how many grid points lie within a squared distance.
func (l *Lattice) Count(distance float64) float64 {
	count, fine := 1.0, 0.0
	for k, column := range l.r {
		if across := math.Sqrt(distance) / math.Abs(column[k]); across > 1 {
			count, fine = count*across, fine+1
		}
	}
	return count * math.Pow(math.Pi, fine/2) / math.Gamma(fine/2+1)
}

// Draw returns a grid point near a random one, which is normally distributed about the centre, in the metric.
func (l *Lattice) Draw(random *rand.Rand) []float64 {
	point, rest := slices.Clone(l.origin), slices.Clone(l.target)
	for k, column := range slices.Backward(l.r) {
		count := math.Round((rest[k] + random.NormFloat64()) / column[k])
		floats.AddScaled(rest, -count, column)
		floats.AddScaled(point, count, l.moves[k])
	}
	return point
}

// firstDistance returns a lower bound on the squared distances, and the squared length of the finest direction.
func (l *Lattice) firstDistance() (floor, shortest float64) {
	n := len(l.origin)
	shortest = math.Inf(1)
	for k := range n {
		shortest = min(shortest, l.r[k][k]*l.r[k][k]/4)
	}
	w := walk{Lattice: l, counts: make([]float64, n), point: make([]float64, n), inner: -1, outer: math.Inf(1)}
	w.yield = func(_ []float64, distance float64) bool {
		floor, w.outer = distance, distance*(1-1e-9)
		return distance > 0
	}
	w.descend(n-1, 0)
	return floor, max(shortest, floor*1e-12)
}

// walk enumerates the points whose squared distance is above inner and at most outer.
type walk struct {
	*Lattice
	yield        func([]float64, float64) bool
	counts       []float64 // of each move
	point        []float64
	inner, outer float64
}

func (w *walk) descend(k int, distance float64) bool {
	if k < 0 {
		if distance <= w.inner {
			return true
		}
		copy(w.point, w.origin)
		for j, move := range w.moves {
			floats.AddScaled(w.point, w.counts[j], move)
		}
		return w.yield(w.point, distance)
	}
	rest := w.target[k]
	for j := k + 1; j < len(w.r); j++ {
		rest -= w.r[j][k] * w.counts[j]
	}
	ideal := rest / w.r[k][k]
	count := math.Round(ideal)
	// The counts alternate about the ideal one, so the first that is too far ends the level.
	for jump := math.Copysign(1, ideal-count); ; count, jump = count+jump, -jump-math.Copysign(1, jump) {
		gap := (count - ideal) * w.r[k][k]
		if !(distance+gap*gap <= w.outer) {
			return true
		}
		w.counts[k] = count
		if !w.descend(k-1, distance+gap*gap) {
			return false
		}
	}
}
