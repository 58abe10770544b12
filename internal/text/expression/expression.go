// Package expression reads arithmetic in Go's syntax, with powers added. Formulas and the steps of models are written in it.
package expression

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"
	"unicode/utf8"
)

// Kind is what a node is.
type Kind uint8

// The kinds.
const (
	Number Kind = iota
	Name
	Call
	Operator // with one argument or two. A power is "^".
	Index    // an entry of a table, as in name[i]
)

// Node is a part of an expression.
type Node struct {
	Kind Kind
	Text string // the number, the name, the function, the operator or the table
	Args []*Node

	at      int // the offset of Text in the source
	source  string
	grouped bool // it stood in parentheses
}

// MaxBytes is the length of the longest expression.
const MaxBytes = 4096

// signPairs parts what Go would read as one operator. It takes two passes for three signs in a row.
var signPairs = strings.NewReplacer("<-", "< -", "--", "- -", "++", "+ +")

// Parse reads an expression. A power is written with ^ or **. It groups from the right, and binds more tightly than a sign.
func Parse(source string) (*Node, error) {
	if len(source) > MaxBytes {
		return nil, fmt.Errorf("it is longer than %d bytes", MaxBytes)
	}
	r := reader{source: signPairs.Replace(signPairs.Replace(source))}
	// Go reads a**b as a product with a dereference, which has the right operands. Its ^ binds as loosely as +.
	expr, err := parser.ParseExpr(strings.ReplaceAll(r.source, "^", "**"))
	if list := (scanner.ErrorList{}); errors.As(err, &list) {
		return nil, r.errorAt(r.offset(list[0].Pos.Offset), strings.NewReplacer("'EOF'", "the end", "newline", "the end").Replace(list[0].Msg))
	} else if err != nil {
		return nil, err
	}
	return r.node(expr)
}

// Errorf returns an error that points at n.
func (n *Node) Errorf(format string, args ...any) error {
	const reach = 40
	before, after := []rune(n.source[:n.at]), []rune(n.source[n.at:])
	shown := before[max(0, len(before)-reach):]
	return fmt.Errorf("%w, at character %d:\n  %s%s\n  %*s^", fmt.Errorf(format, args...), len(before)+1,
		string(shown), string(after[:min(len(after), reach)]), len(shown), "")
}

type reader struct{ source string }

// offset takes an offset in what Go read back to one in the source.
func (r reader) offset(read int) (at int) {
	for ; at < len(r.source) && (read > 0 || !utf8.RuneStart(r.source[at])); at++ {
		if read--; r.source[at] == '^' {
			read--
		}
	}
	return at
}

func (r reader) errorAt(at int, problem string) error {
	return (&Node{at: at, source: r.source}).Errorf("%s", problem)
}

func (r reader) build(kind Kind, text string, at token.Pos, args ...ast.Expr) (*Node, error) {
	n := &Node{Kind: kind, Text: text, at: r.offset(int(at) - 1), source: r.source}
	for _, e := range args {
		arg, err := r.node(e)
		if err != nil {
			return nil, err
		}
		n.Args = append(n.Args, arg)
	}
	return n, nil
}

func (r reader) node(expr ast.Expr) (*Node, error) {
	switch e := expr.(type) {
	case *ast.ParenExpr:
		n, err := r.node(e.X)
		if err == nil {
			n.grouped = true
		}
		return n, err
	case *ast.BasicLit:
		if e.Kind == token.INT || e.Kind == token.FLOAT {
			return r.build(Number, e.Value, e.Pos())
		}
	case *ast.Ident:
		return r.build(Name, e.Name, e.Pos())
	case *ast.UnaryExpr:
		return r.build(Operator, e.Op.String(), e.OpPos, e.X)
	case *ast.BinaryExpr:
		star, ok := e.Y.(*ast.StarExpr)
		if !ok || e.Op != token.MUL || star.Star != e.OpPos+1 {
			return r.build(Operator, e.Op.String(), e.OpPos, e.X, e.Y)
		}
		power, err := r.build(Operator, "^", e.OpPos, e.X, star.X)
		if err != nil {
			return nil, err
		}
		return regroup(power), nil
	case *ast.IndexExpr:
		if name, ok := e.X.(*ast.Ident); ok {
			return r.build(Index, name.Name, name.Pos(), e.Index)
		}
	case *ast.CallExpr:
		if name, ok := e.Fun.(*ast.Ident); ok && !e.Ellipsis.IsValid() {
			return r.build(Call, name.Name, name.Pos(), e.Args...)
		}
		return nil, r.errorAt(r.offset(int(e.Lparen)-1), "only a plain name can be called, and a product needs *")
	}
	return nil, r.errorAt(r.offset(int(expr.Pos())-1), "an expression holds only numbers, names, operators and calls")
}

// regroup moves a power down to the last operand of its base, where Go took it for one more factor.
func regroup(power *Node) *Node {
	base := power.Args[0]
	if base.Kind != Operator || base.grouped {
		return power
	}
	last := &base.Args[len(base.Args)-1]
	power.Args[0] = *last
	*last = regroup(power)
	return base
}
