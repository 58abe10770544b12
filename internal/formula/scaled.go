package formula

import (
	"math"

	"everyfloat.example/everyfloat/internal/ball"
)

// scaled is a ball with an exponent of its own: m × 2^twos × exp(growth). The zero value is exactly 0.
type scaled struct {
	m      ball.Real
	twos   int
	growth *growth // nil for none
	// loose is -1 if the true value is the above times some factor in (0, 1], and 1 if times some factor from 1 on.
	loose int
}

// growth is the logarithm of a factor. Its exact part lets two such factors cancel, however large they are.
type growth struct {
	exact *exact
	rest  ball.Real
	whole ball.Real // their sum
}

const (
	// m is kept within about 2^±normalReach, far from where a ball underflows.
	normalReach = 100
	// flatReach is the binary exponent up to which a value is held in a plain ball.
	flatReach = 400
	mostTwos  = 1 << 24
)

var unbounded = scaled{m: ball.Exact(1).Div(ball.Real{})}

func (s scaled) isZero() bool { return s.m == ball.Real{} }

// bounded reports whether a ball holds less than everything.
func bounded(x ball.Real) bool {
	_, most := x.Magnitude()
	return most <= math.MaxFloat64
}

// exponent returns the least n with |v| < 2^n, for a normal v.
func exponent(v float64) int { return int(math.Float64bits(v)>>52&0x7ff) - 1022 }

func (s scaled) normal() scaled {
	if n := exponent(s.m.Mid()); (n < -normalReach || n > normalReach) && !s.isZero() {
		_, most := s.m.Magnitude()
		if !(most <= math.MaxFloat64) {
			return unbounded
		}
		n = max(-1000, min(exponent(most), 1000))
		s.m, s.twos = s.m.Scale(-n), s.twos+n
	}
	return s
}

func (s scaled) neg() scaled {
	s.m = s.m.Neg()
	return s
}

// sign is 0 if s may be zero.
func (s scaled) sign() int {
	if least, _ := s.m.Magnitude(); least > 0 {
		return int(math.Copysign(1, s.m.Mid()))
	}
	return 0
}

// size estimates the binary exponent of s. It chooses between ways that are each valid, and bounds nothing.
func (s scaled) size() float64 {
	size := float64(exponent(s.m.Mid()) + s.twos)
	if s.growth != nil {
		size += float64(s.growth.whole.Mid() * math.Log2E)
	}
	return size
}

// bounds returns lo and hi such that 2^lo ≤ |s| ≤ 2^hi.
func (s scaled) bounds() (lo, hi float64) {
	least, most := s.m.Magnitude()
	lo, hi = math.Inf(-1), math.Inf(1)
	if least >= 0x1p-1022 && s.loose >= 0 {
		lo = float64(exponent(least) - 1 + s.twos)
	}
	if most <= math.MaxFloat64 && s.loose <= 0 {
		hi = float64(exponent(most) + s.twos)
	}
	if s.growth != nil {
		mid, _, rad := s.growth.whole.Pair()
		if rad += float64(math.Abs(mid)*0x1p-48) + 0x1p-16; !(rad <= math.MaxFloat64) { // the slack covers these roundings
			return math.Inf(-1), math.Inf(1)
		}
		rad = float64(rad * (1 + 0x1p-48))
		lo, hi = lo+float64((mid-rad)*math.Log2E), hi+float64((mid+rad)*math.Log2E)
	}
	return lo, hi
}

// lift returns v at the working precision.
func (e *Evaluator) lift(v float64) ball.Real {
	if e.prec == 0 {
		return ball.Exact(v)
	}
	return ball.Precise(v, e.prec)
}

// bits is how far below a value another must be to count only as an error in it.
func (e *Evaluator) bits() float64 { return float64(max(e.prec, 100) + 10) }

// timesTwoTo returns m × 2^n for a whole n of any size.
func (e *Evaluator) timesTwoTo(m ball.Real, n float64, loose int) scaled {
	if math.Abs(n) <= mostTwos {
		return scaled{m: m, twos: int(n), loose: loose}
	}
	log := ball.Ln2.Like(e.like).Times(n)
	return scaled{m: m, growth: &growth{rest: log, whole: log}, loose: loose}
}

// flat returns s as a plain ball, which is unbounded if s is too large for one.
func (e *Evaluator) flat(s scaled) ball.Real { return e.flatAbove(s, -flatReach-float64(e.prec)) }

// flatAbove is flat, but gives only a bound on a value under 2^floor.
func (e *Evaluator) flatAbove(s scaled, floor float64) ball.Real {
	if s.growth == nil && s.loose == 0 && s.twos == 0 || s.isZero() {
		return s.m
	}
	_, hi := s.bounds()
	if !(hi <= flatReach+2*normalReach) {
		return unbounded.m
	}
	if hi > floor && s.loose == 0 {
		var y ball.Real
		if s.growth == nil {
			y = s.m.Scale(s.twos)
		} else {
			y = s.m.Mul(e.apply(ball.Real.Exp, s.growth.whole.Add(ball.Ln2.Like(e.like).Times(float64(s.twos)))))
		}
		if bounded(y) {
			return y
		}
	}
	return e.lift(0).Widen(e.lift(1).Scale(int(math.Ceil(max(hi, floor)))))
}

// apply calls a function of package ball. Its series in math/big may not end for a wide argument.
func (e *Evaluator) apply(f func(ball.Real) ball.Real, x ball.Real) ball.Real {
	if e.spend(e.functionCost()); e.prec > 0 {
		x = x.Add(e.lift(0))
		if mid, _, rad := x.Pair(); x.Centre() == nil || !(rad <= 0x1p-20*max(1, math.Abs(mid)*0x1p-80)) {
			return unbounded.m
		}
	}
	if !bounded(x) {
		return x
	}
	return f(x)
}

