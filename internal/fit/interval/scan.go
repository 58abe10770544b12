package interval

import (
	"math"

	"everyfloat.example/everyfloat/ranges"
)

const (
	// near is the margin, in ULPs, under which an output is a close call. No other can go wrong in a refit that moves
	// values by less.
	near = 0x1p-13
	// mostCalls bounds memory. A right candidate has under a third of that on all inputs in four modes.
	mostCalls = 1 << 24
)

// scan compares c with the source on every one of the inputs, and returns the close calls and the mismatches.
func (s *search) scan(c *candidate, inputs ranges.Set, modes []ranges.Mode) (calls []observation) {
	for _, p := range c.pieces {
		for _, mode := range modes {
			s.read(inputs.Intersect(p.Inputs), mode, func(first uint32, outputs []uint32) {
				if len(calls) < mostCalls {
					calls = s.scanBlock(calls, p, mode, first, outputs)
				}
			})
		}
	}
	return calls
}

func (s *search) scanBlock(calls []observation, p *piece, mode ranges.Mode, first uint32, outputs []uint32) []observation {
	var inputs [batch]uint32
	before, wrong := len(calls), 0
	for at := 0; at < len(outputs); at += batch {
		want := outputs[at:min(at+batch, len(outputs))]
		for lane := range want {
			inputs[lane] = first + uint32(at+lane)
		}
		if s.failed(p.run(mode, inputs[:len(want)])) {
			break
		}
		for lane, v := range p.step("v")[:len(want)] {
			y := want[lane]
			if y == p.results[lane] && clearlyFar(v) && !s.onBoundary(v) || !informative(y) {
				continue
			}
			o := observation{inputs[lane], y, mode}
			got := s.outcome(o, p.results[lane], v)
			if m := got.margin(); m >= near+got.noise || m < -32*near && s.isLiteral(o.x, y) {
				continue
			}
			calls = append(calls, o)
			if got.wrong {
				wrong++
			}
		}
	}
	if wrong > blockSize/8 { // the source has another method here
		return calls[:before]
	}
	return calls
}

// clearlyFar is a quick test that v is no close call in any mode. It leaves out very large and very small values, whose
// noise may be large or which may round to subnormals.
func clearlyFar(v float64) bool {
	const (
		halfULP = 1 << 28
		band    = 4 * near * halfULP
	)
	bits := math.Float64bits(v)
	return (bits+band)%halfULP > 2*band && bits<<1>>53-(1023-7) < 14
}
