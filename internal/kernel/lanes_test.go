package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"everyfloat.example/everyfloat/internal/block"
)

// laneSource makes the values that strain the loops over columns.
type laneSource struct{ *rand.Rand }

func (rng laneSource) column(lane func() float64) *Lanes {
	var c Lanes
	for i := range c {
		c[i] = lane()
	}
	return &c
}

func (rng laneSource) bits() float64 { return math.Float64frombits(rng.Uint64()) }

func (rng laneSource) integers(lo, hi int) func() float64 {
	return func() float64 { return float64(lo + rng.IntN(hi-lo+1)) }
}

// short returns a number of few or many bits, or one beside it, with an exponent from lo to hi.
func (rng laneSource) short(lo, hi int) float64 {
	bits := rng.Uint64()&^(1<<rng.IntN(53)-1)&^(0x7ff<<52) | uint64(1023+lo+rng.IntN(hi-lo+1))<<52
	return math.Float64frombits(bits + rng.Uint64N(3) - 1)
}

// number returns a float64 in or around float32's range that is not NaN.
func (rng laneSource) number() float64 {
	switch rng.IntN(8) {
	case 0:
		edges := []float64{0, 0x1p-149, 0x1p-150, 0x1p-126, 1, math.MaxFloat32, 0x1p128 - 0x1p103, 0x1p128, 0x1p400, 0x1p-400, math.Inf(1)}
		return math.Copysign(edges[rng.IntN(len(edges))], rng.bits())
	case 1, 2, 3:
		return rng.short(-200, 140)
	}
	return rng.short(-3, 4)
}

func (rng laneSource) numberOrNaN() float64 {
	if rng.IntN(32) == 0 {
		return math.Float64frombits(rng.Uint64()>>29<<29 | 0x7ff8<<48)
	}
	return rng.number()
}

func (rng laneSource) float32() float64 {
	x := rng.number()
	if math.IsInf(x, 0) {
		return x
	}
	return finiteFloat32(x)
}

func (rng laneSource) float32OrNaN() float64 {
	if x := rng.numberOrNaN(); math.IsNaN(x) {
		return x
	}
	return rng.float32()
}

func sameOrBothNaN(a, b float64) bool { return sameFloat64Bits(a, b) || math.IsNaN(a) && math.IsNaN(b) }

// manyLengths runs a test on each small number of lanes, and on large ones up to all.
func manyLengths(test func(rng laneSource, n int)) {
	rng := laneSource{rand.New(rand.NewPCG(3, 3))}
	for n := range 64 {
		test(rng, n)
		test(rng, LaneCount-n)
	}
}

func TestOperationsMatchTheirTwins(t *testing.T) {
	manyLengths(func(rng laneSource, n int) {
		numbers := [3]*Lanes{rng.column(rng.numberOrNaN), rng.column(rng.numberOrNaN), rng.column(rng.numberOrNaN)}
		floats := [3]*Lanes{rng.column(rng.float32OrNaN), rng.column(rng.float32OrNaN), rng.column(rng.float32OrNaN)}
		for op := range opCount {
			a, b, c, same := numbers[0], numbers[1], numbers[2], sameOrBothNaN
			switch op {
			case OpScale, OpScaleNarrow:
				a, b = rng.column(rng.number), rng.column(rng.integers(-1022, 1023))
			case OpNarrow:
				a = rng.column(rng.number)
			case OpFloat32Bits:
				a = rng.column(rng.float32)
			case OpChoose:
				same = sameFloat64Bits
			case OpLookup:
				b, same = rng.column(rng.integers(0, LaneCount-1)), sameFloat64Bits
			case OpOddQuotient:
				a = rng.column(rng.integers(-1<<29, 1<<29))
				b = rng.column(func() float64 { return float64(rng.Int32() | 1) })
				c = rng.column(func() float64 { return powerOfTwo(rng.Int64N(31)) })
			case OpFMAToOdd, OpHypot:
				a, b, c = floats[0], floats[1], floats[2]
			}
			var got, want Lanes
			Apply(op, &got, a, b, c, n)
			applyPlain(op, &want, a, b, c, n)
			for i := range n {
				if !same(got[i], want[i]) {
					t.Fatalf("operation %d on %x, %x, %x: got %x, want %x", op, a[i], b[i], c[i], got[i], want[i])
				}
			}
		}
	})
}

