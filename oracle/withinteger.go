package oracle

import (
	"math"
	"math/big"

	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/ranges"
)

// WithInteger is a correctly rounded function of a float32 and an integer. Its methods are those of [Binary].
type WithInteger struct{ op operation }

// Round returns f(x, n) rounded in the given mode.
func (f *WithInteger) Round(x float32, n int64, mode ranges.Mode) float32 {
	high, low := splitInteger(n)
	return f.op.round(float64(x), high, low, mode)
}

// Nearest returns f(x, n) rounded to nearest, and its residual.
func (f *WithInteger) Nearest(x float32, n int64) (nearest uint32, residual float32) {
	high, low := splitInteger(n)
	r := roundProxy(f.op.proxy(float64(x), high, low))
	return r.nearest, r.residual
}

// Fill is [WithInteger.Nearest] at len(nearest) inputs, while x counts up through the bit patterns from its own.
func (f *WithInteger) Fill(x float32, n int64, nearest []uint32, residual []float32) {
	high, low := splitInteger(n)
	(&section{op: &f.op, args: operands{0, high, low}}).fillFrom(math.Float32bits(x), nearest, residual)
}

// Value returns f(x, n) with prec bits.
func (f *WithInteger) Value(x float32, n int64, prec uint) *big.Float {
	if high, low := splitInteger(n); low != 0 {
		return f.op.value(prec, float64(x), high, low)
	}
	return f.op.value(prec, float64(x), float64(n))
}

// splitInteger returns n as the exact sum of two operands. The second is zero if the first can hold all of n, and otherwise
// has its last 11 bits.
func splitInteger(n int64) (high, low float64) {
	if -1<<53 < n && n < 1<<53 {
		return float64(n), 0
	}
	return float64(n - n%2048), float64(n % 2048)
}

// signOfPower returns -1 if x is negative and the integer is odd, and otherwise 1.
func signOfPower(x, high, low float64) float64 {
	if (int64(high)^int64(low))&1 != 0 {
		return math.Copysign(1, x)
	}
	return 1
}

// Ldexp is x × 2^n, which is also C's scalbn.
var Ldexp = &WithInteger{operation{
	proxy: func(x, n, _ float64) float64 {
		if size := math.Abs(n); size > 450 && kernel.Ordinary(x) {
			return math.Copysign(outOfRange(n), x)
		}
		return x * math.Float64frombits(uint64(int64(max(-450, min(n, 450)))+1023)<<52)
	},
	formula: func(x, n, _ ball.Real) ball.Real {
		if math.Abs(n.Mid()) > 1000 {
			return x.Mul(ball.Ln2.Like(x).Mul(n).Exp())
		}
		return x.Scale(int(n.Mid()))
	},
	shape: func(first, _ operands, _ int) shape {
		if math.Abs(first[1]) > 450 {
			return monotonic
		}
		return monotonic | straight | smooth
	},
}}

// outOfRange returns the proxy of a power whose logarithm is large, and has this sign.
func outOfRange(sign float64) float64 {
	if sign > 0 {
		return kernel.HugePower
	}
	return kernel.VanishingPower
}

// Pown is x^n. It is 1 if n is 0, even beside a NaN.
var Pown = &WithInteger{operation{
	proxy: func(x, high, low float64) float64 {
		// The kernel's bound holds for any float64 exponent. Where low is not zero, the power is 1 or far out of range.
		return signOfPower(x, high, low) * pow(math.Abs(x), high, 0)
	},
	formula: signedPower(func(log, n ball.Real) ball.Real { return log.Mul(n) }),
	shape:   straightIfOne,
}}

// signedPower is the formula of a power of x, given how its logarithm follows from that of |x|.
func signedPower(scale func(log, n ball.Real) ball.Real) ofOperands {
	return func(x, high, low ball.Real) ball.Real {
		return scale(x.Abs().Log(), high.Add(low)).Exp().Times(signOfPower(x.Mid(), high.Mid(), low.Mid()))
	}
}

func straightIfOne(first, _ operands, _ int) shape {
	if first[1] == 1 {
		return monotonic | straight
	}
	return monotonic | smooth
}

// Rootn is the n'th root of x. It is NaN if n is 0, or if x is below zero and n is even.
var Rootn = &WithInteger{operation{
	proxy: func(x, high, low float64) float64 {
		sign := signOfPower(x, high, low)
		if high == 0 || x < 0 && sign > 0 {
			return nan
		}
		return sign * root(math.Abs(x), high, low)
	},
	formula: rootFormula,
	shape:   straightIfOne,
}}

var rootFormula = signedPower(ball.Real.Div)

// root is the power whose exponent is 1/n rounded, times 1 + d log x, where d is what that rounding lost. Since |d| is under
// 2^-54, a logarithm that is off by 0.06 will do, and the two steps add under 2 ULPs to the kernel's 5.
func root(x, n, low float64) float64 {
	if math.Abs(n) == 1 || !kernel.Ordinary(x) {
		return math.Pow(x, math.Copysign(1, n))
	}
	inverse := 1 / n
	power, _ := powTables().Pow(x, inverse)
	fraction, exponent := math.Frexp(x)
	log := float64(math.Ln2 * (float64(exponent-2) + float64(2*fraction)))
	power += float64(power * float64(float64(math.FMA(-inverse, n, 1)*inverse)*log))

	boundary, near := kernel.NearBoundary(power)
	switch {
	case !near:
		return power
	case boundary == 1:
		return kernel.Beside(1, (x-1)*n)
	}
	// A boundary is the root if its power is x.
	if back, exact := exactPow(boundary, n); exact && back == x {
		return boundary
	}
	return separate(withLow(rootFormula, low), x, n, boundary)
}

// withLow gives a formula its third operand, which [separate] does not.
func withLow(f ofOperands, low float64) ofOperands {
	return func(x, high, _ ball.Real) ball.Real { return f(x, high, ball.Exact(low)) }
}

// Compoundn is (1 + x)^n. It is NaN if x is below -1, and otherwise 1 if n is 0, even beside a NaN.
var Compoundn = &WithInteger{operation{
	proxy:   compound,
	formula: compoundFormula,
	shape: func(first, last operands, _ int) shape {
		if first[0] == -1 { // the rest of its run is NaN
			return 0
		}
		return straightIfOne(first, last, 0)
	},
}}

func compoundFormula(x, high, low ball.Real) ball.Real { return x.Log1p().Mul(high.Add(low)).Exp() }

func compound(x, n, low float64) float64 {
	base := 1 + x
	switch {
	case x < -1:
		return nan
	case n == 0 || !kernel.Ordinary(x) || x == -1:
		return math.Pow(base, n)
	case n == 1:
		return kernel.SumToOdd(1, x)
	case low == 0 && base-1 == x && base-x == 1 && float64(float32(base)) == base:
		return pow(base, n, 0)
	case math.Abs(n*x) < 0x1p-49:
		return kernel.Beside(1, n*x)
	}
	log := ball.Exact(x).Log1p().Mul(ball.Exact(n).Plus(low))
	if log.Mid() > 89 || log.Mid() < -120 {
		return outOfRange(log.Mid())
	}
	power := log.Exp().Mid()
	boundary, near := kernel.NearBoundary(power)
	if !near {
		return power
	}
	// 1 + x has over 24 bits, so no power but the first is a boundary. For a large x that of x itself may be, and too near
	// for anything short of math/big.
	if ofX, exact := exactPow(x, n); x > 0x1p24 && exact && ofX == boundary {
		return kernel.Beside(boundary, n)
	}
	return separate(withLow(compoundFormula, low), x, n, boundary)
}
