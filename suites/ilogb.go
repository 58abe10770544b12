package suites

import (
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
)

// Ilogb is ilogbf. As C allows, a zero may give INT_MIN or -INT_MAX, and a NaN INT_MAX or INT_MIN.
var Ilogb = ilogb()

func ilogb() *Suite {
	s := &Suite{
		spec: bitsSpec("ilogbf", Float32, Int32), about: "binary exponent, as an integer", conduct: block.ExactFlags | block.OnBits,
		goFunc: func(x float32) int32 { return int32(math.Ilogb(float64(x))) },
		ranges: classify(Asymmetric, "a normal x", class("zero", "±0", zeros), subnormal),
		hard:   subnormalPowers,
		allows: func(args block.Args, got uint32) bool {
			size := args[0] & number.Magnitude
			return size == 0 && int32(got) == -math.MaxInt32 || size > infinity && int32(got) == math.MinInt32
		},
	}
	*sealed.Of(s) = block.Function{Truth: fillIlogb, Signals: ilogbSignals}
	return register(s)
}

func fillIlogb(b *block.Block, modes []ranges.Mode, out *block.Outputs) {
	of := func(i int) uint32 { return uint32(oracle.Ilogb(float32At(argument(b, i)))) }
	dst := out.Bits[modes[0]]
	// It is monotonic from each zero to the last NaN of that sign.
	if b.Args == nil && b.First/number.SignBit == argument(b, b.N-1)/number.SignBit && of(0) == of(b.N-1) {
		kernel.Steps(dst, of(0), 0)
	} else {
		for i := range dst {
			dst[i] = of(i)
		}
	}
	copyFirstMode(modes, out)
}

// ilogbSignals wants invalid where there is no exponent. C lets that be a domain error, a range error or neither.
func ilogbSignals(args block.Args, _ uint32) (required, optional block.Flags, ok bool) {
	if size := args[0] & number.Magnitude; size == 0 || size >= infinity {
		return block.Invalid, block.EDOM | block.ERANGE, true
	}
	return 0, 0, true
}

// subnormalPowers returns the inputs around each change of exponent that is not at the edge of a binade.
func subnormalPowers() (inputs []uint64) {
	for power := uint64(2); power < number.LeastNormal; power *= 2 {
		inputs = append(append(inputs, withNeighbours(power)...), withNeighbours(power|number.SignBit)...)
	}
	return inputs
}
