package emit

import (
	"fmt"
	"go/format"
	"strings"

	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/ranges"
)

// GoName returns the usual Go name of a C function: Asin for asinf.
func GoName(function string) string {
	return strings.ToUpper(function[:1]) + strings.TrimSuffix(function[1:], "f")
}

// Go returns a source file that declares func name(x float32) float32, and imports only math.
func Go(m *model.Model, pkg, name string) ([]byte, error) {
	if err := checkGoNames(pkg, name); err != nil {
		return nil, err
	}
	c := contentsOf(m)
	l := newLanguage(goCode, c, name, strings.ToLower(name[:1])+name[1:])
	l.namePieces(c, "%sFrom%08x")
	var t text
	t.line("// %s DO NOT EDIT.\n\npackage %s\n\nimport \"math\"\n", generated, pkg)
	t.line("// %s is a model of %s that gives the same bits on every platform. Each conversion in it keeps the", name, m.Function)
	t.line("// compiler from fusing two operations.")
	for _, note := range notes(m) {
		t.lines("", lineComment(prose("", note)))
	}
	l.goPieces(&t, name, c.main)
	for _, r := range c.routines {
		if r.Program == nil {
			l.goPieces(&t, l.globals[r], r)
			continue
		}
		lines, y := l.steps(r.Program, "x")
		t.line("func %s(x %s) %s {", l.globals[r], l.typeName(r.Input), l.typeName(r.Result))
		t.lines("", lines)
		t.line("return %s\n}\n", y.text)
	}
	for _, table := range c.tables {
		t.line("var %s = [%d]%s{", l.globals[table], len(table.Numbers), l.typeName(table.Type))
		t.lines("", l.table(table))
		t.line("}\n")
	}
	return format.Source([]byte(t.String() + l.helpers(t.String())))
}

func (l *language) goPieces(t *text, name string, f *model.Callee) {
	t.line("func %s(x float32) float32 {\nin := math.Float32bits(x)", name)
	if hasSymmetry(f.Pieces) {
		t.line("magnitude := in &^ 0x80000000")
	}
	t.line("out := uint32(0x7fc00000) // where no piece applies\nswitch {")
	for _, x := range f.Exceptions {
		if x.AppliesIn(ranges.Nearest) {
			t.line("case in == 0x%08x:\nout = 0x%08x // an exception", x.Input, x.Result)
		}
	}
	var functions text
	for _, p := range f.Pieces {
		v, last := chosenBy(p), p.Inputs.Hi-1
		condition := fmt.Sprintf("%s <= 0x%08x", v, last)
		if p.Inputs.Lo == last {
			condition = fmt.Sprintf("%s == 0x%08x", v, last)
		} else if p.Inputs.Lo > 0 {
			condition = fmt.Sprintf("0x%08x <= %s && %s", p.Inputs.Lo, v, condition)
		}
		result, function := l.pieceBits(p)
		t.line("case %s:", condition)
		t.lines("", lineComment(unmatchedNote(p)))
		t.line("out = %s", result)
		if function == "" {
			continue
		}
		functions.line("func %s(in uint32) uint32 {", function)
		if usesInput(p.Program) {
			functions.line("x := math.Float32frombits(in)")
		}
		lines, y := l.steps(p.Program, "x")
		functions.lines("", lines)
		functions.line("y := %s\nreturn %sBits(y)\n}\n", y.text, l.prefix)
	}
	t.line("}\nreturn math.Float32frombits(out)\n}\n\n%s", functions.String())
}
