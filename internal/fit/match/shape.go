package match

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/lattice"
	"everyfloat.example/everyfloat/internal/number"
)

const (
	mostCoefficients = 10
	mostShapes       = 10
	coefficientCost  = 8  // the fall in chi-square that one more coefficient must bring
	plausibleCost    = 60 // how far behind the best a shape may be
)

var errNoShape = errors.New("no polynomial or ratio can be fitted to its outputs")

// shape is a form and a degree, with the real coefficients that best fit some samples.
type shape struct {
	form    fit.Form
	r       fit.Rational
	points  []fit.Point
	misfit  float64 // chi-square
	cancels float64 // how many bits its evaluation loses
}

func (s shape) at(x float64) float64 { return s.form.Value(s.r, x) }

func pointsOf(form fit.Form, samples []sample) []fit.Point {
	points := make([]fit.Point, 0, len(samples))
	for _, s := range samples {
		if lead, factor, t := form.Terms(s.x); factor != 0 {
			points = append(points, fit.Point{T: t, R: (s.y - lead) / factor, Weight: factor / s.sigma})
		}
	}
	return points
}

func allDegrees() []fit.Degree {
	var degrees []fit.Degree
	for q := range 5 {
		for p := range mostCoefficients - q {
			if q == 0 || p <= 5 {
				degrees = append(degrees, fit.Degree{P: p, Q: q})
			}
		}
	}
	return degrees
}

// rankShapes fits every form at every degree, and returns the plausible shapes, the likeliest first.
func rankShapes(samples []sample, forms []fit.Form, degrees []fit.Degree) ([]shape, error) {
	var shapes []shape
	least := math.Inf(1)
	for _, form := range forms {
		points := pointsOf(form, samples)
		if len(points) == 0 {
			continue
		}
		ends := []float64{points[0].T, points[len(points)-1].T}
		for _, d := range degrees {
			r, err := fit.LeastSquares(points, d)
			if err != nil {
				continue
			}
			s := shape{form, r, points, fit.SumOfSquares(points, r), cancellation(form, r, samples)}
			if _, pole := r.Pole(slices.Min(ends), slices.Max(ends)); !pole && s.misfit < math.Inf(1) && fitsFloat32(r) {
				shapes, least = append(shapes, s), min(least, s.misfit)
			}
		}
	}
	if len(shapes) == 0 {
		return nil, errNoShape
	}
	// If even the best misses by more than the standard errors allow, they were too small.
	excess := max(1, least/float64(len(samples)))
	cost := func(s shape) float64 {
		return s.misfit/excess + coefficientCost*(float64(s.r.Degree().Size())+s.cancels)
	}
	slices.SortStableFunc(shapes, func(a, b shape) int { return cmp.Compare(cost(a), cost(b)) })
	kept := shapes[:1]
	for _, s := range shapes[1:] {
		if len(kept) < mostShapes && cost(s) <= cost(kept[0])+plausibleCost && !s.hasIdleCoefficient() {
			kept = append(kept, s)
		}
	}
	return kept, nil
}

// cancellation returns how many bits, past the first, the sums in a shape lose at the ends of the samples. On a narrow
// range many shapes fit, and no library would use one that cancels.
func cancellation(form fit.Form, r fit.Rational, samples []sample) float64 {
	worst := 2.0
	for _, s := range []sample{samples[0], samples[len(samples)-1]} {
		_, factor, t := form.Terms(s.x)
		size := func(c []float64) (sum, magnitudes float64) {
			for _, v := range slices.Backward(c) {
				sum, magnitudes = sum*t+v, magnitudes*math.Abs(t)+math.Abs(v)
			}
			return sum, magnitudes
		}
		p, pSize := size(r.P)
		q, qSize := size(r.Q)
		if loss := math.Abs(factor/(q*s.y)) * (pSize + math.Abs(p)*(qSize/math.Abs(q)-1)); loss > worst && s.y != 0 {
			worst = loss
		}
	}
	return math.Log2(worst) - 1
}

func fitsFloat32(r fit.Rational) bool {
	return !slices.ContainsFunc(r.Free(), func(c float64) bool { return !(math.Abs(c) < 0x1p100) })
}

// standardErrors returns the uncertainty of each coefficient, with the others free to follow it.
func (s shape) standardErrors() []float64 {
	n := s.r.Degree().Size()
	var qr mat.QR
	var full mat.Dense
	qr.Factorize(fit.Jacobian(s.points, s.r))
	qr.RTo(&full)
	var inverse mat.TriDense
	// The error only says that the matrix is ill-conditioned, as it always is.
	_ = inverse.InverseTri(mat.NewTriDense(n, mat.Upper, full.RawMatrix().Data[:n*n]))
	errs := make([]float64, n)
	for i := range errs {
		for j := i; j < n; j++ {
			errs[i] = math.Hypot(errs[i], inverse.At(i, j))
		}
	}
	return errs
}

// hasIdleCoefficient reports whether a coefficient may be zero, in which case a smaller shape is the same function.
func (s shape) hasIdleCoefficient() bool {
	free := s.r.Free()
	for i, sigma := range s.standardErrors() {
		if !(math.Abs(free[i]) > 2*sigma) {
			return true
		}
	}
	return false
}

// steps returns the spacing of the float32 values that each coefficient may have.
func (s shape) steps() []float64 {
	steps := s.standardErrors()
	for i, c := range s.r.Free() {
		// A coefficient just above a power of two may truly be just below it, where float32 is finer.
		steps[i] = number.Float32.SpacingAt(max(math.Abs(c)-5*steps[i], math.Abs(c)/2))
	}
	return steps
}

// grid returns the float32 coefficients about the shape's, in the metric in which distance is chi-square.
func (s shape) grid() (*lattice.Lattice, error) {
	return lattice.New(fit.Jacobian(s.points, s.r), s.r.Free(), s.steps())
}

// pinnedGrid is like grid, given also that the denominator's coefficients are those in q, give or take so many steps.
func (s shape) pinnedGrid(q []float64, slack float64) (*lattice.Lattice, error) {
	free, steps, rows := s.r.Free(), s.steps(), len(s.points)
	metric := fit.Jacobian(s.points, s.r).Grow(len(q), 0).(*mat.Dense)
	pull := make([]float64, rows+len(q))
	for k, c := range q {
		i := len(s.r.P) + k
		metric.Set(rows+k, i, 1/(slack*steps[i]))
		pull[rows+k] = (c - free[i]) / (slack * steps[i])
	}
	shift, err := fit.Solve(mat.DenseCopyOf(metric), pull)
	if err != nil {
		return nil, err
	}
	floats.Add(free, shift)
	return lattice.New(metric, free, steps)
}
