package session

import (
	"strings"
	"sync"

	"everyfloat.example/everyfloat/suites"
)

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

// FillIn puts a function's C name in place of {function}, and its [BareName] in place of {name}. A
// shell's ${name} is left alone.
func FillIn(text, function string) string {
	return strings.NewReplacer(
		"${function}", "${function}", "${name}", "${name}", "{function}", function, "{name}", BareName(function),
	).Replace(text)
}

// SmallSuite returns the function of a 16-bit format that has this C name, or nil.
func SmallSuite(function string) *suites.Suite {
	if !strings.Contains(function, "f16") { // which spares most names the search
		return nil
	}
	s, err := suites.Lookup(function)
	if err != nil || s.Spec().CName() != function {
		return nil
	}
	return s
}

// BareName returns a C name without the letters for its format, such as the f of asinf or the bf16 of asinbf16.
func BareName(function string) string {
	if strings.Contains(function, "f16") && smallBareNames()[function] != "" {
		return smallBareNames()[function]
	}
	return strings.TrimSuffix(function, "f")
}

// smallBareNames makes no suite, since a set of files is searched by every name.
var smallBareNames = sync.OnceValue(func() map[string]string {
	bare := map[string]string{}
	for t, suffix := range map[suites.Type]string{suites.Float16: "f16", suites.BFloat16: "bf16"} {
		for _, name := range suites.NamesIn(t) {
			if !strings.Contains(name, "_to_") {
				bare[name] = strings.TrimSuffix(strings.Replace(name, suffix, "", 1), "_")
			}
		}
	}
	return bare
})

// IsPattern reports whether [FillIn] changes text.
func IsPattern(text string) bool { return FillIn(text, "") != text }
