package formula

import (
	"math"
	"math/big"
	"slices"

	"everyfloat.example/everyfloat/internal/ball"
)

// The symbols of exact expressions. Their exponents are counted in halves, so that square roots stay exact.
const (
	sizeOfX = iota // |x|
	pi
	logOfX // log |x|
	symbols
)

type powers [symbols]int

// term is a rational number times powers of the symbols.
type term struct {
	c      *big.Rat
	powers powers
	pair   scaled // c in double-double
}

// exact is a sum of terms, in rising order of powers. It never changes, and nil is zero.
type exact struct {
	terms []term
	// whole is the same sum as integers over one denominator, if it has only whole powers of |x| and those are float64s.
	whole *wholeTerms
}

type wholeTerms struct {
	numerators  []float64
	denominator float64
}

// Beyond these sizes an exact expression is given up for its value.
const (
	mostTerms    = 8
	mostBits     = 4096
	mostExponent = 256
)

var (
	exactOne  = constant(big.NewRat(1, 1))
	exactHalf = constant(big.NewRat(1, 2))
	exactPi   = symbol(pi, 1)
	exactLog  = symbol(logOfX, 1)
	exactX    = [2]*exact{symbol(sizeOfX, 1), symbol(sizeOfX, -1)} // by the sign bit
)

func constant(c *big.Rat) *exact { return collect([]term{{c: c}}) }

func symbol(which int, sign int64) *exact {
	t := term{c: big.NewRat(sign, 1)}
	t.powers[which] = 2
	return collect([]term{t})
}

// collect adds like terms.
func collect(terms []term) *exact {
	slices.SortStableFunc(terms, func(a, b term) int { return slices.Compare(a.powers[:], b.powers[:]) })
	var sum []term
	for _, t := range terms {
		if last := len(sum) - 1; last >= 0 && sum[last].powers == t.powers {
			sum[last] = term{c: new(big.Rat).Add(sum[last].c, t.c), powers: t.powers}
		} else {
			sum = append(sum, t)
		}
	}
	if sum = slices.DeleteFunc(sum, func(t term) bool { return t.c.Sign() == 0 }); len(sum) == 0 {
		return nil
	}
	for i := range sum {
		if sum[i].pair.isZero() {
			sum[i].pair = rationalAt(sum[i].c, 0)
		}
	}
	return &exact{sum, wholeTermsOf(sum)}
}

// rationalAt returns r to prec bits, or in double-double if prec is 0.
func rationalAt(r *big.Rat, prec uint) scaled {
	if v, isFloat := r.Float64(); isFloat && prec == 0 {
		return scaled{m: ball.Exact(v)}.normal()
	}
	m, twos := ball.Rational(r, prec)
	if -normalReach < twos && twos < normalReach {
		return scaled{m: m.Scale(twos)}
	}
	return scaled{m: m, twos: twos}
}

func wholeTermsOf(terms []term) *wholeTerms {
	common := big.NewRat(1, 1)
	for _, t := range terms {
		if t.powers != (powers{sizeOfX: t.powers[sizeOfX] &^ 1}) {
			return nil
		}
		common.Mul(common, new(big.Rat).SetInt(new(big.Rat).Mul(common, t.c).Denom()))
	}
	var w wholeTerms
	var isFloat bool
	if w.denominator, isFloat = common.Float64(); !isFloat {
		return nil
	}
	for _, t := range terms {
		n, isFloat := new(big.Rat).Mul(common, t.c).Float64()
		if !isFloat {
			return nil
		}
		w.numerators = append(w.numerators, n)
	}
	return &w
}

// float returns the value of a where |x| is size, if float64 arithmetic gets to it without rounding.
func (a *exact) float(size float64) (y float64, ok bool) {
	if a.whole == nil {
		return 0, false
	}
	ok = true
	// Within these bounds no rounding error underflows.
	moderate := func(v float64) bool { return v == 0 || 0x1p-400 < math.Abs(v) && math.Abs(v) < 0x1p400 }
	times := func(v float64, power int) float64 {
		for ; power > 0 && ok; power-- {
			product := float64(v * size)
			v, ok = product, moderate(product) && math.FMA(v, size, -product) == 0
		}
		return v
	}
	lowest := min(a.terms[0].powers[sizeOfX]/2, 0)
	power := a.terms[len(a.terms)-1].powers[sizeOfX] / 2
	for i, t := range slices.Backward(a.terms) {
		y, power = times(y, power-t.powers[sizeOfX]/2), t.powers[sizeOfX]/2
		n := a.whole.numerators[i]
		sum := y + n
		y, ok = sum, ok && sum-y == n && sum-n == y
	}
	y = times(y, power-lowest)
	divisor := times(a.whole.denominator, -lowest)
	quotient := y / divisor
	return quotient, ok && moderate(y) && moderate(divisor) && moderate(quotient) && math.FMA(quotient, divisor, -y) == 0
}

