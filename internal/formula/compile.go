// Package formula encloses the value of a user's formula in x, at one input or along a run of them.
//
// Balls alone cannot say on which side of a float32 a value lies when it is that float32 plus a trace, or when it is beyond
// their exponents, or after it has cancelled. So each value also has an exact part, and an exponent of its own. What still
// cannot be told comes out as a wide ball or as unknown, and never as a wrong one.
package formula

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/ball"
	"everyfloat.example/everyfloat/internal/text/expression"
	"everyfloat.example/everyfloat/internal/text/words"
)

// The limits on a formula as it is typed.
const (
	MaxOperations = 256
	MaxDepth      = 64
	// MaxExponent bounds the exponent that is written in a number.
	MaxExponent = 1000
)

// Function is what the oracle knows of a function that a formula may call.
type Function struct {
	// Exact gives the results that are float64s, or some of them, and those for zeros and infinities.
	Exact func(x float64) (y float64, ok bool)
	// Ball serves a function that this package does not define.
	Ball func(ball.Real) ball.Real
}

// Formula is a compiled formula. It is safe to share.
type Formula struct {
	nodes     []node // each after its arguments
	root      int
	constants []value // of the nodes that do not vary
}

type node struct {
	op       string // an operator, "x", "number", "where", "call", or a primitive's name
	args     [3]int
	varies   bool // with x
	number   *exact
	special  float64
	function *Function
	nearZero func(*Evaluator, value) value
}

const (
	opNegate = "negate"
	opCall   = "call" // of a Function on its first argument. The second is its definition.
	opBall   = "ball"
)

type compiler struct {
	Formula
	library map[string]*Function
	made    map[string]int
}

// scope is the meaning of x, and the function that is being defined if any.
type scope struct {
	x        int
	defining string
}

// Compile reads a formula. The library's keys are names without C's final f.
func Compile(text string, library map[string]*Function) (*Formula, error) {
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("it is empty")
	}
	// Go would end the expression at a new line, and drop what looks like a comment.
	tree, err := expression.Parse(strings.Join(strings.Fields(slashes().ReplaceAllStringFunc(text, spaced)), " "))
	if err != nil {
		if strings.Contains(text, "?") || strings.Contains(text, "if") {
			err = fmt.Errorf("%w\nwrite a conditional as where(x < 0, a, b)", err)
		}
		return nil, err
	}
	if operations, depth := measure(tree); operations > MaxOperations {
		return nil, fmt.Errorf("it has %d operations; the limit is %d", operations, MaxOperations)
	} else if depth > MaxDepth {
		return nil, fmt.Errorf("its operations are nested %d deep; the limit is %d", depth, MaxDepth)
	}
	c := compiler{library: library, made: map[string]int{}}
	if c.root, err = c.number(tree, scope{x: c.add(node{op: "x", varies: true})}); err != nil {
		return nil, err
	}
	c.foldConstants()
	return &c.Formula, nil
}

var slashes = words.Pattern(`/[/*^]+`)

func spaced(text string) string { return strings.Join(strings.Split(text, ""), " ") }

func measure(n *expression.Node) (operations, depth int) {
	for _, arg := range n.Args {
		o, d := measure(arg)
		operations, depth = operations+o, max(depth, d+1)
	}
	return operations + min(len(n.Args), 1), depth
}

// add returns the index of a node, which it makes unless an equal one exists.
func (c *compiler) add(n node, args ...int) int {
	copy(n.args[:], args)
	for _, arg := range args {
		n.varies = n.varies || c.nodes[arg].varies
	}
	key := fmt.Sprintf("%s %v %v %v %p", n.op, args, n.number.rational(), n.special, n.function)
	if _, ok := c.made[key]; !ok {
		c.made[key], c.nodes = len(c.nodes), append(c.nodes, n)
	}
	return c.made[key]
}

var comparisons = []string{"<", "<=", ">", ">=", "==", "!="}

func isConditional(op string) bool {
	return slices.Contains(comparisons, op) || op == "&&" || op == "||" || op == "!"
}

func isCondition(n *expression.Node) bool {
	return n.Kind == expression.Operator && isConditional(n.Text)
}

func (c *compiler) each(nodes []*expression.Node, s scope, compile func(*expression.Node, scope) (int, error)) (args []int, err error) {
	args = make([]int, len(nodes))
	for i, n := range nodes {
		if args[i], err = compile(n, s); err != nil {
			return nil, err
		}
	}
	return args, nil
}

func (c *compiler) condition(n *expression.Node, s scope) (int, error) {
	if !isCondition(n) {
		return 0, n.Errorf("a condition is needed, such as x < 0")
	}
	compile := c.condition
	if slices.Contains(comparisons, n.Text) {
		compile = c.number
	}
	args, err := c.each(n.Args, s, compile)
	return c.add(node{op: n.Text}, args...), err
}

