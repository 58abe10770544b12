package model

import (
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// Evaluator runs a whole model. Like a [Machine], it serves one goroutine and does not allocate.
type Evaluator struct {
	parts []part
}

// part is a piece's own inputs, or their negatives.
type part struct {
	inputs          ranges.Interval
	machine         *Machine
	flipIn, flipOut uint32
}

// NewEvaluator returns an evaluator for m.
func NewEvaluator(m *Model) *Evaluator {
	var e Evaluator
	for _, p := range m.Pieces {
		machine := NewMachine(p.Program)
		e.parts = append(e.parts, part{inputs: p.Inputs, machine: machine})
		switch p.Symmetry {
		case Odd:
			e.parts = append(e.parts, part{p.Covers()[1], machine, number.SignBit, number.SignBit})
		case Even:
			e.parts = append(e.parts, part{p.Covers()[1], machine, number.SignBit, 0})
		}
	}
	return &e
}

func (p *part) holds(x uint32) bool { return uint64(x)-p.inputs.Lo < p.inputs.Count() }

// Run sets out[i] to the result for in[i], or to [number.QuietNaN] if no piece covers it. The two may be the same slice.
func (e *Evaluator) Run(in, out []uint32) {
	for len(in) > 0 {
		n := e.runLeading(in, out)
		in, out = in[n:], out[n:]
	}
}

// runLeading evaluates the leading inputs that share a part, and returns how many they are.
func (e *Evaluator) runLeading(in, out []uint32) int {
	for i := range e.parts {
		p := &e.parts[i]
		n := 0
		for n < len(in) && p.holds(in[n]) {
			out[n] = in[n] ^ p.flipIn
			n++
		}
		if n > 0 {
			p.finish(out[:n])
			return n
		}
	}
	out[0] = number.QuietNaN
	return 1
}

// Fill sets out[i] to the result for the pattern first+i.
func (e *Evaluator) Fill(first uint32, out []uint32) {
	for len(out) > 0 {
		n := e.fillLeading(first, out)
		first, out = first+uint32(n), out[n:]
	}
}

func (e *Evaluator) fillLeading(first uint32, out []uint32) int {
	for i := range e.parts {
		p := &e.parts[i]
		if !p.holds(first) {
			continue
		}
		out = out[:min(uint64(len(out)), p.inputs.Hi-uint64(first))]
		if y := p.machine.program.Nodes[p.machine.program.Result]; y.Op == Bits {
			kernel.Fill(out, y.Bits^p.flipOut)
			return len(out)
		}
		first ^= p.flipIn
		for j := range out {
			out[j] = first + uint32(j)
		}
		p.finish(out)
		return len(out)
	}
	out[0] = number.QuietNaN
	return 1
}

func (p *part) finish(values []uint32) {
	p.machine.Run(values, values)
	if flip := p.flipOut; flip != 0 {
		for i := range values {
			values[i] ^= flip
		}
	}
}
