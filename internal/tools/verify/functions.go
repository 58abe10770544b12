// Package verify checks the oracle against the C library's float64 functions and MPFR, with which it shares no code.
// All but the list of functions needs cgo and the build tag mpfr.
package verify

import (
	_ "embed"
	"regexp"
	"strings"

	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/suites"
)

// Symmetry is how f(-x) follows from f(x).
type Symmetry uint8

// The symmetries.
const (
	None Symmetry = iota
	Odd
	Even
)

// Function is an oracle that has to round.
type Function struct {
	Name   string // of its float64 version in C
	Oracle *oracle.Unary
	// Symmetry is as the function's check states it, which a test compares with what its suite says.
	Symmetry Symmetry
}

// The entries are read as text too, so that tests which have no C compiler can tell what is checked.
//
//go:embed functions.c
var entryText string

var entryStart = regexp.MustCompile(`(?m)^(ROUNDED|EXACT)\((\w+), (\w+),`)

type entry struct {
	exact    bool
	symmetry Symmetry
}

// entries returns those of functions.c by the names of their suites.
func entries() map[string]entry {
	found := map[string]entry{}
	for _, m := range entryStart.FindAllStringSubmatch(entryText, -1) {
		if m[1] == "EXACT" {
			found[m[2]] = entry{exact: true}
		} else {
			found[m[2]+"f"] = entry{symmetry: map[string]Symmetry{"Odd": Odd, "Even": Even}[m[3]]}
		}
	}
	return found
}

// Functions returns the oracle of every suite from float32 to float32, but for those that C computes exactly.
func Functions() (functions []Function) {
	checks := entries()
	for _, s := range suites.All() {
		if e := checks[s.Name()]; s.Unary() != nil && !e.exact {
			functions = append(functions, Function{strings.TrimSuffix(s.Name(), "f"), s.Unary(), e.symmetry})
		}
	}
	return functions
}
