package emit

import (
	_ "embed"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
)

// Each paragraph of these files defines the first $name in it, and may use those before it.
var (
	//go:embed helpers_c.txt
	cHelpers string
	//go:embed helpers_go.txt
	goHelpers string

	helperName = words.Pattern(`\$\w+`)
)

// helpers returns the definitions that code needs.
func (l *language) helpers(code string) string {
	var needed []string
	for _, paragraph := range slices.Backward(strings.Split(strings.TrimSpace(l.library), "\n\n")) {
		if mentions(code, l.prefix+helperName().FindString(paragraph)[1:]) > 0 {
			paragraph = strings.ReplaceAll(paragraph, "$", l.prefix) + "\n\n"
			needed, code = append(needed, paragraph), code+paragraph
		}
	}
	slices.Reverse(needed)
	return strings.Join(needed, "")
}
