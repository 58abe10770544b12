package compile

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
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
func languageOf(file string) *language {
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

// checkSettings refuses one language's setting where another's was meant. Two sides that differ only in it would be the
// same code, and would pass.
func (s compiled) checkSettings() error {
	given := func(variable string) bool {
		return slices.ContainsFunc(s.with.Env(), func(setting string) bool { return strings.HasPrefix(setting, variable+"=") })
	}
	compilable := []*language{c, cpp, rust}
	for _, absent := range compilable {
		for _, present := range compilable {
			if s.count(absent) > 0 || s.count(present) == 0 {
				continue
			}
			pairs := [][2]string{{absent.flags, present.flags}}
			if absent != c || present != rust { // CC links Rust
				pairs = append(pairs, [2]string{absent.compiler, present.compiler})
			}
			for _, pair := range pairs {
				if given(pair[0]) && !given(pair[1]) {
					return fmt.Errorf("%s is for %s, and %s has no such file; for %s, set %s", pair[0], absent.name, strings.Join(s.files, ","), present.name, pair[1])
				}
			}
		}
	}
	return nil
}
