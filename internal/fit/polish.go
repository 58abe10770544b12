package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"everyfloat.example/everyfloat/internal/fit/lattice"
	"everyfloat.example/everyfloat/internal/number"
)

// Polish returns float32 coefficients near r's, chosen together so that their rounding errors cancel. Unless that
// lowers the largest error by 1%, each is simply rounded. A coefficient that is zero stays zero.
func (p *Problem) Polish(r Rational) (Rational, error) {
	const tries = 300
	best := r.Rounded()
	least := 0.99 * p.largestError(best, math.Inf(1))
	if grid, moving := p.gridAbout(r); grid != nil {
		free, tried := r.Free(), 0
		for point := range grid.Nearest() {
			for k, i := range moving {
				free[i] = point[k]
			}
			candidate := r.Degree().Rational(free).Rounded()
			if e := p.largestError(candidate, least); e < least && p.checkDenominator(candidate) == nil {
				best, least = candidate, e
			}
			if tried++; tried == tries {
				break
			}
		}
	}
	return best, p.checkDenominator(best)
}

// gridAbout returns the float32 values near those coefficients of r that can move, and which they are.
func (p *Problem) gridAbout(r Rational) (grid *lattice.Lattice, moving []int) {
	full := Jacobian(p.points, r)
	var centre, steps, columns []float64
	for i, c := range r.Free() {
		if float32(c) != 0 {
			moving, centre, steps = append(moving, i), append(centre, c), append(steps, number.Float32.SpacingAt(c))
			columns = slices.Concat(columns, mat.Col(nil, i, full))
		}
	}
	if len(moving) == 0 {
		return nil, nil
	}
	metric := mat.NewDense(len(moving), len(p.points), columns)
	// A tiny coefficient has so many values that all the nearest points would differ in it alone, to no effect.
	effects := make([]float64, len(steps))
	for k := range effects {
		effects[k] = steps[k] * mat.Norm(metric.RowView(k), 2)
	}
	for k, most := 0, slices.Max(effects); k < len(steps); k++ {
		if short := most * 0x1p-20 / effects[k]; short > 1 {
			steps[k] *= math.Exp2(math.Ceil(math.Log2(short)))
		}
	}
	// At a needlessly high degree the cheapest moves would carry a coefficient into a coarser binade, so moves are penalised.
	penalty := mat.NewDense(len(moving), len(moving), nil)
	for k, c := range centre {
		penalty.Set(k, k, slices.Max(effects)*0x1p-10/math.Abs(c))
	}
	var penalised mat.Dense
	penalised.Stack(metric.T(), penalty)
	grid, err := lattice.New(&penalised, centre, steps)
	if err != nil {
		return nil, nil // plain rounding remains
	}
	return grid, moving
}

// largestError stops early once it reaches the limit.
func (p *Problem) largestError(r Rational, limit float64) float64 {
	largest := 0.0
	for _, point := range p.points {
		if largest = max(largest, math.Abs(point.errorOf(r))); !(largest < limit) {
			break
		}
	}
	return largest
}
