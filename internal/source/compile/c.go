package compile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/text/words"
)

const objectFile, firstFile = "unit.o", "first.h"

func isAssembly(file string) bool { return strings.EqualFold(filepath.Ext(file), ".s") }

// compileSource compiles C, C++ or assembly.
func (b *builder) compileSource(u *unit) error {
	t, err := b.tool(u.language)
	if err != nil {
		return err
	}
	u.step, err = b.cached(append(t.key(), "source", u.file), func(s *step) error {
		input, extension := []string{"-x", dialect(u.language), u.file}, filepath.Ext(u.file)
		if isAssembly(u.file) {
			input = input[2:]
		} else if strings.HasPrefix(extension, ".h") { // as a main file, a header would draw warnings
			input = []string{"-include", u.file, "-x", dialect(u.language), s.path(firstFile)}
		}
		if err := b.translate(s, t, input); err != nil {
			return err
		}
		if err := b.listSymbols(s, s.path(objectFile)); err != nil {
			return err
		}
		s.Own = append(s.Own, u.file)
		if extension != ".s" {
			text, _, err := b.run(t.command, t.flags, []string{"-w", "-E", "-dD", "-MMD", "-MT", "unit", "-MF", s.path("own.d")}, input)
			if err != nil {
				return err
			}
			rule, err := os.ReadFile(s.path("own.d"))
			if err != nil {
				return err
			}
			s.Own = append(s.Own, prerequisites(string(rule))...)
			s.Bodies, s.Words = namesIn(text)
			s.Sought = captured(hasInclude(), s.ownText(""))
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

// translate adds flags that do not change the arithmetic: -g gives the functions' types, and with sections of their
// own the linker can drop the functions that are not called, with all that they need.
func (b *builder) translate(s *step, t *tool, input []string) error {
	added := []string{"-g", "-ffunction-sections", "-MD", "-MT", "unit", "-MF", s.path("all.d")}
	if last := input[len(input)-1]; filepath.Ext(last) == ".s" {
		added = nil
	} else if !isAssembly(last) {
		// After a declaration no precompiled header is taken. It could be older than its source.
		if err := os.WriteFile(s.path(firstFile), []byte("struct everyfloat_first;\n"), 0o666); err != nil {
			return err
		}
		added = append(added, "-include", s.path(firstFile))
	}
	_, said, err := b.run(t.command, t.flags, added, []string{"-c", "-o", s.path(objectFile)}, input)
	if err != nil {
		return err
	}
	s.Warnings = captured(warning(), said)
	if added != nil {
		rule, err := os.ReadFile(s.path("all.d"))
		if err != nil {
			return err
		}
		s.Inputs = prerequisites(string(rule))
	}
	passedOn := strings.Split(strings.Join(valuesOf(t.flags, "-Wp,"), ","), ",")
	s.Own, s.Searched = filesIn(t.flags), valuesOf(slices.Concat(t.flags, passedOn), "-I", "-iquote", "-isystem", "-idirafter")
	s.Searched = append(s.Searched, b.foldersIn("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH")...)
	return nil
}

var (
	hasInclude       = words.Pattern(`__has_include(?:_next)?\s*\(\s*[<"]([^>"]+)`)
	warning          = words.Pattern(`(?m)^(.*: warning: .*?)\s*$`)
	assemblerInclude = words.Pattern(`\.(?:include|incbin)\s+\\?"([^"\\]+)`)
)

// assemblerInputs returns the further files that the assembler reads for a source, which the compiler does not list.
func assemblerInputs(file string, folders, known []string) (found []string) {
	text, _ := os.ReadFile(file) // the step fails later if it cannot be read
	for _, included := range captured(assemblerInclude(), string(text)) {
		for _, folder := range append([]string{""}, folders...) {
			if path := filepath.Join(folder, included); files.IsRegular(path) && !slices.Contains(known, path) {
				found = append(found, path)
			}
		}
	}
	return found
}
