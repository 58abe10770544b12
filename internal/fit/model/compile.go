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

const (
	maxNodes = 1024
	maxWork  = 8192
)

var stepName = words.Pattern(`^[A-Za-z][A-Za-z0-9_]{0,30}$`)

// overloads has the rows of each operation and function, by name.
var overloads = func() map[string][]*Op {
	byName := map[string][]*Op{}
	for _, op := range operations {
		byName[op.Name] = append(byName[op.Name], op)
	}
	for _, op := range []*Op{Volatile, Quiet, Bits} {
		byName[op.Name] = []*Op{op}
	}
	return byName
}()

// operand is a node, or else a number or a choice of numbers, which takes the type of whatever it meets.
type operand struct {
	node   int
	number string
	choice *choice
	name   string
}

type choice struct {
	args  []operand
	nodes map[Type]int
}

func (v operand) untyped() bool { return v.number != "" || v.choice != nil }

type compiler struct {
	Program
	scope  *Scope
	steps  map[string]operand
	unused map[string]bool
}

// Compile reads lines of the form "name = expression". The input is x, and the last step gives the result, y.
func Compile(steps string, shared Shared) (*Program, error) {
	s, err := NewScope(shared)
	if err != nil {
		return nil, err
	}
	return s.Compile(steps)
}

// Compile is like the function [Compile]. Several goroutines may call it at once.
func (s *Scope) Compile(steps string) (*Program, error) {
	c, err := s.read(steps, Float32)
	if err != nil {
		return nil, err
	}
	if err := c.finish(Float32); err != nil {
		return nil, err
	}
	if y := &c.Nodes[c.Result]; y.Op == Const {
		y.Op, y.Int = Bits, int64(math.Float32bits(float32(y.Value)))
	}
	return &c.Program, nil
}

// compileRoutine is Compile for an input of the given type, and a result of any.
func (s *Scope) compileRoutine(steps string, input Type) (*Program, error) {
	c, err := s.read(steps, input)
	if err != nil {
		return nil, err
	}
	result := input
	if y := c.steps["y"]; !y.untyped() {
		if err := c.computable(y); err != nil {
			return nil, err
		}
		result = c.Nodes[y.node].Type
	}
	return &c.Program, c.finish(result)
}

func (s *Scope) read(steps string, input Type) (*compiler, error) {
	c := &compiler{scope: s, steps: map[string]operand{"x": {}}, unused: map[string]bool{}}
	c.Nodes = append(make([]Node, 0, 32), Node{Op: Input, Type: input, Name: "x"})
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
		return nil, fmt.Errorf("step %s is never used; use it or remove it", slices.Min(slices.Collect(maps.Keys(c.unused))))
	}
	return c, nil
}

func (c *compiler) finish(result Type) (err error) {
	if c.Result, err = c.typed(c.steps["y"], result); err != nil {
		return fmt.Errorf("y: %w", err)
	}
	if c.work() > maxWork {
		return fmt.Errorf("with the routines that they call, steps may take at most %d operations", maxWork)
	}
	return c.checkSize()
}

func (c *compiler) checkSize() error {
	if len(c.Nodes) > maxNodes {
		return fmt.Errorf("steps may have at most %d operations and constants", maxNodes)
	}
	return nil
}

