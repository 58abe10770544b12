package fit

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Point asks that R(T) be R. Missing it by d is an error of Weight·d.
type Point struct{ T, R, Weight float64 }

func (p Point) errorOf(r Rational) float64 { return p.Weight * (r.At(p.T) - p.R) }

// SumOfSquares returns the sum of the squared errors of r.
func SumOfSquares(points []Point, r Rational) float64 {
	sum := 0.0
	for _, p := range points {
		e := p.errorOf(r)
		sum += e * e
	}
	return sum
}

var errSingular = errors.New("its equations are singular; try a lower degree, or another form or centre")

// LeastSquares returns the function of degree d with the least sum of squared errors.
//
// For a ratio it solves P - R·Q = 0, with each row divided by the Q of the round before (Sanathanan and Koerner),
// and ends with Gauss-Newton steps.
func LeastSquares(points []Point, d Degree) (Rational, error) {
	if len(points) < d.Size() {
		return Rational{}, errSingular
	}
	r := d.Rational(make([]float64, d.Size()))
	rounds := 2 // the second recovers the digits that the first lost
	if d.Q > 0 {
		rounds = 5
	}
	for round := range rounds {
		next, err := step(points, r, round < 3)
		if err != nil {
			return Rational{}, err
		}
		if round >= 3 && !(SumOfSquares(points, next) < SumOfSquares(points, r)) {
			break
		}
		r = next
	}
	return r, nil
}

// Refit is [LeastSquares] in one round, for an r that is already near the points.
func Refit(points []Point, r Rational) (Rational, error) { return step(points, r, true) }

func step(points []Point, r Rational, fromPoints bool) (Rational, error) {
	residuals := make([]float64, len(points))
	for i, p := range points {
		residuals[i] = -p.errorOf(r)
	}
	change, err := Solve(jacobian(points, r, fromPoints), residuals)
	if err != nil {
		return Rational{}, err
	}
	floats.Add(change, r.Free())
	return r.Degree().Rational(change), nil
}

// Jacobian returns the derivative of each point's error by each free coefficient of r.
func Jacobian(points []Point, r Rational) *mat.Dense { return jacobian(points, r, false) }

// jacobian can take the value of R from the points, which is better than r's own while r is far from them.
func jacobian(points []Point, r Rational, fromPoints bool) *mat.Dense {
	j := mat.NewDense(len(points), r.Degree().Size(), nil)
	for i, p := range points {
		row, value := j.RawRowView(i), p.R
		if !fromPoints {
			value = r.At(p.T)
		}
		scale := p.Weight / horner(r.Q, p.T)
		powers(row[:len(r.P)], scale, p.T)
		powers(row[len(r.P):], -scale*value*p.T, p.T)
	}
	return j
}

func powers(dst []float64, first, t float64) {
	for k := range dst {
		dst[k] = first
		first *= t
	}
}

// Solve returns the least-squares solution of a·x = b, and overwrites a.
func Solve(a *mat.Dense, b []float64) ([]float64, error) {
	rows, columns := a.Dims()
	scales := make([]float64, columns)
	for i := range rows {
		for k, v := range a.RawRowView(i) {
			scales[k] = max(scales[k], math.Abs(v))
		}
	}
	for i := range rows {
		floats.Div(a.RawRowView(i), scales)
	}
	if !finite(a.RawMatrix().Data...) || !finite(b...) {
		return nil, errSingular
	}
	var x mat.VecDense
	err := x.SolveVec(a, mat.NewVecDense(rows, b))
	// A poor condition number is no failure: every caller measures the error of what it gets.
	if c, poor := errors.AsType[mat.Condition](err); err != nil && (!poor || math.IsInf(float64(c), 0)) {
		return nil, errSingular
	}
	solution := x.RawVector().Data
	floats.Div(solution, scales)
	if !finite(solution...) {
		return nil, errSingular
	}
	return solution, nil
}
