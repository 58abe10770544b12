package model

import (
	"slices"

	"everyfloat.example/everyfloat/internal/fenv"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// Machine runs a program, in the rounding mode of the calling thread. It serves one goroutine, and does not allocate.
type Machine struct {
	program   *Program
	context   *machineContext
	registers []register // by node
	code      []instruction
	constants []constant
	filled    int // how much of every constant's register holds its value
	last      int // how many inputs the last chunk had
}

// machineContext is what the machines of one goroutine share.
type machineContext struct {
	mode  ranges.Mode
	calls map[*Callee]loop // one for each routine is enough, since none calls itself
}

type instruction struct {
	run          loop
	dst, a, b, c register
}

type constant struct {
	node int
	Number
}

// NewMachine returns a machine for p.
func NewMachine(p *Program) *Machine { return new(machineContext).machine(p, true) }

func (c *machineContext) machine(p *Program, keepWide bool) *Machine {
	m := &Machine{program: p, context: c, registers: allocate(p, keepWide), code: make([]instruction, 0, len(p.Nodes))}
	for i, node := range p.Nodes {
		run := node.Op.run
		switch node.Op {
		case Input, Quiet, Bits:
			continue
		case Const, Volatile:
			m.constants = append(m.constants, constant{i, node.Number})
			continue
		case Lookup:
			run = node.Table.run
		case Call:
			run = c.call(node.Routine)
		default:
			if vector := vectorLoops[node.Op]; vector != nil {
				run = vector
			}
		}
		// Operations with fewer than three arguments ignore the repeats.
		r, args := m.registers, node.Args
		m.code = append(m.code, instruction{run, r[i], r[args[0]], r[args[len(args)/2]], r[args[len(args)-1]]})
	}
	return m
}

// allocate gives each node a register. A value that is no longer needed gives up its own, which keeps them in the cache.
func allocate(p *Program, keepWide bool) []register {
	lastUse := make([]int, len(p.Nodes))
	for i, node := range p.Nodes {
		for _, arg := range node.Args {
			lastUse[arg] = i
		}
	}
	var free []int
	slots, count := make([]int, len(p.Nodes)), 0
	kept := func(i int) bool {
		return len(p.Nodes[i].Args) == 0 || i == p.Result || keepWide && p.Nodes[i].Type == Float64
	}
	for i, node := range p.Nodes {
		if len(free) > 0 && len(node.Args) > 0 {
			slots[i], free = free[len(free)-1], free[:len(free)-1]
		} else {
			slots[i] = count
			count++
		}
		for k, arg := range node.Args {
			if lastUse[arg] == i && !kept(arg) && !slices.Contains(node.Args[:k], arg) {
				free = append(free, slots[arg])
			}
		}
	}
	// The extra cache line spreads the registers over the cache's sets.
	memory, registers := make([][Chunk + 8]uint64, count), make([]register, len(slots))
	for i, slot := range slots {
		registers[i] = register(&memory[slot])
	}
	return registers
}

func (c *machineContext) call(r *Callee) loop {
	if run, ok := c.calls[r]; ok {
		return run
	}
	var run loop
	if r.Program == nil {
		e := c.evaluator(r.Pieces, r.Exceptions)
		run = func(dst, a, _, _ register, n int) { e.Run(view[uint32](a, n), view[uint32](dst, n)) }
	} else {
		m := c.machine(r.Program, false)
		run = func(dst, a, _, _ register, n int) {
			copy(m.bytes(0, n), view[byte](a, 8*n))
			m.compute(n)
			copy(view[byte](dst, 8*n), m.bytes(r.Program.Result, n))
		}
	}
	if c.calls == nil {
		c.calls = map[*Callee]loop{}
	}
	c.calls[r] = run
	return run
}

func (m *Machine) bytes(node, n int) []byte {
	if m.program.Nodes[node].Type == Float32 {
		return view[byte](m.registers[node], 4*n)
	}
	return view[byte](m.registers[node], 8*n)
}

// SetConstant changes the value of a float Const node, for this machine only. The value must fit the node's type.
func (m *Machine) SetConstant(node int, value float64) {
	for i := range m.constants {
		if c := &m.constants[i]; c.node == node && c.Value != value {
			c.Value = value
			m.broadcast(c, m.filled)
		}
	}
}

// Wide returns the values of a float64 node in the last Run, which had at most [Chunk] inputs. The next Run overwrites them.
func (m *Machine) Wide(node int) []float64 { return view[float64](m.registers[node], m.last) }

// RunIn is [Machine.Run] in a rounding mode, which also says which exceptions of routines apply.
func (m *Machine) RunIn(mode ranges.Mode, in, out []uint32) error {
	m.context.mode = mode
	return fenv.Run(fenv.State{Mode: mode}, func() { m.Run(in, out) })
}

// Run sets out[i] to the result for in[i]. The two may be the same slice.
func (m *Machine) Run(in, out []uint32) {
	out = out[:len(in)]
	switch y := &m.program.Nodes[m.program.Result]; y.Op {
	case Input:
		copy(out, in)
	case Quiet:
		maskWords(out, in, ^uint32(number.QuietBit), number.QuietBit)
	case Bits:
		kernel.Fill(out, uint32(y.Int))
	default:
		for len(in) > 0 {
			m.last = copy(view[uint32](m.registers[0], Chunk), in)
			// The spare lanes repeat an input, so that they take no other piece of a routine, and no slow path of the CPU.
			n := (m.last + lanes - 1) &^ (lanes - 1)
			kernel.Fill(view[uint32](m.registers[0], n)[m.last:], in[m.last-1])
			m.compute(n)
			results := view[uint32](m.registers[m.program.Result], n)
			kernel.MakeNaNsAlike(number.Float32, results)
			copy(out, results[:m.last])
			in, out = in[m.last:], out[m.last:]
		}
	}
}

func (m *Machine) compute(n int) {
	if m.filled < n {
		m.filled = n
		for i := range m.constants {
			m.broadcast(&m.constants[i], n)
		}
	}
	for i := range m.code {
		in := &m.code[i]
		in.run(in.dst, in.a, in.b, in.c, n)
	}
}

func (m *Machine) broadcast(c *constant, n int) {
	switch r := m.registers[c.node]; m.program.Nodes[c.node].Type {
	case Float32:
		kernel.Fill(view[float32](r, n), float32(c.Value))
	case Float64:
		kernel.Fill(view[float64](r, n), c.Value)
	case Int:
		kernel.Fill(view[int64](r, n), c.Int)
	}
}
