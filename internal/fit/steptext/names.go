package steptext

import (
	"cmp"

	"everyfloat.example/everyfloat/internal/text/words"
)

var identifier = words.Pattern(`\b[A-Za-z]\w*`)

// Names returns the names that occur in steps.
func Names(steps string) []string { return identifier().FindAllString(steps, -1) }

// Renamed returns steps with some names replaced.
func Renamed(steps string, names map[string]string) string {
	return identifier().ReplaceAllStringFunc(steps, func(name string) string { return cmp.Or(names[name], name) })
}
