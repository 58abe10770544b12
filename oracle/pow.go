package oracle

import (
	"math"
	"math/bits"
	"sync"

	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/kernel"
)

// Pow is x^y. It is 1 if x is 1 or y is 0, even beside a NaN.
var Pow = newBinary(operation{
	proxy:   pow,
	proxies: func(w *columns) { w.approximate(powTables().Pows, decidePow) },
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
})

func powFormula(x, y, _ ball.Real) ball.Real {
	power := x.Abs().Log().Mul(y).Exp()
	if x.Mid() < 0 && isOdd(y.Mid()) {
		return power.Neg()
	}
	return power
}

func pow(x, y, _ float64) float64 {
	power, open := powTables().Pow(x, y)
	if open {
		return decidePow(x, y, power)
	}
	return power
}

// decidePow returns a proxy for a power that the kernel left open.
func decidePow(x, y, power float64) float64 {
	if !kernel.Ordinary(x) || !kernel.Ordinary(y) {
		return math.Pow(x, y) // 0, 1, an infinity or NaN, as in Annex F
	}
	if exact, ok := exactPow(math.Abs(x), y); ok {
		return math.Copysign(exact, power)
	}
	boundary, _ := kernel.NearBoundary(power)
	return separate(powFormula, x, y, boundary)
}

// exactPow finds every x^y near float32's range that has at most 25 bits. x is positive and not 1. Samples ask about many
// unlike powers, so it indexes where a branch would be mispredicted.
func exactPow(x, y float64) (power float64, ok bool) {
	if pattern := math.Float64bits(x); pattern<<12 == 0 {
		exponent := float64(float64(int64(pattern>>52)-1023) * y)
		return math.Float64frombits(uint64(int64(exponent)+1023) << 52), isInteger(exponent)
	}
	// With y = n/2^k in lowest terms, the power is rational only if the 2^k'th root of x is. That root has an odd factor,
	// which makes a negative power's expansion endless. And 3^16 has 26 bits, so k is under 4 and n under 16.
	if y < 0 || y >= 16 || !isInteger(8*y) {
		return 0, false
	}
	eighths := int(8 * y)
	twos := bits.TrailingZeros(uint(eighths | 8))
	k, n := 3-twos, eighths>>twos
	second := math.Sqrt(x)
	fourth := math.Sqrt(second)
	root := [...]float64{x, second, fourth, math.Sqrt(fourth)}[k]

	square := float64(root * root)
	squareSquared := float64(square * square)
	squares := [...]float64{root, square, squareSquared, squareSquared * squareSquared}
	factor := func(i int) float64 { return [...]float64{1, squares[i]}[n>>i&1] }
	power = factor(0) * factor(1) * (factor(2) * factor(3))

	// A product is exact if its factors together have at most 53 bits. Those of a boundary have under 40.
	width := 53 - bits.TrailingZeros64(math.Float64bits(root)|1<<52)
	return power, n < 16 && width*max(n, 1<<k) <= 53 && squares[k] == x
}

func splitReal(x ball.Real) kernel.Split {
	hi, lo, _ := x.Pair()
	high := float64(math.RoundToEven(hi*0x1p38) * 0x1p-38)
	return kernel.Split{High: high, Low: (hi - high) + lo}
}

var powTables = sync.OnceValue(func() *kernel.PowTables {
	ln2 := ball.Ln2.Like(ball.Real{})
	t := &kernel.PowTables{Ln2: splitReal(ln2)}
	for i := range t.Nodes {
		node := &t.Nodes[i]
		node.Inverse = float64(float32(kernel.LogNodes / float64(i+kernel.FirstLogNode)))
		if node.Inverse != 1 {
			node.Log = splitReal(ball.Exact(node.Inverse).Log().Neg())
		}
	}
	for i := range t.Twos {
		t.Twos[i], _, _ = ln2.Times(float64(i) / kernel.ExpNodes).Exp().Pair()
	}
	return t
})
