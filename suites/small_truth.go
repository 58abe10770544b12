package suites

import (
	"math"
	"slices"
	"sync"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// This file gets the results of a 16-bit function from those of the float32 one.

// widen gives the float32 function's arguments for a prepared block.
func (w widening) widen(dst []block.Args, b *block.Block) {
	values := w.format().Float32s()
	of := func(bits uint64) uint64 { return uint64(values[uint16(bits)]) }
	if b.Args == nil || w.wide.op != nil && w.wide.op.integer != "" {
		for i := range dst {
			args := b.ArgsAt(i)
			dst[i] = block.Args{of(args[0]), args[1]}
		}
		return
	}
	list := b.Args[:len(dst)]
	for i := range dst {
		from, to := &list[i], &dst[i]
		to[0], to[1], to[2] = of(from[0]), of(from[1]), of(from[2])
	}
}

func (w widening) args(args block.Args) block.Args {
	list := [1]block.Args{args}
	w.widen(list[:], &block.Block{N: 1, Args: list[:]})
	return list[0]
}

var (
	spareArgs   = sync.Pool{New: func() any { return new([]block.Args) }}
	onlyNearest = []ranges.Mode{ranges.Nearest}
)

func (w widening) truth(b *block.Block, modes []ranges.Mode, out *block.Outputs) {
	buffer := spareArgs.Get().(*[]block.Args)
	defer spareArgs.Put(buffer)
	*buffer = slices.Grow((*buffer)[:0], b.N)[:b.N]
	f, wide, op, widened := w.format(), sealed.Of(w.wide), w.wide.op, &block.Block{N: b.N, Args: *buffer}
	isFloat, exact := w.wide.spec.Result == Float32, wide.Conduct&block.OnBits != 0 || !wide.Directs && op == nil
	if isFloat && !exact && op != nil {
		w.operate(b.Args[:b.N], *buffer, out.Bits[ranges.Nearest], out.Residual)
		roundEachWay(f, modes, out)
		op.signZeros(f, func(i int) block.Args { return w.args(b.Args[i]) }, modes, out)
		return
	}
	switch w.widen(widened.Args, b); {
	case !isFloat:
		wide.Truth(widened, modes, out)
	case exact:
		wide.Truth(widened, modes, out)
		for _, m := range modes {
			shortenExact(f, out.Bits[m], out.Residual)
		}
		out.HasResidual = false
	default:
		wide.Truth(widened, onlyNearest, out)
		if shorten(f, modes, out); out.Upper != nil {
			shorten(f, modes, out.Upper)
		}
	}
}

// operate gives the true values of a function of several arguments. Of all pairs, many lie in binades that have one value
// throughout, such as an overflow, and only the ends of those are computed.
func (w widening) operate(list, scratch []block.Args, nearest []uint32, residual []float32) {
	f, op := w.format(), w.wide.op
	compute := func(list []block.Args, nearest []uint32, residual []float32) {
		if len(list) > 0 {
			w.widen(scratch[:len(list)], &block.Block{N: len(list), Args: list})
			op.nearest(scratch[:len(list)], nearest, residual)
			kernel.Shorten(f, nearest, residual)
		}
	}
	done, n := 0, int(f.LeastNormal())
	for at := 0; at+n <= len(list) && op.onLists() != nil; at += n {
		ends, varied := [2]block.Args{list[at], list[at+n-1]}, len(op.names)-1
		first := uint32(ends[0][varied])
		if first%uint32(n) != 0 || !f.IsNormal(first) || !op.onLists().Monotonic(w.args(ends[0]), w.args(ends[1]), varied) {
			continue
		}
		y, rest := nearest[at:at+2], residual[at:at+2]
		if compute(ends[:], y, rest); y[0] != y[1] || rest[0] != rest[1] || math.Abs(float64(rest[0])) > number.Unresolved {
			continue
		}
		if counted, isRun := countingArgument(list[at : at+n]); isRun && counted == varied {
			compute(list[done:at], nearest[done:at], residual[done:at])
			kernel.Ramp(nearest[at:at+n], residual[at:], y[0], 0, rest[0])
			done = at + n
		}
	}
	compute(list[done:], nearest[done:], residual[done:])
}

// shorten turns float32 true values into a small format's results.
func shorten(f *number.Format, modes []ranges.Mode, out *block.Outputs) {
	kernel.Shorten(f, out.Bits[ranges.Nearest], out.Residual)
	roundEachWay(f, modes, out)
}

// shortenExact is for results that are not rounded. One that the format lacks is the float32 next to the argument, so it stands
// for the format's next value on that side.
func shortenExact(f *number.Format, results []uint32, scratch []float32) {
	clear(scratch)
	kernel.Shorten(f, results, scratch)
	for i, residual := range scratch {
		if residual > 0 {
			results[i]++
		} else if residual < 0 {
			results[i]--
		}
	}
}
