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
