package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/request/sources"
)

// usualSources are the kinds that the help of a command lists.
var usualSources = []string{"lib:", "compile:", "python:", "exact", "libm", "file:"}

// newSourcesTopic is "everyfloat help sources".
func newSourcesTopic() *cobra.Command {
	var text strings.Builder
	text.WriteString("A source, written SRC, is anything that gives a function's outputs. --impl, --ref, --base and\n--match each name one.\n")
	for _, group := range []sources.Group{sources.YourCode, sources.References, sources.RarelyNeeded} {
		fmt.Fprintf(&text, "\n%s:\n", group)
		writeSources(&text, func(k sources.Kind) bool { return k.Group == group })
	}
	text.WriteString(`
Without #SYMBOL, #NAME or #EXPORT, everyfloat looks for the function by its usual name.

Patterns:
  In any source, {function} stands for the function's C name, such as asinf, and {name} for asin.
  So one source can serve many functions:
    everyfloat sweep all --impl 'lib:./libmine.so#my_{function}' --quick

Settings:
  A setting such as CFLAGS or PYTHON comes from the environment. To set it for one source alone,
  write it before that source, inside the same argument:
    everyfloat sweep sinf --impl 'CFLAGS=-O3 compile:mine.c' --ref 'CFLAGS=-O0 compile:mine.c'`)
	return &cobra.Command{Use: "sources", Short: "The kinds of source that --impl and --ref can name", Long: text.String()}
}

func writeSources(text *strings.Builder, wanted func(sources.Kind) bool) {
	for _, k := range sources.Kinds() {
		if wanted(k) {
			writeItem(text, k.Form, sourceColumn, k.About)
		}
	}
}
