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

//go:embed activations.c
var activationText string

var entryStart = regexp.MustCompile(`(?m)^(ROUNDED|EXACT|PART|HALVES|FROM_64_BITS)\((\w+), (\w+)`)

type entry struct {
	exact    bool
	symmetry Symmetry
}

// entries returns those of functions.c by the names of their suites.
func entries() map[string]entry {
	found := map[string]entry{}
	for _, m := range entryStart.FindAllStringSubmatch(entryText+activationText, -1) {
		switch m[1] {
		case "EXACT", "FROM_64_BITS":
			found[m[2]] = entry{exact: true}
		case "PART":
			found[m[2]+"."+m[3]] = entry{exact: true}
		case "HALVES":
			found[m[2]+".low"], found[m[2]+".high"] = entry{exact: true}, entry{exact: true}
		default:
			found[m[2]+"f"] = entry{symmetry: map[string]Symmetry{"Odd": Odd, "Even": Even}[m[3]]}
		}
	}
	return found
}

// Functions returns the oracle of every suite from float32 to float32, but for those that C computes exactly. A part
// of a function that has such an oracle shares it with one of these.
func Functions() (functions []Function) {
	checks := entries()
	for _, s := range suites.All() {
		if e := checks[s.Name()]; s.Unary() != nil && !e.exact && s.Spec().Results == nil {
			functions = append(functions, Function{strings.TrimSuffix(s.Name(), "f"), s.Unary(), e.symmetry})
		}
	}
	return functions
}
