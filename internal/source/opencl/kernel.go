package opencl

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"text/template"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/suites"
)

//go:embed kernel.cl.tmpl
var kernelTemplate string

var argNames = []string{"x", "y", "z"}

func (c call) needsDouble() bool { return slices.Contains(c.spec.Args, suites.Float64) }

// program returns the source of the kernels. file is the user's code, if the function is there.
func (c call) program(file string) (string, error) {
	type arg struct {
		Name, Scalar, Vector string
		Column               int
		Wide                 bool
	}
	var args []arg
	for k, t := range c.spec.Args {
		args = append(args, arg{argNames[k], typeNames[t], c.vectorOf(typeNames[t]), k, isWide(t)})
	}
	expression := cmp.Or(c.expression, c.callOf(c.symbol, "everyfloat_", len(args)))
	var text strings.Builder
	err := template.Must(template.New("kernel").Parse(kernelTemplate)).Execute(&text, map[string]any{
		"Args": args, "Result": c.vectorOf(typeNames[c.spec.Result]), "Double": c.needsDouble(),
		"Width": max(c.width, 1), "Twins": c.lanes() > 1, "Block": block.Size, "Stride": block.ShuffleStride,
		"IsBuiltIn": c.expression != "", "Body": c.body(expression), "Writes": len(c.results()) > 1,
		"File": file, "Symbol": c.symbol, "Signature": c.signature(c.symbol),
	})
	return text.String(), err
}
