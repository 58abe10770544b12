package model

import (
	"math"
	"unsafe"

	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
)

// A program runs one operation at a time over a chunk, whose registers stay in the first-level cache.
const (
	chunk = 256
	lanes = 8
)

type (
	narrowRegister = [chunk]float32
	wideRegister   = [chunk]float64
)

// Machine runs a program, in the rounding mode of the calling thread. It serves one goroutine, and does not allocate.
type Machine struct {
	program *Program
	narrow  []*narrowRegister
	wide    []*wideRegister
	values  []float64 // of the constants
	filled  []int     // how much of each constant's register holds its value
}

// NewMachine returns a machine for p.
func NewMachine(p *Program) *Machine {
	n := len(p.Nodes)
	m := &Machine{p, make([]*narrowRegister, n), make([]*wideRegister, n), make([]float64, n), make([]int, n)}
	for i, node := range p.Nodes {
		m.values[i] = node.Value
		if node.Wide {
			m.wide[i] = new(wideRegister)
		} else {
			m.narrow[i] = new(narrowRegister)
		}
	}
	return m
}

// SetConstant changes the value of a Const node, for this machine only. The value must fit the node's type.
func (m *Machine) SetConstant(node int, value float64) {
	if m.values[node] != value {
		m.values[node], m.filled[node] = value, 0
	}
}

// Run sets out[i] to the result for in[i]. The two may be the same slice.
func (m *Machine) Run(in, out []uint32) {
	out = out[:len(in)]
	switch y := &m.program.Nodes[m.program.Result]; y.Op {
	case Input:
		copy(out, in)
	case Quiet:
		for i, x := range in {
			out[i] = x | number.QuietBit
		}
	case Bits:
		kernel.Fill(out, y.Bits)
	default:
		for len(in) > 0 {
			n := copy(patterns(m.narrow[0]), in)
			m.compute(n)
			copyWithDefaultNaN(out[:n], patterns(m.narrow[m.program.Result]))
			in, out = in[n:], out[n:]
		}
	}
}

func patterns(r *narrowRegister) []uint32 { return (*[chunk]uint32)(unsafe.Pointer(r))[:] }

func copyWithDefaultNaN(dst, src []uint32) {
	for i, y := range src[:len(dst)] {
		if y&^number.SignBit > number.Infinity {
			y = number.QuietNaN
		}
		dst[i] = y
	}
}

func (m *Machine) compute(n int) {
	n = (n + lanes - 1) &^ (lanes - 1)
	for i := 1; i < len(m.program.Nodes); i++ {
		node := &m.program.Nodes[i]
		if node.Op == Const {
			m.broadcast(i, n)
			continue
		}
		// Operations with fewer than three arguments ignore the repeats.
		a, b, c := node.Args[0], node.Args[len(node.Args)/2], node.Args[len(node.Args)-1]
		switch {
		case node.Op == Widen:
			convert(m.wide[i][:n], m.narrow[a][:n])
		case node.Op == Narrow:
			convert(m.narrow[i][:n], m.wide[a][:n])
		case node.Op == Chop:
			dst := patterns(m.narrow[i])[:n]
			for j, v := range patterns(m.narrow[a])[:n] {
				if v&^number.SignBit <= number.Infinity { // a NaN must stay one
					v &= node.Bits
				}
				dst[j] = v
			}
		case node.Wide:
			operate(node.Op, m.wide[i][:n], m.wide[a][:], m.wide[b][:], m.wide[c][:], math.FMA)
		case !operateVector(node.Op, m.narrow[i], m.narrow[a], m.narrow[b], m.narrow[c], n):
			operate(node.Op, m.narrow[i][:n], m.narrow[a][:], m.narrow[b][:], m.narrow[c][:], fma32)
		}
	}
}

func (m *Machine) broadcast(i, n int) {
	if m.filled[i] >= n {
		return
	}
	if m.wide[i] != nil {
		kernel.Fill(m.wide[i][:n], m.values[i])
	} else {
		kernel.Fill(m.narrow[i][:n], float32(m.values[i]))
	}
	m.filled[i] = n
}

type float interface{ float32 | float64 }

func convert[To, From float](dst []To, src []From) {
	for i, v := range src[:len(dst)] {
		dst[i] = To(v)
	}
}

func operate[T float](op Op, dst, a, b, c []T, fma func(a, b, c T) T) {
	a, b, c = a[:len(dst)], b[:len(dst)], c[:len(dst)]
	switch op {
	case Add:
		for i := range dst {
			dst[i] = a[i] + b[i]
		}
	case Sub:
		for i := range dst {
			dst[i] = a[i] - b[i]
		}
	case Mul:
		for i := range dst {
			dst[i] = a[i] * b[i]
		}
	case Div:
		for i := range dst {
			dst[i] = a[i] / b[i]
		}
	case Neg:
		for i := range dst {
			dst[i] = -a[i]
		}
	case Abs:
		for i := range dst {
			dst[i] = T(math.Abs(float64(a[i])))
		}
	case Sqrt:
		for i := range dst {
			dst[i] = T(math.Sqrt(float64(a[i])))
		}
	case FMA:
		for i := range dst {
			dst[i] = fma(a[i], b[i], c[i])
		}
	}
}

// fma32 rounds a*b + c once. The product is exact in float64. If the sum is not, and lands where it could pass for a
// float32 tie, it is moved one step toward the true sum.
func fma32(a, b, c float32) float32 {
	product, addend := float64(float64(a)*float64(b)), float64(c)
	sum := product + addend
	bits := math.Float64bits(sum)
	if bits<<36 == 0 {
		part := sum - product
		lost := (product - (sum - part)) + (addend - part)
		switch {
		case lost > 0 && sum > 0, lost < 0 && sum < 0:
			bits++
		case lost > 0, lost < 0:
			bits--
		}
	}
	return float32(math.Float64frombits(bits))
}
