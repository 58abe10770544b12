// Package sources reads the names by which the command line and plan files give sources.
package sources

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/source/library"
)

// Kind is one form of name. A source's String must parse back to the same source.
type Kind struct {
	Form  string // "libm", or a prefix and what follows it, as in "lib:PATH[#SYMBOL]"
	About string
	Parse func(rest string) (source.Source, error)
}

var kinds = map[string]Kind{}

// Register adds a kind. Call it from an init function.
func Register(k Kind) {
	prefix, _, hasRest := strings.Cut(k.Form, ":")
	if hasRest {
		prefix += ":"
	}
	kinds[prefix] = k
}

// Kinds returns every kind, in order of form.
func Kinds() []Kind {
	return slices.SortedFunc(maps.Values(kinds), func(a, b Kind) int { return strings.Compare(a.Form, b.Form) })
}

// Parse returns the source that text names. It does not open it.
func Parse(text string) (source.Source, error) {
	prefix, rest, hasRest := strings.Cut(text, ":")
	if hasRest {
		prefix += ":"
	}
	k, ok := kinds[prefix]
	if !ok {
		err := words.Unknown("source", text, slices.Sorted(maps.Keys(kinds)))
		if strings.ContainsAny(text, `./\`) {
			err = fmt.Errorf("%w; a path needs a prefix, as in lib:PATH or file:PATH", err)
		}
		return nil, err
	}
	if hasRest && strings.TrimSpace(rest) == "" {
		return nil, fmt.Errorf("source %q is incomplete: write %s", text, k.Form)
	}
	return k.Parse(rest)
}

// CutSymbol splits PATH#SYMBOL at its last #.
func CutSymbol(text string) (path, symbol string) {
	if at := strings.LastIndex(text, "#"); at >= 0 {
		return text[:at], text[at+1:]
	}
	return text, ""
}

func init() {
	add := func(form, about string, get func(rest string) source.Source) {
		Register(Kind{form, about, func(rest string) (source.Source, error) { return get(rest), nil }})
	}
	add("exact", "the correctly rounded result", func(string) source.Source { return source.Exact() })
	add("go", "Go's math package, as float32(math.Asin(float64(x)))", func(string) source.Source { return source.Go() })
	add("truncate", "for f64_to_f32: drop the low bits in every mode, as the Wii's N64 emulator does", func(string) source.Source { return source.Truncation() })
	add("libm", "this system's C math library", func(string) source.Source { return library.Host() })
	add("lib:PATH[#SYMBOL]", "a function of a shared library", func(rest string) source.Source { return library.Open(CutSymbol(rest)) })
	add("file:PATH", "a recording, a file of digests or a raw dump", source.File)
	add("shipped:NAME", "a reference that comes with everyfloat", source.Shipped)
}
