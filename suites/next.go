package suites

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/oracle"
)

// Nextafter is nextafterf. Go's Nextafter32 gives x for -0 and +0, where C gives y.
var Nextafter = several("nextafterf", &operation{
	about: "the float32 after x toward y", binary: oracle.Nextafter, goFunc: math.Nextafter32,
	conduct: block.ExactFlags | block.OnBits, signals: nextafterSignals,
	families: []family{
		comparisons[0],
		{"binade", "x at or beside a power of two", func(rng random) (x, y, _ column) {
			return rng.flip(rng.nudge(rng.constant(1).scaled(rng.between(-149, 127)))), rng.number(-149, 127), nil
		}},
		{"underflow", "x among the subnormals and just above", func(rng random) (x, y, _ column) {
			return rng.number(-149, -126), rng.number(-149, -120), nil
		}},
	},
})

// Nextup is nextupf.
var Nextup = nextToward("nextupf", "the least float32 above x", oracle.Nextup, 1)

// Nextdown is nextdownf.
var Nextdown = nextToward("nextdownf", "the greatest float32 below x", oracle.Nextdown, -1)

// Copysign is copysignf. Its NaN results keep the bits of x, which is judged where NaNs are compared by their bits.
var Copysign = several("copysignf", &operation{
	about: "x with the sign of y", binary: oracle.Copysign, families: comparisons,
	conduct: block.ExactFlags | block.NoErrno | block.OnBits,
	goFunc:  narrowedBinary(math.Copysign),
	nanOf:   func(args block.Args) uint32 { return uint32(args[0]&number.Magnitude | args[1]&number.SignBit) },
})

// nextafterSignals says that a step to an infinity overflows and one to a tiny result underflows, although both are exact.
func nextafterSignals(args block.Args, want uint32) (required, optional block.Flags, ok bool) {
	switch x, y, _ := floatsOf(&args); {
	case number.Float32.IsNaN(want):
		return 0, 0, false
	case x == y:
	case want&number.Magnitude == infinity:
		return block.Overflow | block.Inexact | block.ERANGE, 0, true
	case want&number.Magnitude < number.LeastNormal:
		return block.Underflow | block.Inexact, block.ERANGE, true
	}
	return 0, 0, true
}

func nextToward(name, about string, f *oracle.Unary, direction int) *Suite {
	end := float32(math.Inf(direction))
	s := unrounded(name, f, &Suite{
		about: about, conduct: block.ExactFlags | block.NoErrno | block.OnBits, rising: everyNumber,
		goFunc: func(x float32) float32 { return math.Nextafter32(x, end) },
		ranges: classify(Asymmetric, "a normal x", class("zero", "±0", zeros), subnormal),
	})
	// Unlike nextafter, it signals nothing for any number.
	sealed.Of(s).Signals = func(_ block.Args, want uint32) (_, _ block.Flags, ok bool) { return 0, 0, !number.Float32.IsNaN(want) }
	return s
}
