// Package set finds, records and merges sets of files, which have one file for each function. A set is named by a
// pattern such as golden/{function}.efr, or by its folder.
package set

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/request"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

const extension = ".efr"

// IsFolder reports whether a path is a folder, or is written as one. A pattern is neither.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return !session.IsPattern(path) && (err == nil && info.IsDir() || path != "" && os.IsPathSeparator(path[len(path)-1]))
}

// InFolder returns the pattern that a folder is short for.
func InFolder(folder string) string {
	return strings.TrimSuffix(strings.TrimSuffix(folder, "/"), string(os.PathSeparator)) + "/{function}" + extension
}

func has(pattern, function string) bool { return files.Exists(session.FillIn(pattern, function)) }

// hasAny reports whether a set has a built-in function of any type, or a part of one. It makes no suite of a small format.
func hasAny(pattern string) bool {
	var parts []string
	for _, s := range suites.All() {
		parts = append(parts, strings.TrimPrefix(s.Name(), s.Spec().CName()))
	}
	slices.Sort(parts)
	parts = slices.Compact(parts)
	return slices.ContainsFunc(request.NamesOfAllTypes(), func(name string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return has(pattern, name+part) })
	})
}

// Holds reports whether a source, which may be nil, is a set of recordings with one of a function.
func Holds(s source.Source, function string) bool {
	traits := session.TraitsOf(s)
	return traits.Stored && session.IsPattern(traits.File) && has(traits.File, function)
}

// Explain returns why a function's file could not be opened. The set only lacks the function if it has others.
func Explain(err error, pattern, function string) error {
	switch {
	case !session.IsPattern(pattern) || has(pattern, function):
		return err
	case hasAny(pattern):
		return fmt.Errorf("%w: there is no %s", session.ErrLacks, session.FillIn(pattern, function))
	}
	return fmt.Errorf("no file matches %s: %w; check the folder and the pattern", pattern, err)
}
