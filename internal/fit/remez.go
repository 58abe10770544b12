package fit

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

const (
	mostExchanges = 40
	levelled      = 1e-6 // the largest error may exceed the least peak by this share
	nearlyLevel   = 1e-3 // or by this, if float64 allows no better
)

// remez returns the function of degree d whose largest error on the points is least. They must be in order of T.
//
// It starts from the least-squares fit. In each round it takes as many alternating peaks of the error as there are
// coefficients and one more, and makes the errors there equal. By de la Vallée Poussin's theorem the least of those
// peaks is a lower bound on the best error, so the result is certified when the largest is no larger.
func remez(points []Point, d Degree) (Rational, error) {
	r, err := LeastSquares(points, d)
	if err != nil {
		return Rational{}, err
	}
	noise := 0.0
	for _, p := range points {
		noise = max(noise, 0x1p-47*math.Abs(p.Weight*p.R))
	}
	var least, largest float64
	for round := range mostExchanges {
		var peaks []peak
		peaks, least, largest = alternatingPeaks(points, r, d.Size()+1)
		if gap := largest - least - noise; gap <= levelled*largest || gap <= nearlyLevel*largest && round > mostExchanges/2 {
			return r, nil
		}
		if _, pole := r.Pole(-1, 1); pole && len(peaks) <= d.Size() {
			break
		}
		if r, err = level(padded(peaks, points, d.Size()+1), r); err != nil {
			return Rational{}, fmt.Errorf("the Remez exchange did not converge: %w", err)
		}
	}
	if _, pole := r.Pole(-1, 1); pole {
		return Rational{}, errors.New("the Remez exchange did not converge, and its denominator has a root in the interval; try another degree")
	}
	return Rational{}, fmt.Errorf("the Remez exchange did not converge in %d rounds: the error's peaks range from %.3g to %.3g; try another degree or a narrower interval",
		mostExchanges, least, largest)
}

type peak struct {
	Point
	height float64 // signed
}

// alternatingPeaks returns up to n peaks of the error that alternate in sign and include the largest. If there are
// fewer than n, least is 0.
func alternatingPeaks(points []Point, r Rational, n int) (peaks []peak, least, largest float64) {
	for _, p := range points {
		e := p.errorOf(r)
		switch last := len(peaks) - 1; {
		case last < 0 || (e < 0) != (peaks[last].height < 0):
			peaks = append(peaks, peak{p, e})
		case math.Abs(e) > math.Abs(peaks[last].height):
			peaks[last] = peak{p, e}
		}
		largest = max(largest, math.Abs(e))
	}
	size := func(i int) float64 { return math.Abs(peaks[i].height) }
	for len(peaks) >= n {
		lowest, last := 0, len(peaks)-1
		for i := range peaks {
			if size(i) < size(lowest) {
				lowest = i
			}
		}
		// An inner peak goes together with a neighbour, so that the signs still alternate.
		switch {
		case len(peaks) == n:
			return peaks, size(lowest), largest
		case lowest == 0 || lowest == last:
			peaks = slices.Delete(peaks, lowest, lowest+1)
		case len(peaks) == n+1 && size(0) < size(last):
			peaks = peaks[1:]
		case len(peaks) == n+1:
			peaks = peaks[:last]
		case size(lowest-1) < size(lowest+1):
			peaks = slices.Delete(peaks, lowest-1, lowest+1)
		default:
			peaks = slices.Delete(peaks, lowest, lowest+2)
		}
	}
	return peaks, 0, largest
}

// padded returns the peaks, or if they are too few, points spread over the grid.
func padded(peaks []peak, points []Point, n int) []peak {
	if len(peaks) == n {
		return peaks
	}
	spread := make([]peak, n)
	for i := range spread {
		// Off centre, since a symmetric choice levels a symmetric function's error at zero.
		spread[i] = peak{points[int(float64(len(points))*(float64(i)+0.7)/(float64(n)+0.1))], float64(1 - i%2*2)}
	}
	return spread
}

// level solves, by Newton's method, for the function whose errors at the peaks are equal in size.
func level(peaks []peak, r Rational) (Rational, error) {
	d, height := r.Degree(), 0.0
	for range 2 + 6*min(d.Q, 1) {
		a, b := mat.NewDense(len(peaks), len(peaks), nil), make([]float64, len(peaks))
		for i, p := range peaks {
			// The equation is P - (R + shift·height)·Q = 0.
			shift, q, row := math.Copysign(1/p.Weight, p.height), horner(r.Q, p.T), a.RawRowView(i)
			value := p.R + shift*height
			powers(row[:d.P+1], p.Weight, p.T)
			powers(row[d.P+1:d.Size()], -p.Weight*value*p.T, p.T)
			row[d.Size()], b[i] = -p.Weight*shift*q, p.Weight*(value*q-horner(r.P, p.T))
		}
		change, err := Solve(a, b)
		if err != nil {
			return Rational{}, err
		}
		free := r.Free()
		for k := range free {
			free[k] += change[k]
		}
		r, height = d.Rational(free), height+change[d.Size()]
	}
	return r, nil
}