func (c *compiler) step(line string) (name string, err error) {
	name, text, ok := strings.Cut(line, "=")
	name = strings.TrimSpace(name)
	switch _, taken := c.steps[name]; {
	case !ok || !stepName().MatchString(name):
		return "", errors.New(`it is not of the form "name = expression"`)
	case token.IsKeyword(name):
		return "", fmt.Errorf("the name %s is reserved; choose another", name)
	case taken:
		return "", fmt.Errorf("%s already has a value; give this step another name", name)
	}
	expr, err := expression.Parse(text)
	if err != nil {
		return "", fmt.Errorf("bad expression: %w", err)
	}
	v, err := c.expression(expr)
	if err != nil {
		return "", err
	}
	if v.untyped() {
		v.name = cmp.Or(v.name, name)
	} else if c.Nodes[v.node].Name == "" {
		c.Nodes[v.node].Name = name
	}
	c.steps[name], c.unused[name] = v, true
	return name, c.checkSize()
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
	}
	args := make([]operand, len(e.Args))
	for i, arg := range e.Args {
		var err error
		if args[i], err = c.expression(arg); err != nil {
			return operand{}, err
		}
		if err := c.computable(args[i]); err != nil {
			return operand{}, err
		}
	}
	if e.Kind == expression.Index {
		return c.lookUp(e.Text, args[0])
	}
	if r, ok := c.scope.routines[e.Text]; ok {
		return c.call(r, args)
	}
	ops := overloads[e.Text]
	if len(ops) == 0 && e.Kind == expression.Call {
		known := slices.Concat(slices.Collect(maps.Keys(overloads)), slices.Collect(maps.Keys(c.scope.routines)))
		slices.Sort(known)
		return operand{}, words.Unknown("operation", e.Text, slices.DeleteFunc(known, func(s string) bool { return !stepName().MatchString(s) }))
	}
	if len(ops) > 0 && ops[0].Types == "" {
		return c.special(ops[0], args)
	}
	switch {
	case slices.ContainsFunc(ops, func(op *Op) bool { return op.arity() == len(args) }):
		return c.apply(e.Text, args)
	case e.Kind == expression.Call:
		return operand{}, wrongCount(e.Text, ops[0].arity(), args)
	}
	return operand{}, errors.New("an expression holds only numbers, names, + - * / & | << >>, comparisons, tables and calls")
}

func wrongCount(name string, want int, args []operand) error {
	return fmt.Errorf("%s takes %s, not %d", name, words.Plural(uint64(want), "argument"), len(args))
}

func (c *compiler) computable(v operand) error {
	if op := c.Nodes[v.node].Op; op == Quiet || op == Bits {
		return errors.New("quiet and bits give the whole result of a piece, and cannot be computed with")
	}
	return nil
}

func (c *compiler) special(op *Op, args []operand) (operand, error) {
	if len(args) != 1 {
		return operand{}, wrongCount(op.Name, 1, args)
	}
	node := Node{Op: op, Type: Float32}
	switch arg := args[0]; {
	case op == Bits:
		bits, err := strconv.ParseUint(arg.number, 0, 32)
		if err != nil {
			return operand{}, errors.New("bits takes a 32-bit pattern, such as 0xffc00000")
		}
		node.Int = int64(bits)
	case op == Quiet && arg != operand{}:
		return operand{}, errors.New("quiet takes x itself")
	case op == Volatile && arg.number == "":
		return operand{}, errors.New("volatile takes a number")
	case op == Volatile:
		var err error
		if node.Number, err = parseConstant(arg.number, Float32); err != nil {
			return operand{}, err
		}
	}
	return c.add(node), nil
}

func (c *compiler) lookUp(name string, index operand) (operand, error) {
	table, ok := c.scope.tables[name]
	if !ok {
		return operand{}, words.Unknown("table", name, slices.Sorted(maps.Keys(c.scope.tables)))
	}
	inRange := func(i int) bool { return c.Nodes[i].Op == Const && uint64(c.Nodes[i].Int) < uint64(len(table.Numbers)) }
	if n := c.Nodes[index.node]; n.Op.Name != "&" || !slices.ContainsFunc(n.Args, inRange) {
		return operand{}, fmt.Errorf("an index of %s must be of the form i & MASK, with a MASK under %d", name, len(table.Numbers))
	}
	return c.add(Node{Op: Lookup, Type: table.Type, Args: []int{index.node}, Table: table}), nil
}

// A compiler would fold it, in a precision and rounding mode of its own.
var errConstants = errors.New("an operation on constants alone; write its result")

func (c *compiler) call(r *Callee, args []operand) (operand, error) {
	if len(args) != 1 {
		return operand{}, wrongCount(r.Name, 1, args)
	}
	if args[0].number != "" {
		return operand{}, errConstants
	}
	arg, err := c.typed(args[0], r.Input)
	if err != nil {
		return operand{}, err
	}
	return c.add(Node{Op: Call, Type: r.Result, Args: []int{arg}, Routine: r}), nil
}

