package suites

import (
	"math"
	"sort"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/oracle"
)

// J0 is j0f.
var J0 = bessel("j0f", oracle.J0, &Suite{
	about:    "Bessel function of the first kind, order 0",
	bounds:   withinOne,
	symmetry: Even,
	goFunc:   narrowed(math.J0),
	rising:   negative(0, from(3.8317)),
	falling:  positive(0, from(3.8317)),
	ranges:   classify(Even, "2^-12 ≤ x < 128", tinyIsOne, manyTurns),
})

// J1 is j1f. Either zero passes at -Inf, since POSIX gives that limit no sign.
var J1 = bessel("j1f", oracle.J1, &Suite{
	about:    "Bessel function of the first kind, order 1",
	bounds:   withinOne,
	symmetry: Odd,
	goFunc:   narrowed(math.J1),
	rising:   mirrored(positive(0, from(1.8411))),
	allows:   func(args block.Args, got uint32) bool { return args[0] == number.SignBit|infinity && got == 0 },
	ranges: classify(Odd, "2^-12 ≤ x < 128",
		class("underflow", "|x| < 2^-125, where the result is subnormal or zero", under(0x1p-125)),
		class("tiny", "|x| < 2^-12, where the result is nearly x/2", under(0x1p-12)),
		manyTurns,
	),
})

// Y0 is y0f. As POSIX allows, a negative x may give -Inf in place of NaN.
var Y0 = bessel("y0f", oracle.Y0, &Suite{
	about:  "Bessel function of the second kind, order 0",
	goFunc: narrowed(math.Y0),
	rising: positive(0, from(2.1971)),
	allows: infiniteBelowZero,
	ranges: classify(Asymmetric, "2^-14 ≤ x < 128",
		belowZero,
		class("pole", "±0, a pole", zeros),
		class("tiny", "x < 2^-14, where the result is nearly 2/π (log(x/2) + γ)", under(0x1p-14)),
		manyTurns,
	),
})

// Y1 is y1f. As POSIX allows, a negative x may give -Inf in place of NaN.
var Y1 = bessel("y1f", oracle.Y1, &Suite{
	about:  "Bessel function of the second kind, order 1",
	goFunc: narrowed(math.Y1),
	rising: positive(0, from(3.683)),
	allows: infiniteBelowZero,
	ranges: classify(Asymmetric, "2^-14 ≤ x < 128",
		belowZero,
		class("pole", "±0, a pole", zeros),
		class("overflow", "x < 1.871e-39, where the result overflows", positive(1, 0x00145f31)),
		class("tiny", "x < 2^-14, where the result is nearly -2/πx", under(0x1p-14)),
		manyTurns,
	),
})

func infiniteBelowZero(args block.Args, got uint32) bool {
	return Float32.Value(args[0]) < 0 && got == number.SignBit|infinity
}

func bessel(name string, f *oracle.Unary, s *Suite) *Suite {
	sealed.Of(s).Signals = besselSignals
	s.hard = func() []uint64 {
		inputs := hardInputs(name, s.symmetry)
		for _, input := range besideZeros(s.goFunc.(func(float32) float32)) {
			inputs = withMirror(inputs, input, s.symmetry)
		}
		return inputs
	}
	return unary(name, f, s)
}

// besideZeros returns the inputs on each side of the zeros from 1/2 to 128, where implementations err most. The zeros are
// more than 1 apart, and no result is so small that the last bits of f could change its sign.
func besideZeros(f func(float32) float32) (inputs []uint64) {
	isNegative := func(input uint64) bool { return f(float32At(input)) < 0 }
	for x := float32(0.5); x < 127; x++ {
		first, count := at(x), int(at(x+1)-at(x))
		changed := func(i int) bool { return isNegative(first+uint64(i)) != isNegative(first) }
		if changed(count) {
			past := first + uint64(sort.Search(count, changed))
			inputs = append(inputs, past-1, past)
		}
	}
	return inputs
}

// besselSignals follows POSIX, in which each error of these functions may be reported, and none must be.
func besselSignals(args block.Args, want uint32) (required, optional block.Flags, ok bool) {
	switch x, size := Float32.Value(args[0]), want&number.Magnitude; {
	case math.IsNaN(x):
		return 0, 0, false
	case size > infinity:
		return 0, block.Invalid | block.EDOM, true
	case size == infinity && x == 0:
		return 0, block.DivideByZero | block.ERANGE, true
	case size >= infinity-1:
		return 0, block.Overflow | block.ERANGE, true
	case size <= number.LeastNormal && x != 0:
		return 0, block.Underflow | block.ERANGE, true
	}
	return 0, 0, false
}
