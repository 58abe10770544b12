package export

import (
	"fmt"
	"go/build"
	goformat "go/format"
	"go/token"
	"path/filepath"
	"regexp"
	"strings"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

var (
	cModes = map[ranges.Mode]string{ranges.Nearest: "FE_TONEAREST", ranges.Zero: "FE_TOWARDZERO", ranges.Up: "FE_UPWARD", ranges.Down: "FE_DOWNWARD"}
	word   = regexp.MustCompile(`[A-Za-z0-9]+`)
)

// nameWords returns the words of the file's name. They follow a function's in its table's, so that the tables of two
// exports can be used together.
func (d *document) nameWords() []string {
	name := strings.TrimSuffix(filepath.Base(d.path), filepath.Ext(d.path))
	if found := word.FindAllString(strings.TrimSuffix(name, "_test"), -1); found != nil {
		return found
	}
	return []string{"cases"}
}

// argumentType is how C and Go both begin the type of a table's arguments.
func (t table) argumentType() string {
	types := t.suite.Spec().Args
	return fmt.Sprintf("uint%d", number.Of(types[len(types)-1]).Bits)
}

// identifier returns the function's name, with no dot before that of a part.
func (t table) identifier() string { return strings.ReplaceAll(t.suite.Name(), ".", "_") }

func writeC(d *document) ([]byte, error) {
	text := fmt.Appendf(nil, "%s\n%s\n#include <fenv.h>\n#include <stdint.h>\n", generated, d.header("//"))
	linkage := ""
	if strings.EqualFold(filepath.Ext(d.path), ".h") {
		linkage = "static "
	}
	for _, t := range d.tables {
		name := strings.Join(append([]string{t.identifier()}, d.nameWords()...), "_")
		text = fmt.Appendf(text, `
#ifndef %[1]s_COUNT
#define %[1]s_COUNT %[3]d

// The arguments and want are bits. If any_nan is set, every NaN is as good as want.
struct %[2]s_case {
    int mode;
    %[4]s_t args[%[5]d];
    uint32_t want;
    int any_nan;
};

%[6]sconst struct %[2]s_case %[2]s[] = {
`, strings.ToUpper(name), name, len(t.cases), t.argumentType(), len(t.suite.Spec().Args), linkage)
		for _, c := range t.cases {
			args, want := t.marked(c)
			anyNaN := map[bool]int{true: 1}[c.anyNaN]
			text = fmt.Appendf(text, "    {%s, {%s}, %s, %d}, // %s\n", cModes[c.mode], strings.Join(args, ", "), want, anyNaN, t.comment(c))
		}
		if len(t.cases) == 0 {
			text = append(text, "    {0, {0}, 0, 0}, // not a case: C has no empty array\n"...)
		}
		text = append(text, "};\n#endif\n"...)
	}
	return text, nil
}

func writeGo(d *document) ([]byte, error) {
	text := fmt.Appendf(nil, "%s\n\n%s\npackage %s\n", generated, d.header("//"), packageOf(filepath.Dir(d.path)))
	for _, t := range d.tables {
		name := t.identifier()
		for _, w := range d.nameWords() {
			name += strings.ToUpper(w[:1]) + w[1:]
		}
		text = fmt.Appendf(text, `
// %[1]s has its arguments and results as bits. If AnyNaN is set, every NaN is as good as Want.
var %[1]s = []struct {
	Mode string
	Args [%[2]d]%[3]s
	Want uint32
	AnyNaN bool
}{
`, name, len(t.suite.Spec().Args), t.argumentType())
		for _, c := range t.cases {
			args, want := t.marked(c)
			text = fmt.Appendf(text, "{%q, [%d]%s{%s}, %s, %t}, // %s\n", c.mode, len(args), t.argumentType(), strings.Join(args, ", "), want, c.anyNaN, t.comment(c))
		}
		text = append(text, "}\n"...)
	}
	return goformat.Source(text)
}

// packageOf returns the package of a folder's Go files, or else a name made from the folder's.
func packageOf(folder string) string {
	if found, _ := build.ImportDir(folder, 0); found.Name != "" { // a file that does not parse leaves the others to tell
		return found.Name
	}
	absolute, _ := filepath.Abs(folder) // if it fails, there is the name below
	// A main package would need a function main.
	if name := strings.ToLower(strings.Join(word.FindAllString(filepath.Base(absolute), -1), "")); token.IsIdentifier(name) && name != "main" {
		return name
	}
	return "cases"
}