func TestDrawsMatchTheirTwins(t *testing.T) {
	manyLengths(func(rng laneSource, n int) {
		var sources, wantSources Lanes
		first, active := rng.Uint64(), rng.column(rng.bits)
		Seed(&sources, first, n)
		seedPlain(wantSources.bits(n), first)
		for d := range distributionCount {
			a, b := rng.column(rng.integers(-200, -20)), rng.column(rng.integers(-20, 140))
			switch d {
			case DrawBetween:
				b = rng.column(rng.integers(-20, 1<<rng.IntN(31)))
			case DrawOneIn, DrawOdd:
				a = rng.column(rng.integers(1, 32))
			case DrawFlip, DrawNudge:
				a = rng.column(rng.float32)
			}
			var got, want Lanes
			Draw(d, &got, a, b, active, &sources, n)
			drawPlain(d, &want, a, b, active, &wantSources, n)
			if !slices.Equal(got.bits(n), want.bits(n)) || !slices.Equal(sources.bits(n), wantSources.bits(n)) {
				t.Fatalf("distribution %d in %d lanes: got %x, want %x", d, n, got[:n], want[:n])
			}
		}
	})
}

func TestArgsJoinAndSplit(t *testing.T) {
	manyLengths(func(rng laneSource, n int) {
		var values, bits, back [3]Lanes
		for i := range values {
			values[i] = *rng.column(rng.float32)
			applyPlain(OpFloat32Bits, &bits[i], &values[i], &values[i], &values[i], n)
		}
		list := make([]block.Args, n+1)
		JoinArgs(list[:n], &bits[0], &bits[1], &bits[2])
		SplitArgs(&back[0], &back[1], &back[2], list[:n])
		for i, args := range list[:n] {
			for j, arg := range args {
				if arg != bits[j].bits(n)[i] || !sameFloat64Bits(back[j][i], values[j][i]) {
					t.Fatalf("argument %d of input %d of %d is %x, and comes back as %x from %x", j, i, n, values[j][i], back[j][i], arg)
				}
			}
		}
		if list[n] != (block.Args{}) {
			t.Fatalf("a list of %d overran", n)
		}
	})
}

func TestRoundProxiesMatchesItsTwin(t *testing.T) {
	manyLengths(func(rng laneSource, n int) {
		proxies, nearest, residual := rng.column(rng.numberOrNaN)[:n], make([]uint32, n), make([]float32, n)
		RoundProxies(nearest, residual, proxies)
		for i, y := range proxies {
			if want, rest := RoundProxy(y); nearest[i] != want || !sameFloat32Bits(residual[i], rest) {
				t.Fatalf("%x: got %08x, %x, want %08x, %x", y, nearest[i], residual[i], want, rest)
			}
		}
	})
}

func TestPowAndAtan2MatchTheirTwins(t *testing.T) {
	// Rough tables serve, since small exact powers still come out near their boundaries.
	split := func(x float64) Split {
		high := math.Round(x*0x1p38) * 0x1p-38
		return Split{high, x - high}
	}
	powers, angles := &PowTables{Ln2: split(math.Ln2)}, new(AtanTable)
	for i := range powers.Nodes {
		inverse := float64(LogNodes / float32(i+FirstLogNode))
		powers.Nodes[i] = LogNode{inverse, split(-math.Log(inverse))}
	}
	for i := range powers.Twos {
		powers.Twos[i] = math.Exp2(float64(i) / ExpNodes)
	}
	for i := range angles {
		angles[i] = math.Atan(float64(i) / AtanNodes)
	}
	for name, f := range map[string]struct {
		all func(dst []float64, open *Mask, a, b []float64)
		one func(a, b float64) (float64, bool)
	}{"Pow": {powers.Pows, powers.Pow}, "Atan2": {angles.Atan2s, angles.Atan2}} {
		manyLengths(func(rng laneSource, n int) {
			a, b, got := rng.column(rng.float32OrNaN), rng.column(rng.float32OrNaN), make([]float64, n)
			var open Mask
			f.all(got, &open, a[:], b[:])
			for i := range got {
				if want, left := f.one(a[i], b[i]); !sameOrBothNaN(got[i], want) || open.Has(i) != left {
					t.Fatalf("%s(%x, %x): got %x, %t, want %x, %t", name, a[i], b[i], got[i], open.Has(i), want, left)
				}
			}
			if open.Last() >= n {
				t.Fatalf("%s of %d overran", name, n)
			}
		})
	}
}