func (e *Evaluator) newGrowth(exactPart *exact, rest ball.Real) *growth {
	switch {
	case exactPart != nil:
		return &growth{exactPart, rest, e.flat(e.at(exactPart)).Add(rest)}
	case rest != ball.Real{}:
		return &growth{nil, rest, rest}
	}
	return nil
}

func (e *Evaluator) growthSum(a, b *growth) *growth {
	if a == nil {
		return b
	} else if b == nil {
		return a
	}
	var rest ball.Real
	if a.rest != rest || b.rest != rest {
		rest = a.rest.Add(b.rest)
	}
	sum := e.exactSum(a.exact, b.exact)
	if sum != nil && len(sum.terms) > mostTerms {
		return e.newGrowth(nil, a.whole.Add(b.whole))
	}
	return e.newGrowth(sum, rest)
}

func (e *Evaluator) growthNeg(a *growth) *growth {
	if a == nil {
		return nil
	}
	return &growth{e.exactNeg(a.exact), a.rest.Neg(), a.whole.Neg()}
}

// combine returns m times the factors of a, and times those of b or their inverse.
func (e *Evaluator) combine(m ball.Real, a, b scaled, invert bool) scaled {
	if e.spend(e.cost); invert && a.growth == b.growth { // which cancel however little is known of them
		a.growth, b.growth = nil, nil
	}
	if invert {
		b.twos, b.growth, b.loose = -b.twos, e.growthNeg(b.growth), -b.loose
	}
	if a.loose*b.loose < 0 {
		return unbounded
	}
	s := scaled{m, a.twos + b.twos, e.growthSum(a.growth, b.growth), max(-1, min(a.loose+b.loose, 1))}
	if s.twos < -mostTwos || s.twos > mostTwos {
		s.twos, s.growth = 0, e.growthSum(s.growth, e.timesTwoTo(m, float64(s.twos), 0).growth)
	}
	return s.normal()
}

func (e *Evaluator) times(a, b scaled) scaled {
	if a.isZero() || b.isZero() {
		return scaled{}
	}
	return e.combine(a.m.Mul(b.m), a, b, false)
}

func (e *Evaluator) over(a, b scaled) scaled {
	if a.isZero() {
		return a
	}
	return e.combine(a.m.Div(b.m), a, b, true)
}

func (e *Evaluator) plus(a, b scaled) scaled {
	switch {
	case a.isZero():
		return b
	case b.isZero():
		return a
	case a.twos == b.twos && a.growth == b.growth && a.loose == 0 && b.loose == 0:
		a.m = a.m.Add(b.m)
		return a.normal()
	}
	// b is measured in the units of a, which must be the larger.
	unit := func(s scaled) scaled { return scaled{twos: s.twos, growth: s.growth} }
	ratio := e.combine(b.m, b, unit(a), true)
	if a.loose < b.loose || a.loose == b.loose && ratio.size() > float64(exponent(a.m.Mid())) {
		a, b = b, a
		ratio = e.combine(b.m, b, unit(a), true)
	}
	sum, part := a, e.flatAbove(ratio, max(float64(exponent(a.m.Mid())), -normalReach)-e.bits())
	switch a.loose {
	case 0:
		sum.m = a.m.Add(part)
	case 1:
		sum.m = a.m.Widen(part)
	default:
		sum.m = unbounded.m
	}
	if sum.sign() != 0 {
		return sum.normal()
	}
	return e.boundSum(a, b, sum)
}

// boundSum returns what the sizes and signs of a and b say of their sum, if that is more than their attempted sum does.
func (e *Evaluator) boundSum(a, b, attempt scaled) scaled {
	loA, hiA := a.bounds()
	loB, hiB := b.bounds()
	lo, hi := math.Floor(max(loA, loB)), math.Ceil(max(hiA, hiB))+1
	switch sign := a.sign(); {
	case sign != 0 && sign == b.sign() && hi < 0:
		return e.timesTwoTo(e.lift(float64(sign)), hi, -1)
	case sign != 0 && sign == b.sign() && lo > math.Inf(-1):
		return e.timesTwoTo(e.lift(float64(sign)), lo, 1)
	case !bounded(attempt.m) && hi < math.Inf(1):
		return e.timesTwoTo(e.lift(0).Widen(e.lift(1)), hi, 0)
	}
	return attempt.normal()
}

// root returns the square root of a positive s.
func (e *Evaluator) root(s scaled) scaled {
	if s.twos%2 != 0 {
		s.m, s.twos = s.m.Scale(1), s.twos-1
	}
	if g := s.growth; g != nil {
		s.growth = &growth{e.exactProduct(g.exact, exactHalf), g.rest.Scale(-1), g.whole.Scale(-1)}
	}
	if s.sign() <= 0 {
		return unbounded
	}
	s.m, s.twos = s.m.Sqrt(), s.twos/2
	return s
}

// logarithm returns that of a positive s.
func (e *Evaluator) logarithm(s scaled) scaled {
	if s.loose != 0 || s.sign() <= 0 {
		return unbounded
	}
	n := s.m.Exponent()
	if s.twos == 0 && -2 < n && n < 2 {
		n = 0 // or the two parts would cancel near 1
	}
	log := e.apply(ball.Real.Log, s.m.Scale(-n))
	if n += s.twos; n != 0 {
		log = log.Add(ball.Ln2.Like(e.like).Times(float64(n)))
	}
	if s.growth != nil {
		log = log.Add(s.growth.whole)
	}
	return scaled{m: log}.normal()
}
