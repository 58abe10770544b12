package model

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Number is a constant. Its type says which field holds it.
type Number struct {
	Value float64
	Int   int64
}

// parseNumber rounds a float to nearest. An integer in hex may use all 64 bits.
func parseNumber(text string, t Type) (Number, error) {
	if t == Int {
		digits, negative := strings.CutPrefix(text, "-")
		base, size := 10, 63
		if hex, ok := strings.CutPrefix(strings.ToLower(digits), "0x"); ok {
			digits, base, size = hex, 16, 64
		}
		i, err := strconv.ParseUint(digits, base, size)
		if err != nil {
			return Number{}, fmt.Errorf("%.40s is not an int; write it in decimal, or as in 0x7fffff", text)
		}
		if negative {
			i = -i
		}
		return Number{Int: int64(i)}, nil
	}
	size := 64
	if t == Float32 {
		size = 32
	}
	v, err := strconv.ParseFloat(text, size)
	if err != nil || math.IsInf(v, 0) || math.IsNaN(v) {
		return Number{}, fmt.Errorf("%.40s is not a %v; write it in decimal, or as in 0x1.8p-3", text, t)
	}
	return Number{Value: v}, nil
}

// Node is one value of a program.
type Node struct {
	Op   *Op
	Type Type
	Args []int  // earlier nodes
	Name string // of the step that it ends, if any

	Number          // of a Const, Volatile or Bits
	Table   *Array  // of a Lookup
	Routine *Callee // of a Call
}

// Program is straight-line code. Node 0 is the input.
type Program struct {
	Nodes  []Node
	Result int
}

// Computes reports whether p does arithmetic. If it does, every NaN that it gives is [number.QuietNaN].
func (p *Program) Computes() bool {
	op := p.Nodes[p.Result].Op
	return op != Input && op != Quiet && op != Bits
}

// work counts the nodes that one input passes through at most, with those of routines.
func (p *Program) work() int {
	work := len(p.Nodes)
	for _, n := range p.Nodes {
		if n.Op == Call {
			work += n.Routine.work
		}
	}
	return work
}

var format1Operations = strings.Fields("x number quiet bits + - * / abs sqrt fma chop float32 float64")

// needsFormat2 reports whether p has an operation that format 1 lacks. Any integer but chop's comes from one.
func (p *Program) needsFormat2() bool {
	return slices.ContainsFunc(p.Nodes, func(n Node) bool { return !slices.Contains(format1Operations, n.Op.Name) })
}
