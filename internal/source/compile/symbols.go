package compile

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/session/symbols"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/suites"
)

// A symbol is a line of nm's output.
type symbol struct {
	Kind   string // nm's letter
	Label  string // as the linker knows it
	Name   string // as the source does, with its namespaces
	Params string `json:",omitempty"` // of a C++ function, with the brackets
	Member string `json:",omitempty"` // of an archive
}

func (s symbol) isFunction() bool { return strings.ContainsAny(s.Kind, "TWit") }

func (s symbol) isExported() bool { return strings.ContainsAny(s.Kind, "TWi") }

var (
	symbolLine = words.Pattern(`^[0-9a-f -]{8,} (\S) (.+)$`)
	// The result's type and the arguments in angle brackets are there only for a template.
	cppFunction = words.Pattern(`^(?:[^(]* )?([\w:]+)(<.*>)?(\(.*\))$`)
)

// listSymbols asks the compiler's own nm, which knows its archives, its objects for link-time optimization, and C++.
func (b *builder) listSymbols(s *step, object string) error {
	usual, _, err := b.run(b.linker.command, b.targetFlags(), []string{"-print-prog-name=nm"})
	if err != nil {
		return err
	}
	nm, err := b.with.Words("NM", "")
	if err != nil {
		return err
	} else if nm == nil {
		nm = []string{strings.TrimSpace(usual)}
	}
	labels, said, err := b.run(nm, []string{"-p", object})
	// Rust's objects hold LLVM's code beside the machine's. Given an older LLVM's plugin, GNU nm reads neither.
	if strings.Contains(labels+said, "bfd plugin: ") {
		nm = append(nm, "--plugin", os.DevNull)
		labels, said, err = b.run(nm, []string{"-p", object})
	}
	if strings.Contains(labels, "__gnu_lto_slim") || strings.Contains(said, "o: file format not recognized") {
		err = fmt.Errorf("%s cannot read all of the code; for link-time optimization, name gcc-nm or llvm-nm in NM: %s", nm[0], shorten(said))
	}
	if err != nil {
		return err
	}
	names, _, err := b.run(nm, []string{"-p", "-C", object})
	s.Symbols = parseSymbols(labels, names, labelPrefix(b.linker.target))
	if isThin(object) {
		for _, symbol := range s.Symbols {
			s.Own = append(s.Own, symbol.Member)
		}
		s.Own = slices.Compact(s.Own)
	}
	return err
}

// borrowed returns the math functions in a program that the user's files do not define.
func (b *builder) borrowed(program string) (names []string, _ error) {
	var linked step
	if err := b.listSymbols(&linked, program); err != nil {
		return nil, err
	}
	for _, s := range linked.Symbols {
		name, _, _ := strings.Cut(s.Name, "@")
		isOwn := func(u *unit) bool {
			return slices.Contains(u.Bodies, name) || slices.ContainsFunc(u.Symbols, func(own symbol) bool { return own.isFunction() && own.Name == name })
		}
		if isMath(name) && s.Kind != "t" && s.Params == "" && !slices.ContainsFunc(b.units, isOwn) {
			names = append(names, name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names))), nil
}

// isMath includes sincos, which a compiler calls in place of sin and cos.
func isMath(name string) bool {
	return strings.HasPrefix(name, "sincos") || session.SmallSuite(name) != nil ||
		slices.ContainsFunc(suites.All(), func(s *suites.Suite) bool { return s.Spec().CName() == name || s.Spec().CName() == name+"f" })
}

// isThin reports whether a file is an archive that holds only the paths of its members.
func isThin(path string) bool {
	text, _ := files.Head(path) // nm has just read it
	return bytes.HasPrefix(text, []byte("!<thin>\n"))
}

// parseSymbols reads nm's output as it is, and demangled.
func parseSymbols(labels, names, prefix string) (list []symbol) {
	member, demangled := "", strings.Split(names, "\n")
	for i, line := range strings.Split(labels, "\n") {
		raw := symbolLine().FindStringSubmatch(strings.TrimSuffix(line, "\r"))
		if raw == nil {
			member = strings.TrimSuffix(strings.TrimSpace(line), ":")
			continue
		}
		// Rust puts its own copies of sqrtf and others in every static library.
		if strings.HasPrefix(member, "compiler_builtins-") {
			continue
		}
		s := symbol{Kind: raw[1], Label: raw[2], Name: strings.TrimPrefix(raw[2], prefix), Member: member}
		if i < len(demangled) {
			if m := cppFunction().FindStringSubmatch(strings.ReplaceAll(strings.TrimSpace(demangled[i]), "(anonymous namespace)::", "")); m != nil {
				// Only the compiler can tell which instance of a template a call means.
				if s.Name, s.Params = m[1], m[3]; m[2] != "" && s.isExported() {
					s.Kind = "t"
				}
			}
		}
		// The standard library's inline functions are copied into objects too.
		if !strings.HasPrefix(s.Name, "std::") && !strings.HasPrefix(s.Name, "__gnu_cxx::") {
			list = append(list, s)
		}
	}
	return list
}

