package suites

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// This file names the functions of the 16-bit formats. Each is made from the float32 one when it is first asked for.

// suffixes stand in place of the final f of a float32 function's name.
var suffixes = []struct {
	Type
	text string
}{{Float16, "f16"}, {BFloat16, "bf16"}}

func suffixOf(t Type) string {
	for _, s := range suffixes {
		if s.Type == t {
			return s.text
		}
	}
	return ""
}

// hasOtherFormats is false of the conversions, whose names have their types.
func (s *Suite) hasOtherFormats() bool { return !strings.Contains(s.Name(), "_to_") }

// nameIn returns the name of a float32 function, or of a part, in another format.
func nameIn(t Type, spec Spec) string {
	name, part := spec.CName(), spec.Function[len(spec.CName()):]
	stem, reentrant := strings.CutSuffix(name, "_r")
	if name = strings.TrimSuffix(stem, "f") + suffixOf(t); t == BFloat16 && stem == "logf" {
		name = "log_bf16" // C23 gives logbf16 to logb
	}
	if reentrant {
		name += "_r"
	}
	return name + part
}

// namesIn returns what Lookup takes for a float32 function in another format. The first is its name.
func (s *Suite) namesIn(t Type) []string {
	suffix := suffixOf(t)
	names := []string{nameIn(t, s.spec), strings.TrimSuffix(s.spec.CName(), "f") + "_" + suffix}
	for _, alias := range s.aliases {
		if operation, ok := strings.CutPrefix(alias, "f32_"); ok { // as TestFloat has it
			names = append(names, suffix+"_"+operation)
		} else {
			names = append(names, alias+"_"+suffix)
		}
	}
	return names
}

// made holds a func() *Suite for each name.
var made sync.Map

func (s *Suite) madeIn(t Type) *Suite {
	once, _ := made.LoadOrStore(nameIn(t, s.spec), sync.OnceValue(func() *Suite { return s.derive(t) }))
	return once.(func() *Suite)()
}

// An entry is a suite that may not have been made yet.
type entry struct {
	names []string // its own is the first
	suite func() *Suite
}

// entriesOf returns the functions of a small format, and the conversions to and from it.
func entriesOf(t Type) (list []entry) {
	for _, s := range functions() {
		if suffixOf(t) != "" && s.hasOtherFormats() {
			list = append(list, entry{s.namesIn(t), func() *Suite { return s.madeIn(t) }})
		}
	}
	return append(list, smallConversions[t]...)
}

// NamesIn returns the C names of the functions of a type, in order, for [Lookup]. A 16-bit float has each function, and the
// conversions to and from it. An 8-bit float has only conversions.
func NamesIn(t Type) (names []string) {
	if t == Float32 {
		for _, s := range functions() {
			names = append(names, s.Name())
		}
		return names
	}
	for _, e := range entriesOf(t) {
		names = append(names, e.names[0])
	}
	slices.Sort(names)
	return names
}

// In returns the same function in [Float32], [Float16] or [BFloat16]. Unless that is the suite's own type, it has its usual
// inputs and ranges, whatever this one has.
func (s *Suite) In(t Type) (*Suite, error) {
	switch {
	case t.format().IsFloat() && (s.spec.Args[0] == t || s.spec.Result == t):
		return s, nil
	case s.spec.Formula != "":
		return FormulaIn(t, s.Name(), s.spec.Formula)
	case s.spec.Own || !s.hasOtherFormats():
		return nil, fmt.Errorf("%s takes %s and gives %s, and has no form in %s", s.spec.CName(), s.spec.Args[0], s.spec.Result, t)
	case t != Float32 && suffixOf(t) == "":
		return nil, noFunctionsIn(t)
	}
	whole := registered[slices.IndexFunc(registered, func(f *Suite) bool {
		return nameIn(s.spec.Args[0], f.spec) == s.spec.CName() || f.Name() == s.spec.CName()
	})]
	if t != Float32 {
		whole = whole.madeIn(t)
	}
	if s.Name() != s.spec.CName() {
		return whole.parts[s.spec.Part], nil
	}
	return whole, nil
}

func noFunctionsIn(t Type) error {
	return fmt.Errorf("functions are in float32, float16 or bfloat16, not in %s", t)
}
