package compile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/suites"
)

const objectFile = "unit.o"

// cTypes are spelt as nm spells them.
var cTypes = map[suites.Type]string{
	suites.Float32: "float", suites.Float64: "double", suites.Int32: "int", suites.Uint32: "unsigned int", suites.Fixed: "int",
}

func (b *builder) cParams() string {
	var params []string
	for _, t := range b.spec.Args {
		params = append(params, cTypes[t])
	}
	return "(" + strings.Join(params, ", ") + ")"
}

// compileSource compiles C, C++ or assembly.
func (b *builder) compileSource(u *unit) error {
	t, err := b.tool(u.language)
	if err != nil {
		return err
	}
	u.step, err = b.cached(append(t.key(), "source", u.file), func(s *step) error {
		input, extension := []string{"-x", dialect(u.language), u.file}, filepath.Ext(u.file)
		if extension == ".s" || extension == ".S" {
			input = input[2:]
		}
		if err := b.compileObject(s, t, input); err != nil {
			return err
		}
		s.Own = append(s.Own, u.file)
		if extension != ".s" {
			text, _, err := b.run(t.command, t.flags, []string{"-w", "-E", "-MMD", "-MT", "unit", "-MF", s.path("own.d")}, input)
			if err != nil {
				return err
			}
			rule, err := os.ReadFile(s.path("own.d"))
			if err != nil {
				return err
			}
			s.Own, s.Bodies = append(s.Own, prerequisites(string(rule))...), bodiesIn(text)
		}
		for i := 0; i < len(s.Own); i++ { // the list grows
			s.Own = append(s.Own, assemblerInputs(s.Own[i], s.Searched, s.Own)...)
		}
		return nil
	})
	if err == nil {
		u.object = u.path(objectFile)
	}
	return err
}

// compileObject adds flags that do not change the arithmetic: -g gives the functions' types, and with sections of their
// own the linker can drop the functions that are not called, with all that they need.
func (b *builder) compileObject(s *step, t *tool, input []string) error {
	added := []string{"-g", "-ffunction-sections", "-MD", "-MT", "unit", "-MF", s.path("all.d")}
	if filepath.Ext(input[len(input)-1]) == ".s" {
		added = nil
	}
	if _, _, err := b.run(t.command, t.flags, added, []string{"-c", "-o", s.path(objectFile)}, input); err != nil {
		return err
	}
	if added != nil {
		rule, err := os.ReadFile(s.path("all.d"))
		if err != nil {
			return err
		}
		s.Inputs = prerequisites(string(rule))
	}
	s.Own, s.Searched = filesIn(t.flags), valuesOf(t.flags, "-I", "-iquote", "-isystem")
	return b.listSymbols(s, s.path(objectFile))
}

var assemblerInclude = words.Pattern(`\.(?:include|incbin)\s+\\?"([^"\\]+)`)

// assemblerInputs returns the further files that the assembler reads for a source, which the compiler does not list.
func assemblerInputs(file string, folders, known []string) (found []string) {
	text, _ := os.ReadFile(file) // the step fails later if it cannot be read
	for _, included := range captured(assemblerInclude(), string(text)) {
		for _, folder := range append([]string{""}, folders...) {
			if path := filepath.Join(folder, included); isFile(path) && !slices.Contains(known, path) {
				found = append(found, path)
			}
		}
	}
	return found
}

var (
	// The preprocessor marks where each file's text begins, and with a 3 if it is the system's.
	lineMarker = words.Pattern(`^# \d+ ".*"([ \d]*)`)
	body       = words.Pattern(`(\w+)\s*\([^;{}()]*\)\s*(?:noexcept\s*)?(?:->[\w:\s]+)?\{`)
)

// bodiesIn returns the names that seem to be defined in the user's part of preprocessed text. It is only a guide to
// which are worth asking the compiler for.
func bodiesIn(text string) []string {
	var own strings.Builder
	system := false
	for line := range strings.Lines(text) {
		if m := lineMarker().FindStringSubmatch(line); m != nil {
			system = strings.Contains(m[1], "3")
		} else if !system {
			own.WriteString(line)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(captured(body(), own.String()))))
}

var undeclared = words.Pattern(`undeclared|not been declared|not a member of|no member named`)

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

// compileWithPointer reaches a function that is static or inline, or a template, by compiling its source again with the
// worker's pointer after it.
func (b *builder) compileWithPointer(u *unit, n name) (object string, err error) {
	// The declaration makes C emit a function that is only inline.
	code := fmt.Sprintf("extern __typeof__(%[1]s) %[1]s;\nvoid (*const everyfloat_function)(void) = (void (*)(void))%[1]s;\n", n.path)
	if u.language == cpp {
		address := "&::" + n.path
		if n.lanes == "" {
			address = fmt.Sprintf("static_cast<%s (*)%s>(%s)", cTypes[b.spec.Result], b.cParams(), address)
		}
		code = fmt.Sprintf("extern \"C\" void (*const everyfloat_function)() = (void (*)())%s;\n", address)
	}
	t := b.tools[u.language]
	s, err := b.cached(append(t.key(), "pointer", u.file, code), func(s *step) error {
		if err := os.WriteFile(s.path("pointer"), []byte("#line 1 \"everyfloat's call\"\n"+code), 0o666); err != nil {
			return err
		}
		// With link-time optimization, nm would not show what is local.
		err := b.compileObject(s, t, []string{"-w", "-fno-lto", "-include", u.file, "-x", dialect(u.language), s.path("pointer")})
		if s.Inputs = append(s.Inputs, u.Inputs...); err != nil && (undeclared().MatchString(err.Error()) || u.hasOnlyElsewhere(n)) {
			return nil // the step has no symbols, so it is not tried again
		} else if err != nil {
			return fmt.Errorf("cannot call %s of %s as %s %s%s: %w", n.path, u.file, cTypes[b.spec.Result], b.spec.Function, b.cParams(), err)
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	// The name may have led to the system's function.
	if !slices.ContainsFunc(s.Symbols, func(s symbol) bool { return s.isFunction() && s.Name == n.path }) {
		return "", session.ErrLacks
	}
	return s.path(objectFile), nil
}