// exported returns the function that a unit gives other files under a name, or nil.
func (b *builder) exported(u *unit, n name) *symbol {
	for i, s := range u.Symbols {
		if s.isExported() && (s.Label == labelPrefix(b.linker.target)+n.path || s.Name == n.path && b.isOverloadFor(s.Params, n)) {
			return &u.Symbols[i]
		}
	}
	return nil
}

// isOverloadFor reports whether the parameters of a C++ function are those that it will be called with.
func (b *builder) isOverloadFor(params string, n name) bool {
	if n.lanes == "" || n.lanes == "1" {
		// An int64_t is a long on some systems. Where a long is narrower, the check of the signature refuses it.
		return params == b.cParams() || params == strings.ReplaceAll(b.cParams(), "long long", "long")
	}
	spellings := map[string][]string{"4": {"__Float32x4_t"}, "sve": {"__SVFloat32_t"}}[n.lanes]
	return slices.ContainsFunc(append(spellings, "float __vector("+n.lanes+")"), func(vector string) bool {
		return strings.Replace(params, ", __SVBool_t)", ")", 1) == strings.ReplaceAll(b.cParams(), "float", vector)
	})
}

// refuseNamesake returns an error if a unit has something of that name which cannot be called. Skipping it would hide a
// function that the user means to test.
func (b *builder) refuseNamesake(u *unit, n name) error {
	var others []string
	for _, s := range u.Symbols {
		switch {
		case s.Name != n.path || s.Kind == "U" || s.Kind == "w":
		case !s.isFunction() && s.Kind == strings.ToUpper(s.Kind):
			return fmt.Errorf("%s in %s is data, not a function", n.path, u.file)
		case s.Params != "" && s.isExported():
			others = append(others, s.Name+s.Params)
		case s.isFunction():
			return fmt.Errorf("%s is local to %s, so nothing else can call it; export it, or name its source", n.path, u.file)
		}
	}
	if others != nil {
		return fmt.Errorf("%s has %s, and %s takes %s; a function of vectors needs its lanes, as in %s/4",
			u.file, words.List(others), b.spec.CName(), b.cParams(), n.path)
	}
	return nil
}

// lacks returns the error for a function that no file defines, with the patterns that would find one.
func (b *builder) lacks(tried name) error {
	scopes, typed := map[string][]string{}, b.count(c)+b.count(prebuilt) == 0
	for _, u := range b.units {
		for _, s := range u.Symbols {
			if last := (name{path: s.Name}).last(); s.isExported() && (s.Params == "" || s.Params == b.cParams()) {
				scope := strings.TrimSuffix(s.Name, last)
				scopes[scope] = append(scopes[scope], last)
			}
		}
		if u.language != cpp { // whose bodies may be in any namespace
			scopes[""] = append(scopes[""], u.Bodies...)
		}
	}
	var patterns []string
	for _, scope := range slices.Sorted(maps.Keys(scopes)) {
		for _, pattern := range (symbols.Table{Names: scopes[scope], Typed: typed || scope != ""}).Suggest(b.spec.CName(), tried.path) {
			if session.FillIn(scope+pattern, b.spec.CName()) != tried.path {
				patterns = append(patterns, scope+pattern)
			}
		}
	}
	list := strings.Join(b.files, ",")
	err := fmt.Errorf("%w: %s does not define %s", session.ErrLacks, list, tried.path)
	if patterns == nil && slices.ContainsFunc(b.units, func(u *unit) bool { return slices.Contains(u.Bodies, tried.last()) }) {
		err = fmt.Errorf("%w; if it is in a namespace or a module, write #NAME::%s, and if it takes vectors, add their lanes, as in /4", err, tried.last())
	}
	return symbols.Advise(err, string(b.with)+"compile:"+list+"#", patterns)
}
