package suites

import (
	"math"
	"sync"

	"everyfloat.example/everyfloat/internal/kernel"
)

// random is a random source for each input of a batch. Families use only single correctly rounded operations, and never
// keep a NaN that they compute: so they draw the same on every architecture.
type random struct {
	*batch
	sources column
	active  column // a draw moves on only the sources whose sign bit is set here
}

// start empties the batch, and seeds n sources from the outputs of SplitMix64 at first and after it.
func (b *batch) start(first uint64, n int) random {
	b.n, b.used = n, 0
	rng := random{b, b.newColumn(), b.constant(-1)}
	kernel.Seed(rng.sources.Lanes, first, n)
	return rng
}

// where returns the same sources for draws that are made only in the lanes where c holds, as inside an if statement.
func (rng random) where(c condition) random {
	rng.active = c.choose(rng.active, 0)
	return rng
}

func (rng random) draw(d kernel.Distribution, a, b operand) column {
	result := rng.newColumn()
	kernel.Draw(d, result.Lanes, rng.columnOf(a).Lanes, rng.columnOf(b).Lanes, rng.active.Lanes, rng.sources.Lanes, rng.n)
	return result
}

// between returns an integer, and includes both ends.
func (rng random) between(lo, hi operand) column { return rng.draw(kernel.DrawBetween, lo, hi) }

func (rng random) oneIn(n int) condition {
	return condition{sign: rng.draw(kernel.DrawOneIn, n, rng.active)}
}

func (rng random) anyBits() column {
	x := rng.draw(kernel.DrawBits, rng.active, rng.active)
	x.raw = true
	return x
}

var specialBits = sync.OnceValue(func() *kernel.Lanes {
	var table kernel.Lanes
	for i := range gridSide(2) {
		table[i] = math.Float64frombits(special(i))
	}
	return &table
})

func (rng random) oftenSpecial() column {
	plain := rng.oneIn(2)
	x := plain.choose(rng.where(plain).anyBits(), rng.where(plain.not()).between(0, 2*len(specials)-1).lookUp(specialBits()))
	x.raw = true
	return x
}

// sign returns ±1.
func (rng random) sign() column { return rng.flip(rng.constant(1)) }

// magnitude returns a positive float32 whose exponent is from lo to hi. One in four has runs of ones and zeros.
func (rng random) magnitude(lo, hi operand) column { return rng.draw(kernel.DrawMagnitude, lo, hi) }

// number is magnitude with either sign.
func (rng random) number(lo, hi operand) column { return rng.flip(rng.magnitude(lo, hi)) }

func (rng random) flip(x column) column { return rng.draw(kernel.DrawFlip, x, x) }

// odd returns an odd integer of exactly width bits.
func (rng random) odd(width operand) column { return rng.draw(kernel.DrawOdd, width, rng.active) }

// nudge moves half of all float32 values by one or two steps, no further than zero and infinity.
func (rng random) nudge(x column) column { return rng.draw(kernel.DrawNudge, x, x) }

// nearMultiple returns an odd a of 24 bits, and a b under the power of two such that ab is within 4 of a multiple of that.
func (rng random) nearMultiple(power operand) (a, b column) {
	a = rng.odd(24)
	return a, rng.between(-4, 4).apply(kernel.OpOddQuotient, a, power)
}

// shortFactors returns two odd integers whose product has from 23 to 26 bits: it is often exact, or a tie.
func (rng random) shortFactors() (a, b column) {
	width := rng.between(2, 23)
	return rng.odd(width), rng.odd(rng.between(24, 26).minus(width))
}

// exactFactors returns two odd integers whose product is a float32.
func (rng random) exactFactors() (a, b column) {
	width := rng.between(1, 23)
	return rng.odd(width), rng.odd(rng.between(1, width.from(24)))
}

// edge returns a value at which results start to overflow, or with under set, at which they change near zero.
func (rng random) edge(under bool) column {
	if !under {
		return rng.between(0, 2).timesPlus(-0x1p103, 0x1p128)
	}
	normal := rng.oneIn(3)
	top, rest := rng.where(normal), rng.where(normal.not())
	return normal.choose(top.between(0, 2).from(0x1p24), rest.odd(rest.between(1, 24)).plus(rest.between(0, 1))).times(0x1p-150)
}
