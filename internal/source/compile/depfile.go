package compile

import "strings"

// prerequisites returns the files of the first rule that a compiler wrote for make. That rule's target is one plain word.
func prerequisites(text string) (paths []string) {
	const space = "\x00"
	text = strings.NewReplacer("\\\r\n", " ", "\\\n", " ", `\ `, space, `\#`, "#", "$$", "$").Replace(text)
	rule, _, _ := strings.Cut(text, "\n")
	_, list, _ := strings.Cut(rule, ": ")
	for path := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ' ' || r == '\r' }) {
		paths = append(paths, strings.ReplaceAll(path, space, " "))
	}
	return paths
}
