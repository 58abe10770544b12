package emit

import (
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/number"
)

// Go and defensive C choose a piece by the bits of the input, in, and work with the bits of its result.

// pieceBits returns an expression for the bits of a piece's result. If it calls a function, that has the returned name.
func (l *language) pieceBits(p model.Piece) (result, function string) {
	unsigned := "u"
	if l.dialect == goCode {
		unsigned = ""
	}
	result = "in"
	if p.Symmetry == model.Odd || p.Symmetry == model.Even {
		result = "magnitude"
	}
	switch y := p.Program.Nodes[p.Program.Result]; y.Op {
	case model.Input:
	case model.Quiet:
		result = fmt.Sprintf("(%s | 0x%08x%s)", result, number.QuietBit, unsigned)
	case model.Bits:
		result = fmt.Sprintf("0x%08x%s", y.Int, unsigned)
	default:
		function = l.globals[p.Program]
		result = function + "(" + result + ")"
	}
	if p.Symmetry == model.Odd {
		result += " ^ (in & 0x80000000" + unsigned + ")"
	}
	return result, function
}

// namePieces names the function of each piece that computes.
func (l *language) namePieces(c *contents, form string) {
	for _, f := range c.functions() {
		owner, ok := l.globals[f]
		if !ok {
			owner = l.prefix
		} else if l.dialect != goCode {
			owner += "_"
		}
		for _, p := range f.Pieces {
			l.globals[p.Program] = l.names.claim(fmt.Sprintf(form, owner, p.Inputs.Lo))
		}
	}
}

// chosenBy returns the variable that says whether an input is in a piece.
func chosenBy(p model.Piece) string {
	if p.Symmetry == model.None {
		return "in"
	}
	return "magnitude"
}

func hasSymmetry(pieces []model.Piece) bool {
	return slices.ContainsFunc(pieces, func(p model.Piece) bool { return p.Symmetry != model.None })
}

func usesInput(p *model.Program) bool {
	return p.Result == 0 || slices.ContainsFunc(p.Nodes, func(n model.Node) bool { return slices.Contains(n.Args, 0) })
}
