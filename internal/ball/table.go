package ball

import (
	"math"
	"sync"
	"sync/atomic"
)

const (
	maxTerms = 18
	// A table's Taylor series stops where the remainder is this small, relative to the distance from the node.
	truncation = 0x1p-66
)

// table evaluates a function on [from, to] by its Taylor series at the nearest multiple of 1/density. The remainder
// after n terms is, by Lagrange, at most bound(n) × |distance|^n. Each node is expanded at its first use.
type table struct {
	from, to, density float64
	// series is the function. It runs in double-double, which is far quicker, unless it cancels and so needs math/big.
	series  func(x Real) Real
	cancels bool
	// expand fills in the Taylor coefficients c[1:], given c[0] and the node as the series got it.
	expand func(node Real, c *[maxTerms]Real)
	// bound returns at least |f⁽ⁿ⁾(x)|/n! for all x in [from, to].
	bound func(n int) float64

	once   sync.Once
	bounds [maxTerms + 1]float64
	nodes  []atomic.Pointer[[maxTerms]Real]
}

func (t *table) at(x Real) Real {
	if x.isBig() {
		return t.series(x)
	}
	// The slack keeps the whole of x inside [from, to] although these sums are rounded.
	if _, _, rad := x.Pair(); !(x.hi-rad > t.from+0x1p-40 && x.hi+rad < t.to-0x1p-40) {
		return unknown()
	}
	index := math.RoundToEven(mul(x.hi, t.density))
	c := t.node(index)
	h := x.Plus(-index / t.density)

	distance := h.most()
	n, power := 2, distance // power is distance^(n-1)
	for n < maxTerms && mul(t.bounds[n], power) > truncation {
		n, power = n+1, mul(power, distance)
	}
	return horner(c[:n], h).Widen(Exact(mul(mul(mul(t.bounds[n], power), distance), radiusSlack)))
}

func (t *table) node(index float64) *[maxTerms]Real {
	t.once.Do(func() {
		t.nodes = make([]atomic.Pointer[[maxTerms]Real], int(mul(t.to-t.from, t.density))+1)
		for n := 1; n <= maxTerms; n++ {
			t.bounds[n] = t.bound(n)
		}
	})
	slot := &t.nodes[int(index-mul(t.from, t.density))]
	c := slot.Load()
	if c == nil {
		c = new([maxTerms]Real)
		node := Exact(index / t.density)
		if t.cancels {
			node = Precise(node.hi, tableBits)
		}
		c[0] = t.series(node).toPair()
		t.expand(node, c)
		slot.Store(c)
	}
	return c
}

// horner returns c[0] + c[1]x + c[2]x² + ...
func horner(c []Real, x Real) Real {
	sum := c[len(c)-1]
	for k := len(c) - 2; k >= 0; k-- {
		sum = sum.Mul(x).Add(c[k])
	}
	return sum
}

// over returns x / n.
func (x Real) over(n int) Real { return x.Div(Exact(float64(n))) }

// powerOverFactorial returns base^n / n!.
func powerOverFactorial(base float64, n int) float64 {
	v := 1.0
	for k := 1; k <= n; k++ {
		v = mul(v, base) / float64(k)
	}
	return v
}
