package emit

import (
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/text/words"
)

// binding is how tightly an expression holds together. Go and C agree on the levels that are kept apart here.
type binding uint8

const (
	choice binding = iota
	comparison
	bitwise
	sum
	product
	prefixed // by a sign or a cast
	whole
)

var bindings = map[string]binding{
	"where": choice, "<": comparison, "<=": comparison, ">": comparison, ">=": comparison, "==": comparison, "!=": comparison,
	"&": bitwise, "|": bitwise, "<<": bitwise, ">>": bitwise, "+": sum, "-": sum, "*": product, "/": product,
}

// width is the C type of an integer expression. Only the last wraps, and the other two hold the model's signed value.
type width uint8

const (
	cInt width = iota
	cInt64
	cUint64
)

var widthNames = [...]string{"int", "int64_t", "uint64_t"}

type expression struct {
	text    string
	binding binding
	width   width
}

func (e expression) atLeast(b binding) string {
	if e.binding < b {
		return "(" + e.text + ")"
	}
	return e.text
}

func (e expression) as(w width) expression {
	if e.width == w {
		return e
	}
	return expression{"(" + widthNames[w] + ")" + e.atLeast(prefixed), prefixed, w}
}

// printer writes one program. A named step becomes a statement, and the rest nest inside those.
type printer struct {
	*language
	*model.Program
	values []expression // by node
}

// constantKey tells apart the named constants of a file.
type constantKey struct {
	name string
	kind model.Type
	model.Number
}

func keyOf(n model.Node) constantKey { return constantKey{n.Name, n.Type, n.Number} }

// steps returns statements, and then an expression for the result. The input is called x.
func (l *language) steps(program *model.Program, x string) (lines []string, result expression) {
	p := printer{l, program, make([]expression, len(program.Nodes))}
	p.values[0] = expression{text: x, binding: whole}
	locals := l.names.inner()
	var constants []string
	for i, n := range p.Nodes {
		if n.Op == model.Input {
			continue
		}
		e := p.expression(n)
		p.values[i] = e
		if n.Name == "" || i == p.Result {
			continue
		}
		name, global := l.globals[keyOf(n)]
		if !global || n.Op != model.Const {
			name = locals.claim(l.localName(n.Name))
			if n.Op == model.Const {
				constants = append(constants, l.declare(n, name, e))
			} else {
				lines = append(lines, l.declare(n, name, e))
			}
		}
		p.values[i] = expression{name, whole, e.width}
	}
	return append(constants, lines...), p.values[p.Result]
}

var shortName = words.Pattern(`^[a-z][0-9]*$`)

// localName marks a name that could be a macro on some platform. Plain C avoids only the macros that are known.
func (l *language) localName(name string) string {
	if l.dialect == defensiveC && !shortName().MatchString(name) {
		return name + "_"
	}
	return name
}

func (l *language) declare(n model.Node, name string, e expression) string {
	switch {
	case l.dialect == goCode && n.Op == model.Const:
		return fmt.Sprintf("const %s %s = %s", name, l.typeName(n.Type), e.text)
	case l.dialect == goCode:
		return name + " := " + e.text
	case n.Type == model.Int:
		return fmt.Sprintf("const %s %s = %s;", widthNames[e.width], name, e.text)
	}
	return fmt.Sprintf("const %s %s = %s;", l.typeName(n.Type), name, e.text)
}

func (l *language) constant(n model.Node) expression {
	e := expression{text: l.literal(n.Number, n.Type), binding: whole}
	if e.text[0] == '-' {
		e.binding = prefixed
	}
	if !isSmall(n.Int) {
		e.width = cUint64
	}
	return e
}

func (p *printer) expression(n model.Node) expression {
	args := make([]expression, len(n.Args))
	for k, i := range n.Args {
		args[k] = p.values[i]
	}
	e := expression{binding: whole, width: cUint64}
	switch {
	case n.Op == model.Const:
		return p.constant(n)
	case n.Op == model.Volatile && p.dialect == goCode:
		e.text = p.spell("$Variable(" + p.constant(n).text + ")")
	case n.Op == model.Volatile:
		return expression{text: p.spell("$at_run_time(" + p.constant(n).text + ")"), binding: whole}
	case n.Op == model.Lookup:
		e.text = p.globals[n.Table] + "[" + args[0].text + "]"
	case n.Op == model.Call:
		e.text = p.globals[n.Routine] + "(" + args[0].text + ")"
	case p.dialect == goCode:
		e = fill(p.spell(n.Op.Go), n.Op.Name, args)
	case p.dialect == plainC && n.Op.Name == "-" && len(args) == 1 && mayBeLoneFMA(p.Program, n.Args[0]):
		// Even with -frounding-math GCC makes one instruction of -fma(a, b, c), which swaps rounding up and down.
		e = expression{text: "-" + p.barrier(n.Type, args[0].text), binding: prefixed}
	default:
		e = p.operationInC(n, args)
	}
	// GCC fuses across casts and statements and ignores the pragma against it, so each result goes through a barrier.
	if p.dialect == defensiveC && n.Type != model.Int {
		return expression{text: p.barrier(n.Type, e.text), binding: whole}
	}
	return e
}

