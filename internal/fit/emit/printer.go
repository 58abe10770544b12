package emit

import (
	"fmt"
	"regexp"
	"strings"

	"everyfloat.example/everyfloat/internal/fit"
	"everyfloat.example/everyfloat/internal/fit/model"
)

// language holds format strings. Pairs are for float32 and float64.
type language struct {
	prefix             string
	helper             func(name string) string
	unsigned           string    // ends a 32-bit literal
	suffix             [2]string // ends a float literal
	constant, variable [2]string
	rounded            [2]string // forces a result to be rounded where it stands
	roundsSums         bool      // without being told
	abs, sqrt, fma     [2]string
	convert            [2]string
}

// Go may fuse a product into a sum unless a conversion comes between them. It never reorders.
func goLanguage(prefix string) language {
	return language{
		prefix:     prefix,
		helper:     func(name string) string { return prefix + name },
		constant:   [2]string{"const %s float32 = %s", "const %s float64 = %s"},
		variable:   [2]string{"%s := %s", "%s := %s"},
		rounded:    [2]string{"float32(%s)", "float64(%s)"},
		roundsSums: true,
		abs:        [2]string{"float32(math.Abs(float64(%s)))", "math.Abs(%s)"},
		sqrt:       [2]string{"float32(math.Sqrt(float64(%s)))", "math.Sqrt(%s)"},
		fma:        [2]string{prefix + "FMA(%s)", "math.FMA(%s)"},
		convert:    [2]string{"float32(%s)", "float64(%s)"},
	}
}

// GCC fuses across casts and statements and ignores the pragma against it, so each result goes through a barrier.
func cLanguage(prefix string) language {
	f32, f64 := prefix+"_f32", prefix+"_f64"
	return language{
		prefix:   prefix,
		helper:   func(name string) string { return prefix + "_" + strings.ToLower(name) },
		unsigned: "u",
		suffix:   [2]string{"f", ""},
		constant: [2]string{"const float %s = %s;", "const double %s = %s;"},
		variable: [2]string{"const float %s = %s;", "const double %s = %s;"},
		rounded:  [2]string{f32 + "(%s)", f64 + "(%s)"},
		abs:      [2]string{"fabsf(%s)", "fabs(%s)"},
		sqrt:     [2]string{f32 + "(sqrtf(%s))", f64 + "(sqrt(%s))"},
		fma:      [2]string{prefix + "_fma(%s)", f64 + "(fma(%s))"},
		convert:  [2]string{f32 + "((float)%s)", f64 + "((double)%s)"},
	}
}

// printer writes one program. A named step becomes a statement, and the rest nest inside those.
type printer struct {
	language
	*model.Program
	uses map[string]bool
}

func width(n model.Node) int {
	if n.Type == model.Float64 {
		return 1
	}
	return 0
}

// lines returns statements that end by defining y.
func (p *printer) lines() []string {
	var constants, steps []string
	for i, n := range p.Nodes {
		if n.Type == model.Float64 {
			p.uses["wide"] = true
		}
		switch {
		case n.Op == model.Input || n.Name == "":
		case n.Op == model.Const:
			constants = append(constants, fmt.Sprintf(p.constant[width(n)], p.name(i), p.expression(n)))
		default:
			steps = append(steps, fmt.Sprintf(p.variable[width(n)], p.name(i), p.expression(n)))
		}
	}
	return append(constants, steps...)
}

var plainName = regexp.MustCompile(`^[a-z][0-9]*$`)

// name returns a step's name, with a mark if it could be a keyword or a macro.
func (p *printer) name(i int) string {
	switch n := p.Nodes[i]; {
	case i == p.Result:
		return "y"
	case n.Op == model.Const && (n.Type == model.Float64): // the same step may also serve as a float32
		return n.Name + "_wide"
	case plainName.MatchString(n.Name):
		return n.Name
	default:
		return n.Name + "_"
	}
}

func (p *printer) operand(i int) string {
	n := p.Nodes[i]
	if n.Name != "" {
		return p.name(i)
	}
	text := p.expression(n)
	if text[0] == '-' || p.roundsSums && (len(n.Args) == 2 && (n.Op.Name == "+" || n.Op.Name == "-")) {
		return "(" + text + ")"
	}
	return text
}

func (p *printer) expression(n model.Node) string {
	args := make([]string, len(n.Args))
	for k, i := range n.Args {
		args[k] = p.operand(i)
	}
	w, list := width(n), strings.Join(args, ", ")
	switch n.Op.Name {
	case "number":
		return fit.Hex(n.Value) + p.suffix[w]
	case "-":
		if len(args) == 1 {
			return "-" + list
		}
	case "abs":
		return fmt.Sprintf(p.abs[w], list)
	case "sqrt":
		return fmt.Sprintf(p.sqrt[w], list)
	case "fma":
		p.uses["fma"] = p.uses["fma"] || !(n.Type == model.Float64)
		return fmt.Sprintf(p.fma[w], list)
	case "chop":
		p.uses["chop"] = true
		return fmt.Sprintf("%s(%s, 0x%08x%s)", p.helper("Chop"), args[0], p.Nodes[n.Args[1]].Int, p.unsigned)
	case "float64", "float32":
		return fmt.Sprintf(p.convert[w], list)
	}
	text := strings.Join(args, " "+n.Op.Name+" ")
	if p.roundsSums && (len(n.Args) == 2 && (n.Op.Name == "+" || n.Op.Name == "-")) {
		return text
	}
	return fmt.Sprintf(p.rounded[w], text)
}
