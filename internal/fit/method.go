package fit

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
)

// Method is a way to choose R.
type Method string

// The methods.
const (
	Taylor    Method = "taylor"
	Pade      Method = "pade"
	Chebyshev Method = "chebyshev"
	Squares   Method = "least-squares"
	Remez     Method = "remez"
)

// ParseMethod finds a method by name.
func ParseMethod(name string) (Method, error) {
	var names []string
	for _, m := range []Method{Taylor, Pade, Chebyshev, Squares, Remez} {
		if strings.EqualFold(string(m), strings.ReplaceAll(strings.TrimSpace(name), "é", "e")) {
			return m, nil
		}
		names = append(names, string(m))
	}
	return "", words.Unknown("method", name, names)
}

// Takes reports whether m makes functions of degree d.
func (m Method) Takes(d Degree) bool {
	switch m {
	case Taylor, Chebyshev:
		return d.Q == 0
	case Pade:
		return d.Q > 0
	default:
		return true
	}
}

// Expands reports whether m works from one point, and not from the whole interval.
func (m Method) Expands() bool { return m == Taylor || m == Pade }

// Recipe is a method with its parameters.
type Recipe struct {
	Method Method
	Degree Degree
	At     float64 // the value of t about which to expand
}

func (r Recipe) String() string {
	if r.Method.Expands() {
		return fmt.Sprintf("%s %v at %v", r.Method, r.Degree, r.At)
	}
	return fmt.Sprintf("%s %v", r.Method, r.Degree)
}

// Fit returns R with real coefficients.
func (p *Problem) Fit(recipe Recipe) (Rational, error) {
	r, err := p.fit(recipe)
	if err == nil && !finite(r.Rounded().Free()...) {
		err = errors.New("a coefficient is too large for float32; try a lower degree, or a --centre in the interval")
	}
	if err == nil {
		err = p.checkDenominator(r)
	}
	if err != nil {
		return Rational{}, fmt.Errorf("%v: %w", recipe, err)
	}
	return r, nil
}

func (p *Problem) fit(recipe Recipe) (Rational, error) {
	d := recipe.Degree
	if err := d.check(); err != nil {
		return Rational{}, err
	}
	if !recipe.Method.Takes(d) {
		return Rational{}, errors.New("the method does not make a function of that degree")
	}
	switch recipe.Method {
	case Taylor, Pade:
		return p.pade(d, recipe.At)
	case Chebyshev:
		return p.chebyshev(d.P)
	case Squares:
		r, err := LeastSquares(p.scaled(true), d)
		return p.unscaled(r), err
	default:
		r, err := remez(p.scaled(false), d)
		return p.unscaled(r), err
	}
}

func (p *Problem) checkDenominator(r Rational) error {
	if t, found := r.Pole(p.tLo, p.tHi); found {
		return fmt.Errorf("its denominator has a root at t = %.6g, in the interval; try another degree", t)
	}
	return nil
}

// scaled returns the points with t mapped to -1..1, where its powers are least alike. If uniform is set, the weights
// undo the grid's crowding, so that a sum of squares is an integral over x.
func (p *Problem) scaled(uniform bool) []Point {
	points := make([]Point, len(p.points))
	for i, point := range p.points {
		point.T = (2*point.T - p.tLo - p.tHi) / (p.tHi - p.tLo)
		if uniform {
			point.Weight *= math.Sqrt(math.Abs(p.nodes[min(i+1, gridSize-1)].x - p.nodes[max(i-1, 0)].x))
		}
		points[i] = point
	}
	return points
}

func (p *Problem) unscaled(r Rational) Rational {
	if r.P == nil {
		return r
	}
	scale, offset := 2/(p.tHi-p.tLo), -(p.tLo+p.tHi)/(p.tHi-p.tLo)
	return normalized(substitute(r.P, scale, offset), substitute(r.Q, scale, offset))
}

// inputAt returns an x of the interval's side of the centre whose t is near the one given.
func (p *Problem) inputAt(t float64) float64 {
	if p.Form.squared {
		t = math.Copysign(math.Sqrt(t), p.nodes[gridSize-1].x-p.Form.Centre)
	}
	return p.Form.Centre + t
}

// chebyshev returns the Chebyshev series of R on the interval, cut off after the given degree.
func (p *Problem) chebyshev(degree int) (Rational, error) {
	// At the zeros of a high Chebyshev polynomial the lower ones are orthogonal, so least squares gives the series.
	const zeros = 128
	points := make([]Point, zeros)
	for i := range points {
		share := (float64(i) + 0.5) / zeros
		n, err := p.node(p.inputAt(chebyshevPoint(p.tLo, p.tHi, share)), precision)
		if err != nil {
			return Rational{}, err
		}
		points[i] = Point{chebyshevPoint(-1, 1, share), rounded(n.target), 1}
	}
	r, err := LeastSquares(points, Degree{P: degree})
	return p.unscaled(r), err
}
