package oracle

import (
	"math"
	"sync"

	"everyfloat.example/everyfloat/internal/ball"
)

// Pow is x^y. It is 1 if x is 1 or y is 0, even beside a NaN.
var Pow = &Binary{operation{
	proxy:   pow,
	formula: powFormula,
	shape: func(first, last operands, varied int) shape {
		switch {
		case varied == 0 && first[1] == 1:
			return monotonic | straight
		case varied == 0 || !math.Signbit(first[0]) || math.IsNaN(first[0]):
			return monotonic | smooth
		case math.Abs(last[1]) < 1 || math.Abs(first[1]) >= 0x1p24: // no y is an integer, or all are even
			return monotonic
		}
		return 0
	},
}}

// The proxies of all powers that are far out of range.
const hugePower, vanishingPower = 0x1p400, 0x1p-400

func powFormula(x, y, _ ball.Real) ball.Real {
	power := x.Abs().Log().Mul(y).Exp()
	if x.Mid() < 0 && isOdd(y.Mid()) {
		return power.Neg()
	}
	return power
}

func pow(x, y, _ float64) float64 {
	switch {
	case !ordinary(x) || !ordinary(y):
		return math.Pow(x, y) // 0, 1, an infinity or NaN, as in Annex F
	case x > 0:
		return positivePow(x, y)
	case !isInteger(y):
		return nan
	case isOdd(y):
		return -positivePow(-x, y)
	}
	return positivePow(-x, y)
}

// positivePow is exp(y log x). With u = 2^-53, the exponent is under 2^7 and errs by 2^-59 of itself, which is 2u of
// the power, and the exponential adds under 3u.
func positivePow(x, y float64) float64 {
	tables := powTables()
	log, logLow := tables.log(x)
	exponent := float64(y * log)
	switch {
	case exponent > 89:
		return hugePower
	case exponent < -120:
		return vanishingPower
	case math.Abs(exponent) < 0x1p-48:
		return beside(1, exponent) // log is zero only if x is 1
	}
	power := tables.exp(exponent, math.FMA(y, log, -exponent)+float64(y*logLow))
	boundary, near := nearBoundary(power)
	if !near {
		return power
	}
	if exact, ok := exactPow(x, y); ok {
		return exact
	}
	return separate(powFormula, x, y, boundary)
}

// exactPow finds every x^y near float32's range that has at most 25 bits. x is positive and not 1.
func exactPow(x, y float64) (power float64, ok bool) {
	// With y = n/2^k for odd n, the power is rational only if the 2^k'th root of x is.
	for ; !isInteger(y); y += y {
		root := math.Sqrt(x)
		if math.FMA(root, root, -x) != 0 {
			return 0, false
		}
		x = root
	}
	if fraction, exponent := math.Frexp(x); fraction == 0.5 {
		return math.Ldexp(1, (exponent-1)*int(y)), true
	}
	// An odd factor of x makes a negative power's expansion endless, and 3^16 has 26 bits.
	if y < 0 || y >= 16 {
		return 0, false
	}
	power = 1
	for range int(y) {
		next := float64(power * x)
		if math.FMA(power, x, -next) != 0 {
			return 0, false
		}
		power = next
	}
	return power, true
}

const (
	logNodes = 256 // in each unit of [0.75, 1.5]
	expNodes = 64  // in each doubling
)

// split is a number as a multiple of 2^-38, whose products with small integers are exact, and the rest.
type split struct{ high, low float64 }

func splitReal(x ball.Real) split {
	hi, lo, _ := x.Pair()
	high := float64(math.RoundToEven(hi*0x1p38) * 0x1p-38)
	return split{high, (hi - high) + lo}
}

type powerTables struct {
	ln2     split
	inverse [logNodes*3/4 + 1]float64 // of each node, in 24 bits
	logs    [logNodes*3/4 + 1]split   // -log(inverse)
	twos    [expNodes]float64         // 2^(i/64)
}

var powTables = sync.OnceValue(func() *powerTables {
	ln2 := ball.Ln2.Like(ball.Real{})
	t := &powerTables{ln2: splitReal(ln2)}
	for i := range t.inverse {
		if t.inverse[i] = float64(float32(logNodes / float64(i+logNodes*3/4))); t.inverse[i] != 1 {
			t.logs[i] = splitReal(ball.Exact(t.inverse[i]).Log().Neg())
		}
	}
	for i := range t.twos {
		t.twos[i], _, _ = ln2.Times(float64(i) / expNodes).Exp().Pair()
	}
	return t
})

// log returns log x as a double-double, to 2^-59 of itself.
//
// With x = 2^k m it is k log 2 - log(inverse) + log(1+r), where r = m × inverse - 1 is exact, under 2^-8.5, and at most
// 1.01 times the logarithm. All is exact but the series after r, which is under 2^-9.5 r, is cut at 2^-62 r, and passes
// through six roundings that matter.
func (t *powerTables) log(x float64) (hi, lo float64) {
	bits := math.Float64bits(x)
	k := int64(bits-0x3fe8<<48) >> 52
	m := math.Float64frombits(bits - uint64(k)<<52) // in [0.75, 1.5)
	node := int(float64(m*logNodes)+0.5) - logNodes*3/4
	r := float64(m*t.inverse[node]) - 1
	square := float64(r * r)
	series := float64(square * horner(r, -1.0/2, 1.0/3, -1.0/4+float64(r*horner(r, 1.0/5, -1.0/6, 1.0/7))))
	hi, lo = twoSum(float64(float64(k)*t.ln2.high)+t.logs[node].high, r)
	return twoSum(hi, (lo+(float64(float64(k)*t.ln2.low)+t.logs[node].low))+series)
}

// exp returns e^(hi+lo) as 2^(n/64) e^s, for |hi| ≤ 120. |s| is under 2^-7.5, so the series leaves out 2^-64, and only
// the table and the last sum err by as much as u.
func (t *powerTables) exp(hi, lo float64) float64 {
	n := math.RoundToEven(hi * (expNodes / math.Ln2))
	doublings := float64(n / expNodes)
	s := (hi - float64(doublings*t.ln2.high)) + (lo - float64(doublings*t.ln2.low))
	series := s + float64(float64(s*s)*horner(s, 1.0/2, 1.0/6, horner(s, 1.0/24, 1.0/120, 1.0/720)))
	whole := int64(n)
	node := t.twos[whole&(expNodes-1)]
	return float64((node + float64(node*series)) * math.Float64frombits(uint64(whole>>6+1023)<<52))
}
