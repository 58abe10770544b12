// Package emit writes a model as Go or C that gives the model's bits on every platform.
package emit

import (
	"bytes"
	"embed"
	"fmt"
	"go/format"
	"go/token"
	"go/types"
	"regexp"
	"strings"
	"text/template"

	"everyfloat.example/everyfloat/internal/fit/model"
)

//go:embed *.tmpl
var files embed.FS

func render(name string, data any) ([]byte, error) {
	t, err := template.New(name).Funcs(template.FuncMap{
		"hex": func(v any) string { return fmt.Sprintf("0x%08x", v) },
	}).ParseFS(files, name)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = t.Execute(&text, data)
	return text.Bytes(), err
}

// file is what a template shows.
type file struct {
	*model.Model
	Package, Name, Prefix string
	Pieces                []piece
	Uses                  map[string]bool // helpers
	Digests               []digest
}

type piece struct {
	model.Piece
	Last, Span uint32 // the last input, and that less the first
	Call       string // an expression for the result's bits
	Helper     string // the function that does its arithmetic, if any
	Lines      []string
}

var identifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]{0,62}$`)

func newFile(m *model.Model, l language, name string) file {
	f := file{Model: m, Name: name, Prefix: l.prefix, Uses: map[string]bool{}}
	for _, p := range m.Pieces {
		out := piece{Piece: p, Last: uint32(p.Inputs.Hi - 1), Span: uint32(p.Inputs.Count() - 1), Call: "in"}
		if p.Symmetry != model.None {
			out.Call = "magnitude"
			f.Uses["magnitude"] = true
		}
		switch y := p.Program.Nodes[p.Program.Result]; y.Op {
		case model.Input:
		case model.Quiet:
			out.Call = fmt.Sprintf("(%s | 0x%08x%s)", out.Call, model.QuietBit, l.unsigned)
		case model.Bits:
			out.Call = fmt.Sprintf("0x%08x%s", y.Bits, l.unsigned)
		default:
			out.Helper = l.helper(fmt.Sprintf("From%08x", p.Inputs.Lo))
			out.Call = out.Helper + "(" + out.Call + ")"
			out.Lines = (&printer{l, p.Program, f.Uses}).lines()
			f.Uses["arithmetic"] = true
		}
		if p.Symmetry == model.Odd {
			out.Call += " ^ (in & 0x80000000" + l.unsigned + ")"
		}
		f.Pieces = append(f.Pieces, out)
	}
	return f
}

// GoName returns the usual Go name of a C function: Asin for asinf.
func GoName(function string) string {
	return strings.ToUpper(function[:1]) + strings.TrimSuffix(function[1:], "f")
}

func goFile(m *model.Model, pkg, name string) (file, error) {
	for _, id := range []string{pkg, name} {
		if !identifier.MatchString(id) || token.IsKeyword(id) {
			return file{}, fmt.Errorf("%q is not a name that Go allows", id)
		}
	}
	if types.Universe.Lookup(name) != nil || name == "math" || name == "init" || name == "main" {
		return file{}, fmt.Errorf("Go already has a meaning for %q", name) //nolint:staticcheck // a proper noun
	}
	f := newFile(m, goLanguage(strings.ToLower(name[:1])+name[1:]), name)
	f.Package = pkg
	return f, nil
}

func renderGo(name string, f file) ([]byte, error) {
	text, err := render(name, f)
	if err != nil {
		return nil, err
	}
	return format.Source(text)
}

// Go returns a source file that declares func name(x float32) float32, and imports only math.
func Go(m *model.Model, pkg, name string) ([]byte, error) {
	f, err := goFile(m, pkg, name)
	if err != nil {
		return nil, err
	}
	return renderGo("go.tmpl", f)
}

// C returns a C99 source file that defines float name(float x).
func C(m *model.Model, name string) ([]byte, error) {
	if !identifier.MatchString(name) {
		return nil, fmt.Errorf("%q is not a name that C allows", name)
	}
	return render("c.tmpl", newFile(m, cLanguage(name), name))
}
