package suites

import (
	"math"
	"slices"
	"sync"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/oracle"
)

// integerName is that of an integer argument.
const integerName = "n"

var xAndN = []string{"x", integerName}

// Ldexp is ldexpf. In Go its n may be an int, as may those of the others here.
var Ldexp = scaling("ldexpf", "x times 2 to the power n")

// Scalbn is scalbnf.
var Scalbn = scaling("scalbnf", "ldexpf by another name")

func scaling(name, about string) *Suite {
	return several(name, &operation{
		about: about, names: xAndN, integer: Int32, withInteger: oracle.Ldexp, conduct: block.ExactFlags,
		goFunc: func(x float32, n int) float32 { return float32(math.Ldexp(float64(x), max(-400, min(n, 400)))) },
		families: []family{
			{"wide", "any x, with a result in range", func(rng random) (x, n, _ column) { return scaledTo(rng, -150, 128) }},
			{"tie", "results at or beside a midpoint of two subnormals", func(rng random) (x, n, _ column) {
				e := rng.between(-149, 103)
				return rng.flip(rng.nudge(rng.odd(rng.between(1, 24)).scaled(e))), e.from(-150), nil
			}},
			{"overflow", "results around the largest float32", func(rng random) (x, n, _ column) { return scaledTo(rng, 126, 129) }},
			{"underflow", "results among the subnormals", func(rng random) (x, n, _ column) { return scaledTo(rng, -152, -125) }},
		},
	})
}

// scaledTo draws any x, and an n that gives the result an exponent from lo to hi.
func scaledTo(rng random, lo, hi int) (x, n, _ column) {
	x = rng.number(-149, 127)
	return x, rng.between(lo, hi).minus(x.exponent()), nil
}

// Pown is pownf.
var Pown = several("pownf", &operation{
	about: "x to the integer power n", names: xAndN, integer: Int64, withInteger: oracle.Pown,
	families: []family{
		{"wide", "any x, with a result in range", func(rng random) (x, n, _ column) {
			x = rng.number(-40, 40)
			return x, powerNear(roughLog2(x.abs()), rng.between(-150, 128)), nil
		}},
		{"one", "x near ±1, with a huge n", func(rng random) (x, n, _ column) {
			x = rng.sign().timesPlus(rng.magnitude(-23, -8), 1).narrow()
			return rng.flip(x), powerNear(roughLog2(x), rng.between(-150<<16, 128<<16).times(0x1p-16)), nil
		}},
		{"exact", "exact powers, ties and their neighbours", func(rng random) (x, n, _ column) {
			x, n = shortRoot(rng, 26)
			return rng.flip(rng.nudge(x)), n, nil
		}},
	},
})

// powerNear returns the integer that brings a logarithm nearest under a target.
func powerNear(log, target column) column {
	return target.quotient(log.abs().below(0x1p-70).choose(1, log)).atMost(0x1p62).atLeast(-0x1p62)
}

// shortRoot draws an n, and a float32 whose n'th power is in range and has up to about so many bits.
func shortRoot(rng random, bits int) (root, n column) {
	n = rng.between(2, 15)
	widest := rng.constant(float64(bits)).quotient(n).atLeast(1)
	root = rng.odd(rng.between(widest.minus(1).atLeast(1), widest))
	return root.scaled(rng.between(-149, 112).quotient(n).minus(root.exponent())), n
}

// Rootn is rootnf.
var Rootn = several("rootnf", &operation{
	about: "the n'th root of x", names: xAndN, integer: Int64, withInteger: oracle.Rootn,
	signals: func(args block.Args, _ uint32) (required, optional block.Flags, ok bool) {
		return block.Invalid | block.EDOM, 0, args[1] == 0 // even for a NaN
	},
	families: []family{
		{"wide", "any x, with an n up to 2^32", func(rng random) (x, n, _ column) {
			return rng.number(-149, 127), rng.flip(rng.magnitude(1, 31).quotient(1)), nil
		}},
		{"exact", "exact roots and their neighbours", func(rng random) (x, n, _ column) {
			root, n := shortRoot(rng, 24)
			x = root
			for done := 1; done < 15; done++ {
				x = n.below(done+1).choose(x, x.times(root))
			}
			return rng.flip(rng.nudge(x.narrow())), rng.flip(n), nil
		}},
	},
})

