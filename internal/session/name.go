package session

import "strings"

// CutSymbol splits PATH#SYMBOL at its last #.
func CutSymbol(text string) (path, symbol string) {
	if at := strings.LastIndex(text, "#"); at >= 0 {
		return text[:at], text[at+1:]
	}
	return text, ""
}

// JoinSymbol is the reverse of [CutSymbol].
func JoinSymbol(path, symbol string) string {
	if symbol == "" && !strings.Contains(path, "#") {
		return path
	}
	return path + "#" + symbol
}

// FillIn puts a function's C name in place of {function}, and that name without its final f in place of {name}. A
// shell's ${name} is left alone.
func FillIn(text, function string) string {
	return strings.NewReplacer(
		"${function}", "${function}", "${name}", "${name}", "{function}", function, "{name}", strings.TrimSuffix(function, "f"),
	).Replace(text)
}

// IsPattern reports whether [FillIn] changes text.
func IsPattern(text string) bool { return FillIn(text, "") != text }