// mayBeLoneFMA reports whether a node's value can come straight from an fma, and is used at most once.
func mayBeLoneFMA(p *model.Program, node int) bool {
	uses := 0
	for _, n := range p.Nodes {
		for _, arg := range n.Args {
			uses += truth(arg == node)
		}
	}
	switch n := p.Nodes[node]; {
	case uses > 1:
		return false
	case n.Op == model.Call:
		steps := n.Routine.Program
		return steps == nil || mayBeLoneFMA(steps, steps.Result)
	case n.Op.Name == "where":
		return mayBeLoneFMA(p, n.Args[1]) || mayBeLoneFMA(p, n.Args[2])
	default:
		return n.Op.Name == "fma"
	}
}

func (l *language) barrier(t model.Type, value string) string {
	if t == model.Float32 {
		return l.spell("$f32(") + value + ")"
	}
	return l.spell("$f64(") + value + ")"
}

const signedSlot = "(int64_t)%s"

var slots = words.Pattern(`(\(int64_t\))?%s`)

// operationInC casts an integer only where its type would change the result, or draw a warning.
func (p *printer) operationInC(n model.Node, args []expression) expression {
	name, form, result := n.Op.Name, p.spell(n.Op.C), cUint64
	for k, slot := range slots().FindAllString(form, -1) {
		switch {
		case slot != signedSlot:
		case p.dialect == defensiveC && n.Type != model.Int:
			args[k] = expression{p.spell("$i64(") + args[k].as(cInt64).text + ")", whole, cInt64}
		case args[k].width == cUint64 || name == ">>":
			args[k] = args[k].as(cInt64)
		}
	}
	form = strings.ReplaceAll(form, signedSlot, "%s")
	values := args
	if name == "where" {
		if condition := p.Nodes[n.Args[0]].Op.Name; args[0].binding != whole && args[0].binding != comparison && condition != "&" {
			args[0] = expression{text: args[0].atLeast(sum) + " != 0", binding: comparison}
		}
		values = args[1:]
	}
	if last := p.Nodes[n.Args[len(args)-1]]; last.Type == model.Int {
		widest := slices.MaxFunc(values, func(a, b expression) int { return int(a.width) - int(b.width) }).width
		switch name {
		case "chop":
			args[1] = expression{text: fmt.Sprintf("%#x", last.Int), binding: whole}
		case "+", "-", "*", "<<":
			if name == "<<" {
				args[0] = args[0].as(cUint64)
			} else if widest != cUint64 {
				variable := truth(p.Nodes[n.Args[0]].Op == model.Const)
				args[variable] = args[variable].as(cUint64)
			}
		case "==", "!=", "where":
			for k := range values {
				if arg := p.Nodes[n.Args[len(args)-len(values)+k]]; widest == cUint64 && (arg.Op != model.Const || arg.Int < 0) {
					values[k] = values[k].as(cUint64)
				}
			}
			result = widest
		default:
			result = widest
		}
	}
	e := fill(form, name, args)
	switch {
	case e.binding == comparison:
		e.width = cInt
	case name == "int":
		e.width = cInt64
	default:
		e.width = result
	}
	return e
}

// fill puts the arguments in the form of an operation, with the parentheses that they need.
func fill(form, name string, args []expression) expression {
	around, own := strings.Split(form, "%s"), bindings[name]
	infix := len(args) > 1 && around[1] != ", "
	var text strings.Builder
	for k, arg := range args {
		needs := choice
		switch {
		case infix && own == bitwise: // compilers warn of any operator that meets these without parentheses
			needs = prefixed
		case infix && own == comparison:
			needs = sum
		case infix && own == choice:
			needs = comparison
		case infix:
			needs = own + binding(k)
		case around[k] == "-" && arg.text[0] == '-':
			needs = whole
		case around[k+1] == "":
			needs = prefixed
		}
		text.WriteString(around[k] + arg.atLeast(needs))
	}
	e := expression{text: text.String() + around[len(args)], binding: whole}
	switch {
	case infix && around[0] == "":
		e.binding = own
	case around[len(args)] == "" || form[0] == '(':
		e.binding = prefixed
	}
	return e
}
