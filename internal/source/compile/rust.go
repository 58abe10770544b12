package compile

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/suites"
)

// The user's file is compiled as a crate. A second crate calls it, and becomes a static library with Rust's runtime.
const (
	cratePrefix = "everyfloat_"
	userCrate   = cratePrefix + "crate"
	crateFile   = "lib" + userCrate + ".rlib"
)

var (
	// A panic cannot unwind into C. The debugging information gives the functions' types.
	addedRustFlags = []string{"-C", "panic=abort", "-C", "debuginfo=2"}

	rustBody        = words.Pattern(`\bfn\s+(\w+)[^;{]*\{`)
	rustVariable    = words.Pattern(`(?m)^# env-dep:(\w+)`)
	rustLibraries   = words.Pattern(`native-static-libs: (.*)`)
	rustCannotFind  = words.Pattern(`error\[E04(23|25|33)\]`)
	rustHasF16      = words.Pattern(`#!\[feature\([^)]*\bf16\b`)
	rustSearchKind  = words.Pattern(`^(dependency|crate|native|framework|all)=`)
	rustLibraryName = words.Pattern(`\.(rlib|a|lib|so|dylib|dll)$`)
	rustEditionFlag = words.Pattern(`^(--edition(=.*)?|20\d\d)$`)
)

// rustKey has the CPU, since rustc does not say what it makes of -C target-cpu=native.
func rustKey(t *tool) []string {
	return slices.Concat(t.key(), []string{cpuid.CPU.BrandName}, cpuid.CPU.FeatureSet())
}

func (b *builder) compileCrate(u *unit) error {
	t, err := b.tool(rust)
	if err != nil {
		return err
	}
	u.step, err = b.cached(append(rustKey(t), "crate", u.file), func(s *step) error {
		args := []string{"--crate-type=rlib", "--crate-name", userCrate, "--emit=link,dep-info", "--out-dir", s.folder, u.file}
		if !slices.ContainsFunc(t.flags, rustEditionFlag().MatchString) {
			args = append(args, "--edition=2021")
		}
		if _, _, err := b.run(t.command, t.flags, addedRustFlags, args); err != nil {
			return err
		}
		rule, err := os.ReadFile(s.path(userCrate + ".d"))
		if err != nil {
			return err
		}
		// Unlike a C compiler, rustc escapes nothing but spaces.
		s.Own = append(prerequisites(strings.ReplaceAll(string(rule), "$", "$$")), filesIn(t.flags)...)
		s.Inputs = rustDependencies(t.flags)
		s.Variables, s.Bodies = captured(rustVariable(), string(rule)), captured(rustBody(), s.ownText(".rs"))
		return b.listSymbols(s, s.path(crateFile))
	})
	if err == nil {
		u.object = u.path(crateFile)
	}
	return err
}

