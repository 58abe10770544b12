package judge

import (
	"math"
	"math/big"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// This file asks the oracle what a block's true values do not tell.

// asRead returns the arguments as the CPU reads them.
func (r *Rules) asRead(args block.Args) block.Args {
	if r.Environment.DenormalsAreZero {
		for k, format := range r.args {
			args[k] = format.Flush(args[k])
		}
	}
	return args
}

// truthOf returns the oracle's result for any arguments.
func (r *Rules) truthOf(args block.Args, mode ranges.Mode) Truth {
	if r.scratch == nil {
		r.scratch = &scratch{out: block.NewOutputs()}
	}
	s := r.scratch
	s.args[0], s.modes[0], s.block = args, mode, block.Block{N: 1, Args: s.args[:]}
	s.out.Reset(1)
	sealed.Of(r.suite).Truth(&s.block, s.modes[:], s.out)
	return TruthAt(s.out, mode, 0)
}

type scratch struct {
	args  [1]block.Args
	modes [1]ranges.Mode
	block block.Block
	out   *block.Outputs
}

// In float32 the oracle gives every value from 2^128 on, and those a trace under it, a residual between leastResolved and zero.
// The same holds of the power of two after the largest value of any other format.
const leastResolved = -number.Unresolved

// overflowExcess returns how far the magnitude of a true value that rounds to an infinity lies beyond 2^128, in steps of
// the top binade. It may give +Inf for more than 64.
func (r *Rules) overflowExcess(args block.Args, t Truth) float64 {
	if t.Residual <= leastResolved {
		return float64(t.Residual)
	}
	// The true value is slow to get, so first see whether arguments nearby have a finite one.
	const reach = 256
	for k, format := range r.args {
		for _, nudged := range []uint64{args[k] - reach, args[k] + reach} {
			near := args
			if near[k] = nudged; nudged>>1>>(format.Bits-1) == 0 && r.result.IsFinite(r.truthOf(near, ranges.Nearest).Want) {
				if excess := r.excessTo(args, 64); math.Abs(excess) > 0x1p-30 {
					return excess
				}
				return r.excessTo(args, 600)
			}
		}
	}
	return math.Inf(1)
}

func (r *Rules) excessTo(args block.Args, bits uint) float64 {
	value := r.suite.TrueValue(args, bits)
	if value == nil { // a formula that cannot be told from 2^128
		return 0
	}
	largest := r.result.Value(uint64(r.result.Infinity() - 1))
	step := r.result.SpacingAt(largest)
	excess, _ := value.Abs(value).Sub(value, big.NewFloat(largest+step)).Float64()
	return excess / step
}

// overflowsInEveryMode reports whether the true value reaches 2^128, so that rounding toward zero overflows too.
func (r *Rules) overflowsInEveryMode(args block.Args, t Truth) bool {
	if !t.Measured || !r.result.IsInf(t.Nearest) {
		return false
	}
	// fma and exp2m1(128) can fall a trace short of 2^128. Two arguments have too few bits to come so near.
	if len(r.args) == 2 {
		return t.Residual > leastResolved
	}
	return r.overflowExcess(args, t) >= 0
}
