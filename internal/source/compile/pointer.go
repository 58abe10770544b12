package compile

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
)

var (
	// The preprocessor marks where each file's text begins, and with a 3 if it is the system's.
	lineMarker = words.Pattern(`^# \d+ ".*"([ \d]*)`)
	body       = words.Pattern(`(\w+)\s*\([^;{}()]*\)\s*(?:noexcept\s*)?(?:->[\w:\s]+)?\{`)
	callable   = words.Pattern(`(\w+)[\s)]*\(`)
	macro      = words.Pattern(`(?m)^#define ([A-Za-z]\w*) [A-Za-z_]\w*$`)

	undeclared = words.Pattern(`undeclared|not been declared|not a member of|no member named`)
	pointee    = words.Pattern(`(?ms)^_?everyfloat_function:.*?\.(?:quad|long|[xd]?word|[48]byte)\s+"?([\w$.]+)`)
)

// namesIn returns the functions that the user's part of preprocessed text plainly defines, and the other names that it
// may. They are only a guide to which are worth asking the compiler for.
func namesIn(text string) (bodies, others []string) {
	var own, system strings.Builder
	part := &own
	for line := range strings.Lines(text) {
		if m := lineMarker().FindStringSubmatch(line); m == nil {
			part.WriteString(line)
		} else if part = &own; strings.Contains(m[1], "3") {
			part = &system
		}
	}
	set := func(names ...[]string) []string {
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(names...))))
	}
	return set(captured(body(), own.String())),
		set(captured(callable(), own.String()), captured(macro(), own.String()), captured(body(), system.String()))
}

// mayDefine reports whether C or C++ may have a function that it does not export.
func (u *unit) mayDefine(n name) bool {
	if u.language != cpp && (u.language != c || n.path != n.last()) {
		return false
	}
	onlyCalled := slices.ContainsFunc(u.Symbols, func(s symbol) bool { return s.Kind == "U" && s.Name == n.path })
	return slices.Contains(u.Bodies, n.last()) || slices.Contains(u.Words, n.last()) && !onlyCalled
}

// hasOnlyElsewhere reports whether a unit's functions of a name are all in other namespaces.
func (u *unit) hasOnlyElsewhere(n name) (found bool) {
	for _, s := range u.Symbols {
		if s.isFunction() && s.Name == n.path {
			return false
		}
		found = found || s.isFunction() && (name{path: s.Name}).last() == n.last()
	}
	return found
}

// pointers returns the ways to give the worker a function's address. In C++ the type chooses the overload, and a vector
// has several spellings.
func (b *builder) pointers(u *unit, n name) (codes []string) {
	if u.language == c { // the declaration makes C emit a function that is only inline
		return []string{fmt.Sprintf("extern __typeof__(%[1]s) %[1]s;\nvoid (*const everyfloat_function)(void) = (void (*)(void))%[1]s;\n", n.path)}
	}
	scalar := b.cResult() + " (*)" + b.cParams()
	types, prelude := []string{scalar}, ""
	if strings.Contains(scalar, "long long") { // which is not always the type of int64_t
		types = append(types, strings.NewReplacer("unsigned long long", "__UINT64_TYPE__", "long long", "__INT64_TYPE__").Replace(scalar))
	}
	if lanes, _ := strconv.Atoi(n.lanes); lanes > 1 {
		prelude = fmt.Sprintf("typedef float everyfloat_vector __attribute__((vector_size(%d)));\n", 4*lanes)
		if types[0] = strings.ReplaceAll(scalar, "float", "everyfloat_vector"); lanes == 4 {
			types = append(types, strings.ReplaceAll(scalar, "float", "float32x4_t"))
		}
	} else if n.lanes == "sve" {
		types[0] = strings.ReplaceAll(scalar, "float", "svfloat32_t")
		types = append(types, strings.TrimSuffix(types[0], ")")+", svbool_t)")
	}
	for _, t := range types {
		codes = append(codes, fmt.Sprintf("%sextern \"C\" void (*const everyfloat_function)() = (void (*)())static_cast<%s>(&::%s);\n", prelude, t, n.path))
	}
	return codes
}

// compileWithPointer reaches a function that is static or inline, or a template, by compiling its source again with the
// worker's pointer after it.
func (b *builder) compileWithPointer(u *unit, n name) (function, error) {
	var failure string
	for _, code := range b.pointers(u, n) {
		s, err := b.cached(append(b.tools[u.language].key(), "pointer", u.file, code), func(s *step) error { return b.compilePointer(s, u, code) })
		if err != nil {
			return function{}, err
		}
		if s.Failure == "" {
			// The name may have led to the system's function, such as std::sin.
			at := slices.IndexFunc(s.Symbols, func(found symbol) bool { return found.isFunction() && found.Label == s.Pointee })
			if at < 0 {
				return function{}, session.ErrLacks
			}
			return function{name: n, unit: u, object: s.path(objectFile), defined: &s.Symbols[at]}, nil
		}
		failure = cmp.Or(failure, s.Failure)
	}
	if !slices.Contains(u.Bodies, n.last()) || undeclared().MatchString(failure) || u.hasOnlyElsewhere(n) {
		return function{}, session.ErrLacks
	}
	return function{}, fmt.Errorf("cannot call %s of %s as %s %s%s: %s", n, u.file, b.cResult(), b.spec.CName(), b.cParams(), failure)
}

// compilePointer also asks for assembly, where it can be read which function the compiler chose.
func (b *builder) compilePointer(s *step, u *unit, code string) error {
	if err := os.WriteFile(s.path("pointer"), []byte("#line 1 \"everyfloat's call\"\n"+code), 0o666); err != nil {
		return err
	}
	t, input := b.tools[u.language], []string{"-w", "-fno-lto", "-include", u.file, "-x", dialect(u.language), s.path("pointer")}
	err := b.translate(s, t, input)
	s.Inputs, s.Searched, s.Sought = append(s.Inputs, u.Inputs...), u.Searched, u.Sought
	if err != nil && strings.Contains(err.Error(), "everyfloat's call") {
		s.Failure = err.Error() // it is kept, so that it is not tried again
		return nil
	} else if err != nil {
		return err
	}
	text, _, err := b.run(t.command, t.flags, []string{"-S", "-o", "-", "-include", s.path(firstFile)}, input)
	if err != nil {
		return err
	}
	if s.Pointee = strings.Join(captured(pointee(), text), ""); s.Pointee == "" {
		return fmt.Errorf("cannot tell which function of %s the compiler chose; export it", u.file)
	}
	return b.listSymbols(s, s.path(objectFile))
}
