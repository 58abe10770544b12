package kernel

import "math"

// The sizes of [PowTables].
const (
	LogNodes     = 256              // in each unit of [0.75, 1.5]
	FirstLogNode = LogNodes * 3 / 4 // 0.75
	ExpNodes     = 64               // in each doubling
)

// The proxies of all powers that are far out of range.
const (
	HugePower      = 0x1p400
	VanishingPower = 0x1p-400
)

// Split is a number as a multiple of 2^-38, whose products with small integers are exact, and the rest.
type Split struct{ High, Low float64 }

// LogNode is what the logarithm needs of one node.
type LogNode struct {
	Inverse float64 // of the node, in 24 bits
	Log     Split   // -log(Inverse)
}

// PowTables is the constants of [PowTables.Pow].
type PowTables struct {
	Ln2   Split
	Nodes [LogNodes*3/2 - FirstLogNode + 1]LogNode
	Twos  [ExpNodes]float64 // 2^(i/64)
}

// The Taylor coefficients of log(1+r) and of e^s, from the square on.
var (
	logSeries = [...]float64{-1.0 / 2, 1.0 / 3, -1.0 / 4, 1.0 / 5, -1.0 / 6, 1.0 / 7}
	expSeries = [...]float64{1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720}
)

// Pow returns a proxy for x^y of two float32 values, unless it leaves that open. Then either an argument is not [Ordinary],
// or power is [NearBoundary].
//
// The power is exp(y log |x|). With u = 2^-53, the exponent is under 2^7 and errs by 2^-59 of itself, which is 2u of the
// power, and the exponential adds under 3u.
func (t *PowTables) Pow(x, y float64) (power float64, open bool) {
	sign := 1.0
	switch {
	case !Ordinary(x) || !Ordinary(y):
		return 0, true
	case x > 0:
	case y != math.Trunc(y):
		return math.NaN(), false
	case y/2 != math.Trunc(y/2):
		sign = -1
	}
	log, logLow := t.log(math.Abs(x))
	exponent := float64(y * log)
	switch {
	case exponent > 89:
		return sign * HugePower, false
	case exponent < -120:
		return sign * VanishingPower, false
	case math.Abs(exponent) < 0x1p-48:
		return sign * Beside(1, exponent), false // log is zero only if |x| is 1
	}
	power = t.exp(exponent, math.FMA(y, log, -exponent)+float64(y*logLow))
	_, open = NearBoundary(power)
	return sign * power, open
}

// Pows is [PowTables.Pow] for each of dst, and marks in open those that it leaves so.
func (t *PowTables) Pows(dst []float64, open *Mask, x, y []float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	for i := powsVector(t, dst, open, x, y); i < len(dst); i++ {
		var left bool
		if dst[i], left = t.Pow(x[i], y[i]); left {
			open.Set(i)
		}
	}
}

// log returns log x as a double-double, to 2^-59 of itself.
//
// With x = 2^k m it is k log 2 - log(inverse) + log(1+r), where r = m × inverse - 1 is exact, under 2^-8.5, and at most
// 1.01 times the logarithm. All is exact but the series after r, which is under 2^-9.5 r, is cut at 2^-62 r, and passes
// through six roundings that matter.
func (t *PowTables) log(x float64) (hi, lo float64) {
	bits := math.Float64bits(x)
	k := int64(bits-0x3fe8<<48) >> 52
	m := math.Float64frombits(bits - uint64(k)<<52) // in [0.75, 1.5)
	node := &t.Nodes[int(float64(m*LogNodes)+0.5)-FirstLogNode]
	r, c := float64(m*node.Inverse)-1, &logSeries
	series := float64(float64(r*r) * horner(r, c[0], c[1], c[2]+float64(r*horner(r, c[3], c[4], c[5]))))
	hi, lo = twoSum(float64(float64(k)*t.Ln2.High)+node.Log.High, r)
	return twoSum(hi, (lo+(float64(float64(k)*t.Ln2.Low)+node.Log.Low))+series)
}

// exp returns e^(hi+lo) as 2^(n/64) e^s, for |hi| ≤ 120. |s| is under 2^-7.5, so the series leaves out 2^-64, and only
// the table and the last sum err by as much as u.
func (t *PowTables) exp(hi, lo float64) float64 {
	n := math.RoundToEven(hi * (ExpNodes / math.Ln2))
	doublings, c := float64(n/ExpNodes), &expSeries
	s := (hi - float64(doublings*t.Ln2.High)) + (lo - float64(doublings*t.Ln2.Low))
	series := s + float64(float64(s*s)*horner(s, c[0], c[1], horner(s, c[2], c[3], c[4])))
	whole := int64(n)
	node := t.Twos[whole&(ExpNodes-1)]
	return float64((node + float64(node*series)) * powerOfTwo(whole>>6))
}