// rational returns the value of a if it has no symbol.
func (a *exact) rational() *big.Rat {
	if a == nil || len(a.terms) > 1 || a.terms[0].powers != (powers{}) {
		return nil
	}
	return a.terms[0].c
}

// words is the size of a's coefficients.
func (a *exact) words() (n int) {
	for i := 0; a != nil && i < len(a.terms); i++ {
		n += 1 + (a.terms[i].c.Num().BitLen()+a.terms[i].c.Denom().BitLen())/64
	}
	return n
}

func (a *exact) tooLarge() bool {
	return slices.ContainsFunc(a.terms, func(t term) bool {
		return t.c.Num().BitLen()+t.c.Denom().BitLen() > mostBits || max(slices.Max(t.powers[:]), -slices.Min(t.powers[:])) > mostExponent
	})
}

func (t term) times(u term) term {
	product := term{c: new(big.Rat).Mul(t.c, u.c)}
	for i := range t.powers {
		product.powers[i] = t.powers[i] + u.powers[i]
	}
	return product
}

func (t term) inverse() term {
	inverse := term{c: new(big.Rat).Inv(t.c)}
	for i, p := range t.powers {
		inverse.powers[i] = -p
	}
	return inverse
}

func (a *exact) plus(b *exact) *exact { return collect(slices.Concat(a.terms, b.terms)) }

var minusOne = constant(big.NewRat(-1, 1))

func (a *exact) times(b *exact) *exact {
	var terms []term
	for _, t := range a.terms {
		for _, u := range b.terms {
			terms = append(terms, t.times(u))
		}
	}
	return collect(terms)
}

// first returns the term of a with the lowest power of |x|, or the highest.
func (a *exact) first(lowest bool) term {
	if lowest {
		return a.terms[0]
	}
	return a.terms[len(a.terms)-1]
}

// cut parts the n terms of a with the lowest powers of |x|, or the highest, from the rest.
func (a *exact) cut(n int, lowest bool) (kept, rest *exact) {
	if lowest {
		return collect(slices.Clone(a.terms[:n])), collect(slices.Clone(a.terms[n:]))
	}
	rest, kept = a.cut(len(a.terms)-n, true)
	return kept, rest
}

// divide does some steps of long division, from the lowest powers or from the highest.
func (a *exact) divide(b *exact, lowest bool) (quotient, remainder *exact) {
	inverse := b.first(lowest).inverse()
	if len(b.terms) == 1 {
		return a.times(collect([]term{inverse})), nil
	}
	var terms []term
	for remainder = a; remainder != nil && len(terms) <= seriesOrder && !remainder.tooLarge(); {
		t := remainder.first(lowest).times(inverse)
		terms = append(terms, t)
		remainder = remainder.plus(b.times(collect([]term{t})).times(minusOne))
	}
	return collect(terms), remainder
}

// power returns t to the power r, or nil if that is no term.
func (t term) power(r *big.Rat) *exact {
	const most = 64
	if t.c.Sign() < 0 || t.powers[logOfX] != 0 || r.Num().CmpAbs(big.NewInt(most)) > 0 || r.Denom().Cmp(big.NewInt(most)) > 0 {
		return nil
	}
	p, q := int(r.Num().Int64()), int(r.Denom().Int64())
	if p < 0 {
		t, p = t.inverse(), -p
	}
	var result term
	for i, halves := range t.powers {
		if halves*p%q != 0 {
			return nil
		}
		result.powers[i] = halves * p / q
	}
	num, den := integerRoot(t.c.Num(), q), integerRoot(t.c.Denom(), q)
	if num == nil || den == nil || (num.BitLen()+den.BitLen())*p > mostBits {
		return nil
	}
	exponent := big.NewInt(int64(p))
	result.c = new(big.Rat).SetFrac(num.Exp(num, exponent, nil), den.Exp(den, exponent, nil))
	return collect([]term{result})
}

// integerRoot returns the q'th root of a positive n, or nil if it is no integer. Newton's steps fall to its floor.
func integerRoot(n *big.Int, q int) *big.Int {
	degree, lower := big.NewInt(int64(q)), big.NewInt(int64(q-1))
	root := new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen()/q+1))
	for {
		next := new(big.Int).Exp(root, lower, nil)
		next.Quo(n, next).Add(next, new(big.Int).Mul(root, lower)).Quo(next, degree)
		if next.Cmp(root) >= 0 {
			break
		}
		root = next
	}
	if new(big.Int).Exp(root, degree, nil).Cmp(n) != 0 {
		return nil
	}
	return root
}