// rustDependencies returns the libraries in the folders of -L. rustc does not say which of them it read.
func rustDependencies(flags []string) (paths []string) {
	for _, value := range valuesOf(flags, "-L") {
		folder := rustSearchKind().ReplaceAllString(value, "")
		entries, _ := os.ReadDir(folder) // one that is missing holds nothing
		for _, entry := range entries {
			if path := filepath.Join(folder, entry.Name()); rustLibraryName().MatchString(path) && files.IsRegular(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// mentions reports whether a crate may define a function, perhaps by a macro. One that it only declares is a C library's.
func (u *unit) mentions(n name) bool {
	text := u.ownText(".rs")
	return slices.Contains(u.Bodies, n.last()) ||
		regexp.MustCompile(`\b`+n.last()+`\b`).MatchString(text) && !regexp.MustCompile(`\bfn\s+`+n.last()+`\b`).MatchString(text)
}

// rustCaller returns the second crate. Unless the function is exported already, rustc checks its type there.
func (b *builder) rustCaller(u *unit, f function) (code string, err error) {
	if slices.ContainsFunc(u.Symbols, func(s symbol) bool { return s.isExported() && strings.Contains(s.Label, "rust_begin_unwind") }) {
		code = "#![no_std]\n" // the crate has a panic handler, and so has std
	}
	if code += "extern crate " + userCrate + ";\n"; f.unit != u || f.isLinkedByLabel() {
		return code, nil
	}
	if f.name.lanes != "" {
		return "", fmt.Errorf("%s takes vectors, so it must be #[no_mangle] and extern \"C\"", f.name)
	}
	if regexp.MustCompile(`\bsafe\s+fn\s+`+f.name.last()+`\b`).MatchString(u.ownText(".rs")) && f.name.path == f.name.last() {
		return "", fmt.Errorf("%s declares a C library's %s as safe, so the name may mean that one; give yours with its module, or another name", u.file, f.name)
	}
	if b.convention == session.AsFloat {
		if session.SmallType(b.spec) != suites.Float16 || !rustHasF16().MatchString(u.ownText(".rs")) {
			return "", session.ErrLacks
		}
		code = "#![feature(f16)]\n" + code
	}
	var params, args []string
	for i, t := range b.spec.Args {
		params, args = append(params, fmt.Sprintf("%c: %s", "xyz"[i], b.spell(t).rust)), append(args, "xyz"[i:i+1])
	}
	call := fmt.Sprintf("%s::%s(%s)", userCrate, f.name.path, strings.Join(args, ", "))
	if regexp.MustCompile(`\bunsafe\s+(extern\s+"C"\s+)?fn\s+` + f.name.last() + `\b[^;{]*\{`).MatchString(u.ownText(".rs")) {
		call = "unsafe { " + call + " }"
	}
	// Where C has pointers, Rust returns a tuple.
	inC := session.CallOf(b.spec)
	for i, t := range inC.Written {
		params = append(params, fmt.Sprintf("%c: &mut %s", "pq"[i], b.spell(t).rust))
	}
	if inC.Returns == suites.Void {
		call = "(*p, *q) = " + call + ";"
	} else if len(inC.Written) > 0 {
		call = "let first; (first, *p) = " + call + "; first"
	}
	signature := fmt.Sprintf("(%s) -> %s", strings.Join(params, ", "), b.spell(inC.Returns).rust)
	return fmt.Sprintf("%sextern \"C\" fn call%s { %s }\n#[no_mangle]\npub static everyfloat_function: extern \"C\" fn%[2]s = call;\n", code, signature, call), nil
}

// rustLibrary builds the second crate, and returns the system's libraries that it needs.
func (b *builder) rustLibrary(s *step, u *unit, code, path string) (libraries []string, err error) {
	if err := os.WriteFile(s.path("call.rs"), []byte(code), 0o666); err != nil {
		return nil, err
	}
	t := b.tools[rust]
	_, said, err := b.run(t.command, slices.DeleteFunc(slices.Clone(t.flags), rustEditionFlag().MatchString), addedRustFlags, []string{
		"--edition=2021", "--cap-lints=allow", "--crate-type=staticlib", "--crate-name", cratePrefix + "call", "--print=native-static-libs",
		"--remap-path-prefix", s.folder + "=everyfloat", "--extern", userCrate + "=" + u.object, "-o", path, s.path("call.rs"),
	})
	if err != nil && rustCannotFind().MatchString(said) {
		return nil, session.ErrLacks
	} else if err != nil {
		return nil, fmt.Errorf("cannot call the function of %s for %s; it must be pub, and have these types: %w", u.file, b.spec.CName(), err)
	}
	s.Inputs = append(s.Inputs, u.object)
	// The C compiler adds these two itself, and knows what to put in their place in a static program.
	return slices.DeleteFunc(strings.Fields(strings.Join(captured(rustLibraries(), said), " ")), func(flag string) bool {
		return flag == "-lgcc_s" || flag == "-lc"
	}), nil
}