// Compoundn is compoundnf.
var Compoundn = several("compoundnf", &operation{
	about: "1 + x to the integer power n", aliases: []string{"compound"}, names: xAndN, integer: Int64, withInteger: oracle.Compoundn,
	turns: sawtooth, // its pole or zero is at -1
	families: []family{
		{"wide", "x above -1, with a result in range", func(rng random) (x, n, _ column) {
			x = rng.magnitude(-12, -1).negated()
			above := rng.oneIn(2)
			x = above.choose(rng.where(above).magnitude(-12, 40), x)
			return x, powerNear(roughLog2(x.plus(1)), rng.between(-150<<16, 128<<16).times(0x1p-16)), nil
		}},
		{"tiny", "x near 0, with an n of up to 63 bits", func(rng random) (x, n, low column) {
			x = rng.number(-62, -12)
			return x, powerNear(x.times(math.Log2E), rng.number(-30, 6)), rng.between(0, 2047)
		}},
		{"exact", "exact powers, ties and their neighbours", func(rng random) (x, n, _ column) {
			n = rng.between(1, 15)
			base := rng.odd(rng.between(1, rng.constant(26).quotient(n).atMost(24)))
			return rng.nudge(base.shifted(rng.between(-4, 4).minus(base.exponent())).minus(1).narrow()), n, nil
		}},
	},
})

// integerFamilies are [commonFamilies] for a float32 and an integer.
func integerFamilies(t Type) []family {
	small := func(rng random) column { return rng.between(-32, 32) }
	return []family{
		{"random", "any x, and an n of any width", func(rng random) (x, n, low column) {
			n = rng.flip(rng.magnitude(0, t.format().Bits-2).quotient(1))
			return rng.anyBits(), n, rng.between(0, 127)
		}},
		{"special", "special values among others", func(rng random) (x, n, _ column) { return rng.oftenSpecial(), small(rng), nil }},
		{"core", "magnitudes from 2^-8 to 2^8, and n from -32 to 32", func(rng random) (x, n, _ column) { return rng.number(-8, 7), small(rng), nil }},
	}
}

// specialIntegers returns the integers of the grid.
func specialIntegers(t Type) []int64 {
	if t == Int32 {
		return narrowIntegers()
	}
	return wideIntegers()
}

var (
	narrowIntegers = sync.OnceValue(func() []int64 {
		return slices.Concat([]int64{0, math.MinInt32}, withNegatives(1, 2, 3, 4, 5, 7, 8, 23, 24, 25, 125, 126, 127, 128, 129, 148, 149, 150, 151,
			253, 254, 255, 256, 276, 277, 278, 279, 1023, 1024, 1<<16, 1<<24, 1<<24+1, 1<<30, math.MaxInt32-128, math.MaxInt32-1, math.MaxInt32))
	})
	wideIntegers = sync.OnceValue(func() []int64 {
		return slices.Concat(narrowIntegers(), []int64{1 << 31, math.MinInt64}, withNegatives(1<<32, 1<<32+1, 1<<53, 1<<53+1, math.MaxInt64-1, math.MaxInt64))
	})
)

func withNegatives(list ...int64) (both []int64) {
	for _, n := range list {
		both = append(both, n, -n)
	}
	return both
}

// bitsOf returns an integer as an argument of this type.
func (t Type) bitsOf(n int64) uint64 {
	if t == Int32 {
		return uint64(uint32(n))
	}
	return uint64(n)
}

// joinWithInteger is [kernel.JoinArgs] for the bits of a float32, and an integer that is n plus low, which may be nil.
func joinWithInteger(list []block.Args, x *kernel.Lanes, n, low column, t Type) {
	for i := range list {
		sum := int64(n.Lanes[i])
		if low != nil {
			sum += int64(low.Lanes[i])
		}
		list[i] = block.Args{math.Float64bits(x[i]), t.bitsOf(sum)}
	}
}