func (c *compiler) apply(name string, args []operand) (operand, error) {
	switch {
	case name == "-" && len(args) == 1 && args[0].number != "":
		return operand{number: strings.TrimPrefix("-"+args[0].number, "--")}, nil
	case name == "chop":
		kept, err := strconv.Atoi(args[1].number)
		if err != nil || kept < 2 || kept > 23 {
			return operand{}, errors.New("chop keeps from 2 to 23 significant bits")
		}
		args[1] = operand{number: fmt.Sprint(^uint32(0) << (24 - kept))}
	case name == "where" && args[0].number != "":
		return operand{}, errors.New("the condition of where cannot be a number")
	case name == "where" && args[1].untyped() && args[2].untyped():
		return operand{choice: &choice{args, map[Type]int{}}}, nil
	}
	if !slices.ContainsFunc(args, func(v operand) bool { return !v.untyped() }) {
		if slices.ContainsFunc(args, func(v operand) bool { return v.choice != nil }) {
			return operand{}, errors.New("a choice of two numbers takes the type of what it meets, and here it meets no value; combine it with one")
		}
		return operand{}, errConstants
	}
	// The row that suits the most leading arguments is the one meant, or gives the most useful error.
	var best *Op
	most := -1
	for _, op := range overloads[name] {
		if op.arity() != len(args) {
			continue
		}
		suited := 0
		for suited < len(args) && (args[suited].untyped() || c.Nodes[args[suited].node].Type == Type(op.Types[suited])) {
			suited++
		}
		if suited > most {
			best, most = op, suited
		}
	}
	return c.operate(best, args)
}

func (c *compiler) operate(op *Op, args []operand) (operand, error) {
	node := Node{Op: op, Type: Type(op.Types[len(args)]), Args: make([]int, len(args))}
	for k, v := range args {
		var err error
		if node.Args[k], err = c.typed(v, Type(op.Types[k])); err != nil {
			return operand{}, err
		}
	}
	switch last := c.Nodes[node.Args[len(args)-1]]; {
	case op.Name == "/" && node.Type == Int && (last.Op != Const || last.Int <= 0):
		return operand{}, errors.New("an int can be divided only by a positive number")
	case (op.Name == "<<" || op.Name == ">>") && (last.Op != Const || uint64(last.Int) > 63):
		return operand{}, errors.New("the count of a shift must be a number from 0 to 63")
	}
	return c.add(node), nil
}

// typed returns the node of v, which must be of type t. A number is rounded to it.
func (c *compiler) typed(v operand, t Type) (int, error) {
	switch {
	case v.choice != nil:
		return c.typedChoice(v, t)
	case v.number == "" && c.Nodes[v.node].Type != t:
		return 0, fmt.Errorf("%s is needed here; convert with float32(...), float64(...) or int(...)", articles[t])
	case v.number == "":
		return v.node, nil
	}
	value, err := parseConstant(v.number, t)
	if err != nil {
		return 0, err
	}
	for i := range c.Nodes {
		if n := &c.Nodes[i]; n.Op == Const && n.Type == t && n.Number == value && n.Name == v.name {
			return i, nil
		}
	}
	return c.add(Node{Op: Const, Type: t, Number: value, Name: v.name}).node, nil
}

var articles = map[Type]string{Float32: "a float32", Float64: "a float64", Int: "an int"}

func (c *compiler) typedChoice(v operand, t Type) (int, error) {
	if i, ok := v.choice.nodes[t]; ok {
		return i, nil
	}
	ops := overloads["where"]
	chosen, err := c.operate(ops[slices.IndexFunc(ops, func(op *Op) bool { return Type(op.Types[1]) == t })], v.choice.args)
	if err != nil {
		return 0, err
	}
	v.choice.nodes[t], c.Nodes[chosen.node].Name = chosen.node, v.name
	return chosen.node, nil
}

func parseConstant(text string, t Type) (Number, error) {
	n, err := parseNumber(text, t)
	if n.Value == 0 && math.Signbit(n.Value) {
		return n, errors.New("a constant cannot be -0; as a result, write bits(0x80000000)")
	}
	return n, err
}

func (c *compiler) add(n Node) operand {
	c.Nodes = append(c.Nodes, n)
	return operand{node: len(c.Nodes) - 1}
}
