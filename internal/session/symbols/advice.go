package symbols

import (
	"fmt"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
)

// Advice travels in an error's text, which is all of it that crosses every kind of process and worker.
const quotedSource = `'(?:[^']|'\\'')*'`

var (
	advice  = words.Pattern(`; try (` + quotedSource + `(?: or ` + quotedSource + `)*)(?:\n|$)`)
	sources = words.Pattern(`(` + quotedSource + `)(?: or |$)`)
)

// Advise adds sources to try to the error of one that lacks a function. Each is prefix, such as "lib:libcr.so#", and
// one of the patterns.
func Advise(err error, prefix string, patterns []string) error {
	if len(patterns) == 0 {
		return err
	}
	var quoted []string
	for _, pattern := range patterns {
		quoted = append(quoted, "'"+strings.ReplaceAll(prefix+pattern, "'", `'\''`)+"'")
	}
	return fmt.Errorf("%w; try %s", err, strings.Join(quoted, " or "))
}

// Advised returns the sources that [Advise] put in an error's text, as they are quoted for a shell.
func Advised(text string) (quoted []string) {
	if list := advice().FindStringSubmatch(text); list != nil {
		for _, source := range sources().FindAllStringSubmatch(list[1], -1) {
			quoted = append(quoted, source[1])
		}
	}
	return quoted
}
