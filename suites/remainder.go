package suites

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/oracle"
)

// Fmod is fmodf.
var Fmod = several("fmodf", &operation{
	about: "remainder of a truncated division", aliases: []string{"mod"}, binary: oracle.Fmod,
	conduct: block.ExactFlags,
	goFunc:  narrowedBinary(math.Mod), families: remainders, turns: sawtooth,
})

// Remainder is remainderf.
var Remainder = several("remainderf", &operation{
	about: "remainder of a division rounded to nearest", aliases: []string{"f32_rem"}, binary: oracle.Remainder,
	conduct: block.ExactFlags,
	goFunc:  narrowedBinary(math.Remainder), families: remainders, turns: sawtooth,
})

func sawtooth(block.Args, int) bool { return true }

var remainders = []family{
	{"aligned", "magnitudes within 2^32 of each other", func(rng random) (x, y, _ column) { return aligned(rng, 32) }},
	{"exact", "x at or beside a multiple of y", func(rng random) (x, y, _ column) { return multiple(rng, rng.between(0, 8)) }},
	{"tie", "x at or beside an odd multiple of y/2", func(rng random) (x, y, _ column) { return multiple(rng, rng.constant(-1)) }},
	{"underflow", "y among the subnormals and just above", func(rng random) (x, y, _ column) {
		x = rng.number(-149, -120)
		wide := rng.oneIn(2)
		x = wide.choose(rng.where(wide).number(-149, 127), x)
		return x, rng.number(-149, -125), nil
	}},
}

// multiple returns x and y with x/y at or beside an odd multiple of 2^shift.
func multiple(rng random, shift column) (x, y, _ column) {
	divisor, quotient := rng.exactFactors()
	e := rng.between(-148, divisor.exponent().from(127))
	return rng.flip(rng.nudge(divisor.times(quotient).scaled(e.plus(shift)))), rng.flip(divisor.scaled(e)), nil
}
