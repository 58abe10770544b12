package explain

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/mat"
)

// parabola fits a + bt + ct² by least squares.
type parabola struct {
	normal [9]float64
	right  [3]float64
}

func (p *parabola) add(t, y float64) {
	terms := [3]float64{1, t, t * t}
	for i, a := range terms {
		p.right[i] += a * y
		for j, b := range terms {
			p.normal[3*i+j] += a * b
		}
	}
}

func (p *parabola) solve() func(t float64) float64 {
	c := solve(p.normal[:], p.right[:])
	return func(t float64) float64 { return c[0] + t*(c[1]+t*c[2]) }
}

// solve returns the solution of a symmetric positive system, or zeros if it is singular.
func solve(matrix, right []float64) []float64 {
	n := len(right)
	var factors mat.Cholesky
	solution := mat.NewVecDense(n, nil)
	if !factors.Factorize(mat.NewSymDense(n, matrix)) || factors.SolveVecTo(solution, mat.NewVecDense(n, right)) != nil {
		return make([]float64, n)
	}
	return solution.RawVector().Data
}

// trial is an input that lay distance ULP above a model's threshold, at a place in its window.
type trial struct {
	distance, place float64
	rose            bool
}

// fitLogistic regresses the outcomes on the distance, and on a parabola that takes up what is left of the smooth error.
// It returns the log-likelihood, and how many outcomes the fit gets wrong.
func fitLogistic(trials []trial) (likelihood float64, wrong int) {
	const (
		terms = 4
		// The ridge keeps the slope finite when the model is never wrong.
		ridge = 1e-9
	)
	var weights, step [terms]float64
	likelihood = math.Inf(-1)
	for range 40 {
		var hessian [terms * terms]float64
		var gradient [terms]float64
		var sum float64
		var missed int
		for _, t := range trials {
			x := [terms]float64{t.distance, 1, t.place, t.place * t.place}
			sign := float64(2*count(t.rose) - 1)
			z := sign * (weights[0]*x[0] + weights[1] + weights[2]*x[2] + weights[3]*x[3])
			if missed += int(count(z <= 0)); z > 20 {
				continue
			}
			odds := math.Exp(-max(z, -500))
			sum -= math.Log1p(odds)
			miss := odds / (1 + odds)
			for i, a := range x {
				gradient[i] += sign * miss * a
				for j := i; j < terms; j++ {
					hessian[terms*i+j] += miss * (1 - miss) * a * x[j]
				}
			}
		}
		if sum < likelihood-0.01 { // Newton's step went too far
			for i := range step {
				step[i] /= 2
				weights[i] -= step[i]
			}
			continue
		}
		gain := sum - likelihood
		if likelihood, wrong = sum, missed; gain < 0.1 {
			break
		}
		for i := range terms {
			hessian[terms*i+i] += ridge
		}
		copy(step[:], solve(hessian[:], gradient[:]))
		for i := range step {
			weights[i] += step[i]
		}
	}
	return likelihood, wrong
}

// threeDigits rounds an estimate to the digits that mean something.
func threeDigits(v float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 3, 64), 64) // it reads whatever FormatFloat writes
	return rounded
}
