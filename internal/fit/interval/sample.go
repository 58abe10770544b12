package interval

import (
	"context"
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

const (
	blockSize    = 1 << 16 // what a recording decodes at once
	sampleBlocks = 96
	cellSize     = 1 << 13 // inputs over which a source's error is taken to have one size
	poolSize     = 1 << 14
)

func blocks(inputs ranges.Set) (all []ranges.Interval) {
	for set := range block.Split(inputs, nil, blockSize) {
		all = append(all, set...)
	}
	return all
}

// sample returns blocks that are spread over the inputs.
func (f *family) sample(inputs ranges.Set) ranges.Set {
	all := blocks(inputs)
	if len(all) <= sampleBlocks {
		return inputs
	}
	var picked []ranges.Interval
	for i := range sampleBlocks {
		// Multiples of the golden ratio line up with no table's period.
		_, fraction := math.Modf(float64(i) * math.Phi)
		picked = append(picked, all[int(fraction*float64(len(all)))])
	}
	if f.dense != nil {
		picked = append(picked, f.dense(inputs)...)
	}
	return ranges.NewSet(picked...)
}

// read calls visit with the outputs of each block of inputs.
func (s *search) read(inputs ranges.Set, mode ranges.Mode, visit func(first uint32, outputs []uint32)) {
	buffer := make([]uint32, blockSize)
	for _, v := range blocks(inputs) {
		if s.failed(context.Cause(s.ctx)) || s.failed(s.src.Read(mode, uint32(v.Lo), buffer[:v.Count()])) {
			return
		}
		visit(uint32(v.Lo), buffer[:v.Count()])
	}
}

// tiny returns outputs from the inputs that say nothing of the coefficients. In directed modes they show the order of the sums.
func (s *search) tiny(modes []ranges.Mode) (all []observation) {
	var inputs ranges.Set
	for _, v := range s.src.Inputs.Intersect(s.trivial) {
		inputs = append(inputs, ranges.Interval{Lo: v.Lo + v.Count()/2, Hi: v.Lo + v.Count()/2 + 1})
	}
	for _, mode := range modes[1:] {
		s.read(inputs, mode, func(x uint32, y []uint32) {
			if informative(y[0]) {
				all = merge(all, []observation{{x, y[0], mode}})
			}
		})
	}
	return all
}

// thin returns a few of the outputs, for use before anything has been fitted. The useful ones are those where the
// true value is about as near to a rounding boundary as the source's error is large.
func (s *search) thin(inputs ranges.Set, mode ranges.Mode) (pool []observation) {
	quota := 1 + int(poolSize*cellSize/max(inputs.Count(), cellSize))
	margins := make([]float64, cellSize)
	var useful []observation
	s.read(inputs, mode, func(first uint32, outputs []uint32) {
		for len(outputs) > 0 {
			cell := outputs[:min(cellSize, len(outputs))]
			worst := 0.0
			for i, y := range cell {
				margins[i] = math.Inf(1)
				if x := first + uint32(i); informative(y) && !s.isLiteral(x, y) {
					margins[i] = boundsOf(y, mode, s.reference(number.Float32Value(x))).margin()
					worst = min(worst, margins[i])
				}
			}
			useful = useful[:0]
			band := float64(quota)/float64(2*len(cell)) - 2*worst
			for i, y := range cell {
				// Outputs that are wrong by a percent come from no kernel.
				if margins[i] < band && worst > -0x1p17 {
					useful = append(useful, observation{first + uint32(i), y, mode})
				}
			}
			for i := 0; i < len(useful); i += 1 + len(useful)/(2*quota) {
				pool = append(pool, useful[i])
			}
			first, outputs = first+uint32(len(cell)), outputs[len(cell):]
		}
	})
	return pool
}

func (f *family) isLiteral(x, y uint32) bool {
	return f.literal != nil && f.literal(math.Float32frombits(x), math.Float32frombits(y))
}
