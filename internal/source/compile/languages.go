package compile

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
)

// A language is a kind of file, with the settings that say how it is compiled.
type language struct {
	name                      string
	extensions                []string
	compiler, flags           string // the names of settings
	usualCompiler, usualFlags string
}

// Without -frounding-math a compiler takes the mode to be nearest, and folds and moves operations accordingly.
const usualCFlags = "-O2 -frounding-math"

var (
	c        = &language{"C or assembly", []string{".c", ".h", ".s", ".S"}, "CC", "CFLAGS", "cc", usualCFlags}
	cpp      = &language{"C++", []string{".cc", ".cpp", ".cxx", ".C", ".hh", ".hpp", ".hxx"}, "CXX", "CXXFLAGS", "c++", usualCFlags}
	rust     = &language{"Rust", []string{".rs"}, "RUSTC", "RUSTFLAGS", "rustc", "-C opt-level=3"}
	prebuilt = &language{extensions: []string{".o", ".obj", ".a", ".lib"}}

	languages = []*language{c, cpp, rust, prebuilt}
)

// languageOf returns nil for an unknown extension.
func (s compiled) languageOf(file string) *language {
	if filepath.Ext(file) == ".h" && s.given(cpp.flags) {
		return cpp
	}
	for _, l := range languages {
		if slices.Contains(l.extensions, filepath.Ext(file)) {
			return l
		}
	}
	return nil
}

func extensions() (all []string) {
	for _, l := range languages {
		all = append(all, l.extensions...)
	}
	return all
}

// given reports whether a setting stands before this source.
func (s compiled) given(variable string) bool {
	return slices.ContainsFunc(s.with.Env(), func(setting string) bool { return strings.HasPrefix(setting, variable+"=") })
}

var likeFlags = words.Pattern(`(?i)^[a-z]*flags?$`)

// checkSettings refuses a setting that would change nothing. Two sides that differ only in it would be the same code,
// and would pass.
func (s compiled) checkSettings() error {
	useful := []string{"LDFLAGS"}
	if s.count(c)+s.count(cpp) > 0 {
		useful = append(useful, "CPPFLAGS")
	}
	var compilers []string
	if s.count(cpp) == 0 {
		compilers = []string{c.compiler} // it links
	}
	for _, l := range []*language{c, cpp, rust} {
		if s.count(l) > 0 {
			useful, compilers = append(useful, l.flags), append(compilers, l.compiler)
		}
	}
	for _, setting := range s.with.Env() {
		variable, _, _ := strings.Cut(setting, "=")
		instead := useful
		switch {
		case likeFlags().MatchString(variable) && !slices.Contains(useful, variable):
		case slices.Contains([]string{c.compiler, cpp.compiler, rust.compiler}, variable) && !slices.ContainsFunc(compilers, s.given):
			instead = slices.Compact(compilers)
		default:
			continue
		}
		return fmt.Errorf("%s would change nothing for %s, which takes %s", variable, strings.Join(s.files, ","), words.List(instead))
	}
	return nil
}
