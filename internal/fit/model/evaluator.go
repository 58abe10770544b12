package model

import (
	"slices"

	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// Evaluator runs a whole model. Like a [Machine], it serves one goroutine and does not allocate.
type Evaluator struct {
	context *machineContext
	starts  []uint64 // of the parts, which cover all inputs, and then 2^32
	parts   []part
}

// part is a stretch of inputs that are all treated alike.
type part struct {
	machine         *Machine // nil where no piece applies
	flipIn, flipOut uint32
	exceptions      []Exception // of its one input
}

// NewEvaluator returns an evaluator for m.
func NewEvaluator(m *Model) *Evaluator { return new(machineContext).evaluator(m.Pieces, m.Exceptions) }

func (c *machineContext) evaluator(pieces []Piece, exceptions []Exception) *Evaluator {
	e := &Evaluator{context: c, starts: []uint64{0, 1 << 32}}
	for _, p := range pieces {
		for _, v := range p.Covers() {
			e.starts = append(e.starts, v.Lo, v.Hi)
		}
	}
	for _, x := range exceptions {
		e.starts = append(e.starts, uint64(x.Input), uint64(x.Input)+1)
	}
	slices.Sort(e.starts)
	e.starts = slices.Compact(e.starts)
	e.parts = make([]part, len(e.starts)-1)
	for _, p := range pieces {
		served := part{machine: c.machine(p.Program, false)}
		for _, v := range p.Covers() {
			for i := e.find(uint32(v.Lo)); e.starts[i] < v.Hi; i++ {
				e.parts[i] = served
			}
			switch p.Symmetry { // for the negatives, which come second
			case Odd:
				served.flipIn, served.flipOut = number.SignBit, number.SignBit
			case Even:
				served.flipIn = number.SignBit
			}
		}
	}
	for _, x := range exceptions {
		p := &e.parts[e.find(uint32(x.Input))]
		p.exceptions = append(p.exceptions, x)
	}
	return e
}

func (e *Evaluator) find(x uint32) int {
	next, _ := slices.BinarySearch(e.starts, uint64(x)+1)
	return next - 1
}

// SetMode says which exceptions apply. It does not change how the thread rounds.
func (e *Evaluator) SetMode(mode ranges.Mode) { e.context.mode = mode }

// Run sets out[i] to the result for in[i], or to [number.QuietNaN] if no piece covers it. The two may be the same slice.
func (e *Evaluator) Run(in, out []uint32) {
	for len(in) > 0 {
		i := e.find(in[0])
		n := leadingWithin(in, uint32(e.starts[i]), uint32(e.starts[i+1]-e.starts[i]-1))
		p := &e.parts[i]
		if y, ok := p.fixed(e.context.mode); ok {
			kernel.Fill(out[:n], y)
		} else {
			maskWords(out[:n], in[:n], ^uint32(0), p.flipIn)
			p.finish(out[:n])
		}
		in, out = in[n:], out[n:]
	}
}

// Fill sets out[i] to the result for the pattern first+i.
func (e *Evaluator) Fill(first uint32, out []uint32) {
	for len(out) > 0 {
		i := e.find(first)
		n := min(uint64(len(out)), e.starts[i+1]-uint64(first))
		p := &e.parts[i]
		if y, ok := p.fixed(e.context.mode); ok {
			kernel.Fill(out[:n], y)
		} else {
			kernel.Steps(out[:n], first^p.flipIn, 1)
			p.finish(out[:n])
		}
		first, out = first+uint32(n), out[n:]
	}
}

// fixed returns the part's result, if that does not depend on the input.
func (p *part) fixed(mode ranges.Mode) (uint32, bool) {
	for _, x := range p.exceptions {
		if x.AppliesIn(mode) {
			return uint32(x.Result), true
		}
	}
	if p.machine == nil {
		return number.QuietNaN, true
	}
	y := &p.machine.program.Nodes[p.machine.program.Result]
	return uint32(y.Int) ^ p.flipOut, y.Op == Bits
}

func (p *part) finish(values []uint32) {
	p.machine.Run(values, values)
	if p.flipOut != 0 {
		maskWords(values, values, ^uint32(0), p.flipOut)
	}
}

// maskWords sets dst[i] to src[i]&keep ^ flip.
func maskWords(dst, src []uint32, keep, flip uint32) {
	for i := maskVectors(dst, src[:len(dst)], keep, flip); i < len(dst); i++ {
		dst[i] = src[i]&keep ^ flip
	}
}

// leadingWithin counts the leading words that are from lo to lo+span.
func leadingWithin(list []uint32, lo, span uint32) int {
	n := withinVectors(list, lo, span)
	for n < len(list) && list[n]-lo <= span {
		n++
	}
	return n
}
