package fit

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"
)

// Limits on degree. Past them, powers of t are too nearly dependent for float32 coefficients to mean anything.
const (
	MaxDegree            = 16
	MaxDenominatorDegree = 8
)

// Degree is the degree of a numerator and of a denominator, which is 0 for a polynomial.
type Degree struct{ P, Q int }

// parseDegree reads "4" or "2/1".
func parseDegree(text string) (Degree, error) {
	above, below, ratio := strings.Cut(strings.TrimSpace(text), "/")
	if !ratio {
		below = "0"
	}
	p, errP := strconv.Atoi(above)
	q, errQ := strconv.Atoi(below)
	if errP != nil || errQ != nil {
		return Degree{}, fmt.Errorf("degree %q is not a number such as 4, or a pair such as 2/1", text)
	}
	return Degree{p, q}, Degree{p, q}.check()
}

// ParseDegrees reads a list of degrees, such as "4" and "2/1".
func ParseDegrees(texts []string) (degrees []Degree, err error) {
	degrees = make([]Degree, len(texts))
	for i, text := range texts {
		if degrees[i], err = parseDegree(text); err != nil {
			return nil, err
		}
	}
	return degrees, nil
}

func (d Degree) check() error {
	if d.P < 0 || d.Q < 0 || d.P > MaxDegree || d.Q > MaxDenominatorDegree {
		return fmt.Errorf("degree %v is outside the limits: 0 to %d, and up to %d in a denominator", d, MaxDegree, MaxDenominatorDegree)
	}
	return nil
}

func (d Degree) String() string {
	if d.Q == 0 {
		return strconv.Itoa(d.P)
	}
	return fmt.Sprintf("%d/%d", d.P, d.Q)
}

// Size returns the number of free coefficients.
func (d Degree) Size() int { return d.P + 1 + d.Q }

// Rational returns the function with these free coefficients: P's, then Q's without its constant term.
func (d Degree) Rational(free []float64) Rational {
	return Rational{slices.Clone(free[:d.P+1]), append([]float64{1}, free[d.P+1:]...)}
}

// Rational is P(t)/Q(t), with coefficients from the lowest degree up. Q[0] is 1.
type Rational struct {
	P []float64 `json:"p"`
	Q []float64 `json:"q"`
}

// Degree returns the degrees of P and Q.
func (r Rational) Degree() Degree { return Degree{len(r.P) - 1, len(r.Q) - 1} }

// Free returns the coefficients in the order of [Degree.Rational].
func (r Rational) Free() []float64 { return slices.Concat(r.P, r.Q[1:]) }

// At returns P(t)/Q(t).
func (r Rational) At(t float64) float64 {
	if len(r.Q) == 1 {
		return horner(r.P, t)
	}
	return horner(r.P, t) / horner(r.Q, t)
}

// Rounded returns r with each coefficient rounded to float32.
func (r Rational) Rounded() Rational {
	free := r.Free()
	for i, c := range free {
		free[i] = float64(float32(c)) + 0 // adding 0 turns -0 into 0
	}
	return r.Degree().Rational(free)
}

func horner(c []float64, t float64) float64 {
	sum := 0.0
	for i := len(c) - 1; i >= 0; i-- {
		sum = float64(sum*t) + c[i]
	}
	return sum
}

// substitute returns the coefficients in t of c(scale·t + offset).
func substitute(c []float64, scale, offset float64) []float64 {
	out := make([]float64, len(c))
	for _, term := range slices.Backward(c) {
		for j := len(out) - 1; j > 0; j-- {
			out[j] = out[j]*offset + out[j-1]*scale
		}
		out[0] = out[0]*offset + term
	}
	return out
}

// normalized returns p/q with the constant term of q made 1.
func normalized(p, q []float64) Rational {
	free := slices.Concat(p, q[1:])
	for i := range free {
		free[i] /= q[0]
	}
	return Degree{len(p) - 1, len(q) - 1}.Rational(free)
}

// Pole returns a root of the denominator from lo to hi, if there is one.
func (r Rational) Pole(lo, hi float64) (t float64, found bool) {
	q := r.Q
	for len(q) > 1 && q[len(q)-1] == 0 {
		q = q[:len(q)-1]
	}
	n := len(q) - 1
	if n == 0 {
		return 0, false
	}
	companion := mat.NewDense(n, n, nil)
	for i := range n {
		companion.Set(i, n-1, -q[i]/q[n])
		if i > 0 {
			companion.Set(i, i-1, 1)
		}
	}
	var eigen mat.Eigen
	if !finite(companion.RawMatrix().Data...) || !eigen.Factorize(companion, mat.EigenNone) {
		return math.NaN(), true
	}
	for _, root := range eigen.Values(nil) {
		// A double root comes out as a pair with small imaginary parts.
		if math.Abs(imag(root)) <= 1e-7*cmplx.Abs(root) && lo <= real(root) && real(root) <= hi {
			return real(root), true
		}
	}
	return 0, false
}

func finite(values ...float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
}
