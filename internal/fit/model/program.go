package model

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/text/expression"
	"everyfloat.example/everyfloat/internal/text/words"
)

// Op is one operation. Each rounds at most once.
type Op uint8

// The operations. Quiet and Bits make a whole result, and never feed arithmetic.
const (
	Input Op = iota
	Const
	Add
	Sub
	Mul
	Div
	Neg
	Abs
	Sqrt
	FMA
	Chop // keeps the bits of a float32 that are in Node.Bits
	Widen
	Narrow
	Quiet // the input with its quiet bit set
	Bits  // Node.Bits
)

// Node is one value of a program.
type Node struct {
	Op    Op
	Wide  bool    // a float64, not a float32
	Args  []int   // earlier nodes
	Value float64 // of a Const
	Bits  uint32
	Name  string // of the step that it ends, if any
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

const maxNodes = 512

var (
	stepName  = words.Pattern(`^[A-Za-z][A-Za-z0-9_]{0,30}$`)
	operators = map[string]Op{"+": Add, "-": Sub, "*": Mul, "/": Div}
	functions = map[string]struct {
		op   Op
		args int
	}{
		"abs": {Abs, 1}, "sqrt": {Sqrt, 1}, "fma": {FMA, 3}, "chop": {Chop, 2},
		"float64": {Widen, 1}, "float32": {Narrow, 1}, "quiet": {Quiet, 1}, "bits": {Bits, 1},
	}
)

// operand is a node, or a number that takes the type of whatever it meets.
type operand struct {
	node   int
	number string
	name   string
}

type compiler struct {
	Program
	steps  map[string]operand
	unused map[string]bool
}

// Compile reads lines of the form "name = expression". The input is x, and the last step gives the result, y.
func Compile(steps string) (*Program, error) {
	c := compiler{steps: map[string]operand{"x": {}}, unused: map[string]bool{}}
	c.Nodes = []Node{{Op: Input, Name: "x"}}
	last := ""
	for line := range strings.Lines(steps) {
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		var err error
		if last, err = c.step(line); err != nil {
			return nil, fmt.Errorf("step %.60q: %w", line, err)
		}
	}
	if last != "y" {
		return nil, errors.New(`the last step must be "y = ..."`)
	}
	delete(c.unused, "y")
	if len(c.unused) > 0 {
		return nil, fmt.Errorf("step %s is never used", slices.Min(slices.Collect(maps.Keys(c.unused))))
	}
	var err error
	if c.Result, err = c.typed(c.steps["y"], false); err != nil {
		return nil, fmt.Errorf("y: %w", err)
	}
	if y := &c.Nodes[c.Result]; y.Op == Const {
		y.Op, y.Bits = Bits, math.Float32bits(float32(y.Value))
	}
	return &c.Program, nil
}

func (c *compiler) step(line string) (name string, err error) {
	name, text, ok := strings.Cut(line, "=")
	name = strings.TrimSpace(name)
	switch _, taken := c.steps[name]; {
	case !ok || !stepName().MatchString(name):
		return "", errors.New(`it is not of the form "name = expression"`)
	case token.IsKeyword(name):
		return "", fmt.Errorf("the name %s is reserved", name)
	case taken:
		return "", fmt.Errorf("%s already has a value", name)
	}
	expr, err := expression.Parse(text)
	if err != nil {
		return "", fmt.Errorf("bad expression: %w", err)
	}
	v, err := c.expression(expr)
	if err != nil {
		return "", err
	}
	if len(c.Nodes) > maxNodes {
		return "", fmt.Errorf("a piece may have at most %d operations and constants", maxNodes)
	}
	if v.number != "" {
		v.name = cmp.Or(v.name, name)
	} else if c.Nodes[v.node].Name == "" {
		c.Nodes[v.node].Name = name
	}
	c.steps[name], c.unused[name] = v, true
	return name, nil
}

func (c *compiler) expression(e *expression.Node) (operand, error) {
	switch e.Kind {
	case expression.Number:
		return operand{number: e.Text}, nil
	case expression.Name:
		v, ok := c.steps[e.Text]
		if !ok {
			return v, words.Unknown("name", e.Text, slices.Sorted(maps.Keys(c.steps)))
		}
		delete(c.unused, e.Text)
		return v, nil
	case expression.Call:
		f, ok := functions[e.Text]
		if !ok {
			return operand{}, words.Unknown("operation", e.Text, slices.Sorted(maps.Keys(functions)))
		}
		if len(e.Args) != f.args {
			return operand{}, fmt.Errorf("%s takes %d arguments, not %d", e.Text, f.args, len(e.Args))
		}
		return c.apply(f.op, e.Args...)
	}
	switch op, ok := operators[e.Text]; {
	case ok && len(e.Args) == 2:
		return c.apply(op, e.Args...)
	case e.Text == "-":
		return c.apply(Neg, e.Args...)
	}
	return operand{}, errors.New("an expression holds only numbers, names, + - * / and calls")
}

func (c *compiler) apply(op Op, exprs ...*expression.Node) (operand, error) {
	args := make([]operand, len(exprs))
	for i, e := range exprs {
		var err error
		if args[i], err = c.expression(e); err != nil {
			return operand{}, err
		}
		if op := c.Nodes[args[i].node].Op; op == Quiet || op == Bits {
			return operand{}, errors.New("quiet and bits give a whole result, and cannot be computed with")
		}
	}
	node, first := Node{Op: op}, args[0]
	switch {
	case op == Neg && first.number != "":
		return operand{number: strings.TrimPrefix("-"+first.number, "--")}, nil
	case op == Bits:
		bits, err := strconv.ParseUint(first.number, 0, 32)
		if err != nil {
			return operand{}, errors.New("bits takes a 32-bit pattern, such as 0xffc00000")
		}
		return c.add(Node{Op: Bits, Bits: uint32(bits)}), nil
	case op == Quiet && first != operand{}:
		return operand{}, errors.New("quiet takes x itself")
	case op == Chop:
		kept, err := strconv.Atoi(args[1].number)
		if err != nil || kept < 2 || kept > 23 {
			return operand{}, errors.New("chop keeps from 2 to 23 significant bits")
		}
		node.Bits, args = ^uint32(0)<<(24-kept), args[:1]
	}
	return c.arithmetic(node, args)
}

func (c *compiler) arithmetic(node Node, args []operand) (operand, error) {
	variable := slices.IndexFunc(args, func(v operand) bool { return v.number == "" })
	if variable < 0 {
		// A compiler would fold it, in a precision and rounding mode of its own.
		return operand{}, errors.New("an operation on constants alone; write its result")
	}
	wide := c.Nodes[args[variable].node].Wide
	node.Wide = wide
	switch node.Op {
	case Widen, Chop:
		wide, node.Wide = false, node.Op == Widen
	case Narrow:
		wide, node.Wide = true, false
	}
	for _, v := range args {
		i, err := c.typed(v, wide)
		if err != nil {
			return operand{}, err
		}
		node.Args = append(node.Args, i)
	}
	return c.add(node), nil
}

// typed returns the node of v, which must be of the given width. A number is rounded to it.
func (c *compiler) typed(v operand, wide bool) (int, error) {
	size := 32
	if wide {
		size = 64
	}
	if v.number == "" {
		if c.Nodes[v.node].Wide != wide {
			return 0, fmt.Errorf("a float%d is needed here; convert with float32(...) or float64(...)", size)
		}
		return v.node, nil
	}
	value, err := strconv.ParseFloat(v.number, size)
	if err != nil {
		return 0, fmt.Errorf("%.40s is not a float%d; write it in decimal, or as in 0x1.8p-3", v.number, size)
	}
	if value == 0 && math.Signbit(value) {
		return 0, errors.New("a constant cannot be -0; as a result, write bits(0x80000000)")
	}
	for i, n := range c.Nodes {
		if n.Op == Const && n.Wide == wide && n.Value == value && n.Name == v.name {
			return i, nil
		}
	}
	return c.add(Node{Op: Const, Wide: wide, Value: value, Name: v.name}).node, nil
}

func (c *compiler) add(n Node) operand {
	c.Nodes = append(c.Nodes, n)
	return operand{node: len(c.Nodes) - 1}
}
