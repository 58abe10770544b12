package session

import (
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// IsSmall reports whether a type is a float of 16 or 8 bits.
func IsSmall(t suites.Type) bool { return number.Of(t).IsSmall() }

// SmallType returns the small float that a function takes or gives, or "" if it has none.
func SmallType(spec suites.Spec) suites.Type {
	for _, t := range append(slices.Clip(spec.Args), spec.Result) {
		if IsSmall(t) {
			return t
		}
	}
	return ""
}

// ResultBits returns how much of an output's word a function's result takes.
func ResultBits(spec suites.Spec) int { return min(number.Of(spec.Result).Bits, 32) }

// Convention is how a C function takes and gives small floats. The C worker has the same names.
type Convention string

// The conventions.
const (
	AsBits  Convention = "bits"  // as unsigned integers
	AsFloat Convention = "float" // as _Float16 or __bf16
)

// CutConvention splits SYMBOL/bits or SYMBOL/float. Any other symbol has an empty convention.
func CutConvention(text string) (symbol string, c Convention) {
	for _, c := range []Convention{AsBits, AsFloat} {
		if symbol, ok := strings.CutSuffix(text, "/"+string(c)); ok {
			return symbol, c
		}
	}
	return text, ""
}

// Suffix returns what follows a symbol to state the convention.
func (c Convention) Suffix() string {
	if c == "" {
		return ""
	}
	return "/" + string(c)
}

// Check refuses a convention that a function cannot have.
func (c Convention) Check(spec suites.Spec) error {
	switch small := SmallType(spec); {
	case c != "" && small == "":
		return fmt.Errorf("%s is for floats of 16 or 8 bits, and %s has none", c.Suffix(), spec.CName())
	case c == AsFloat && number.Of(small).Bits == 8:
		return fmt.Errorf("/float is for _Float16 and __bf16, and %s values are passed as bits", small)
	}
	return nil
}

// Note records the convention in an origin.
func (c Convention) Note(o *results.Origin) { noteDetail(o, "passed as", string(c)) }