func (c *compiler) number(n *expression.Node, s scope) (int, error) {
	switch {
	case n.Kind == expression.Number:
		return c.literal(n)
	case n.Kind == expression.Name:
		return c.name(n, s)
	case n.Kind == expression.Call:
		return c.call(n, s)
	case n.Kind == expression.Index:
		return 0, n.Errorf("a formula holds only numbers, names, operators and calls")
	case isCondition(n):
		return 0, n.Errorf("a condition is no number: use it as in where(0 < x && x < 1, a, b)")
	}
	args, err := c.each(n.Args, s, c.number)
	switch {
	case err != nil:
		return 0, err
	case len(args) == 1 && n.Text == "+":
		return args[0], nil
	case len(args) == 1 && n.Text == "-":
		return c.add(node{op: opNegate}, args...), nil
	case len(args) == 1 || arithmetic[n.Text] == nil:
		return 0, n.Errorf("%s is no operator of formulas, which have + - * / ^ and comparisons", n.Text)
	}
	return c.add(node{op: n.Text}, args...), nil
}

var writtenExponent = words.Pattern(`^(?:0[xX].*[pP]|[0-9._]*[eE])(.*)$`)

func (c *compiler) literal(n *expression.Node) (int, error) {
	if m := writtenExponent().FindStringSubmatch(n.Text); m != nil {
		if power, err := strconv.Atoi(m[1]); err != nil || max(power, -power) > MaxExponent {
			return 0, n.Errorf("a number's exponent may be at most %d", MaxExponent)
		}
	}
	r, ok := new(big.Rat).SetString(n.Text)
	if !ok {
		return 0, n.Errorf("%.40s is not a number", n.Text)
	}
	return c.add(node{op: "number", number: constant(r)}), nil
}

func (c *compiler) name(n *expression.Node, s scope) (int, error) {
	switch n.Text {
	case "x":
		return s.x, nil
	case "pi":
		return c.add(node{op: "pi", number: exactPi}), nil
	case "e":
		return c.add(node{op: "exp"}, c.add(node{op: "number", number: exactOne})), nil
	case "inf":
		return c.add(node{op: "number", special: math.Inf(1)}), nil
	case "nan":
		return c.add(node{op: "number", special: math.NaN()}), nil
	}
	if slices.Contains(c.functionNames(), n.Text) {
		return 0, n.Errorf("%s is a function, as in %[1]s(x)", n.Text)
	}
	return 0, n.Errorf("%w", words.Unknown("name", n.Text, []string{"x", "pi", "e", "inf", "nan"}))
}

// arities is the functions that take more than one argument.
var arities = map[string]int{"min": 2, "max": 2, "pow": 2, "where": 3}

func (c *compiler) functionNames() []string {
	names := slices.Concat(slices.Collect(maps.Keys(arities)), slices.Collect(maps.Keys(primitives)),
		slices.Collect(maps.Keys(definitions)), slices.Collect(maps.Keys(c.library)))
	slices.Sort(names)
	return slices.Compact(names)
}

func (c *compiler) call(n *expression.Node, s scope) (int, error) {
	name := n.Text
	if s.defining == "" {
		if names := c.functionNames(); !slices.Contains(names, name) {
			if name = strings.TrimSuffix(name, "f"); !slices.Contains(names, name) {
				return 0, n.Errorf("%w", words.Unknown("function", n.Text, names))
			}
		}
	}
	if wanted := max(arities[name], 1); len(n.Args) != wanted {
		return 0, n.Errorf("%s takes %s, not %d", n.Text, words.Plural(uint64(wanted), "argument"), len(n.Args))
	}
	if name == "where" {
		condition, err := c.condition(n.Args[0], s)
		if err != nil {
			return 0, err
		}
		branches, err := c.each(n.Args[1:], s, c.number)
		return c.add(node{op: name}, append([]int{condition}, branches...)...), err
	}
	args, err := c.each(n.Args, s, c.number)
	switch {
	case err != nil:
		return 0, err
	case len(args) > 1:
		return c.add(node{op: name}, args...), nil
	case name == s.defining:
		return c.ballOf(name, args[0]), nil
	}
	return c.apply(name, args[0])
}

// apply calls a function of one argument.
func (c *compiler) apply(name string, arg int) (body int, err error) {
	key := fmt.Sprint(name, " of ", arg)
	if made, ok := c.made[key]; ok {
		return made, nil
	}
	inner := c.nodes[arg]
	for inner.op == opCall {
		inner = c.nodes[inner.args[1]]
	}
	switch {
	case name == "exp" && inner.op == "log": // which keeps tanh(log 2) the 3/5 that it is
		body, err = c.define("where(x < 0, nan, abs(x))", scope{inner.args[0], name})
	case primitives[name] != nil:
		body = c.add(node{op: name}, arg)
	case definitions[name] != "":
		body, err = c.define(definitions[name], scope{arg, name})
	default:
		body = c.ballOf(name, arg)
	}
	if f := c.library[name]; f != nil {
		body = c.add(node{op: opCall, function: f}, arg, body)
	}
	c.made[key] = body
	return body, err
}

func (c *compiler) ballOf(name string, arg int) int {
	return c.add(node{op: opBall, function: c.library[name], nearZero: nearZero[name]}, arg)
}

func (c *compiler) define(definition string, s scope) (int, error) {
	tree, err := expression.Parse(definition)
	if err != nil {
		return 0, err
	}
	return c.number(tree, s)
}
