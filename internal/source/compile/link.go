package compile

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/internal/wire/cworker"
)

// A program is the C worker, linked with one function.
type program struct {
	*builder
	*step
	function
	path string
}

var (
	// These choose the ABI or the C library. The rest of the user's flags could change the worker's own arithmetic, or
	// use instructions before it has checked that the CPU has them.
	targetFlag     = words.Pattern(`^(-m(32|64|x32)$|-m(abi|float-abi|fpu|macosx?-version-min)=|--(target|sysroot|gcc-toolchain)=|--?specs=|-B.|-isysroot.)`)
	targetFlagPair = words.Pattern(`^(-target|-arch|-isysroot|--sysroot|-B|-specs)$`)
	// Linking with one of these adds start-up code that switches on flush-to-zero.
	flushingFlag = words.Pattern(`^-(Ofast|ffast-math|funsafe-math-optimizations|ffp-model=(fast|aggressive)|mdaz-ftz)$`)

	needsCppRuntime = words.Pattern(`^_?(_ZN?K?St|_Zn[wa]|_Zd[la]|_ZT[VI]|__gxx_|__cxa_guard)`)
	symbolTrace     = words.Pattern(`^(.*): (definition of|reference to|(?:lazy|shared) definition of) \S+\s*$`)
	plainLabel      = words.Pattern(`^\w+$`)
)

func (b *builder) targetFlags() (kept []string) {
	flags := slices.Concat(b.linker.flags, b.linkFlags)
	for i, flag := range flags {
		if targetFlag().MatchString(flag) {
			kept = append(kept, flag)
		} else if targetFlagPair().MatchString(flag) && i+1 < len(flags) {
			kept = append(kept, flag, flags[i+1])
		}
	}
	return kept
}

// compileOwn compiles C of everyfloat's own into an object in a step's folder.
func (b *builder) compileOwn(s *step, name, code string) error {
	if err := os.WriteFile(s.path(name+".c"), []byte(code), 0o666); err != nil {
		return err
	}
	_, _, err := b.run(b.linker.command, b.targetFlags(), []string{"-O2", "-fPIC", "-c", "-o", s.path(name + ".o"), "-x", "c", s.path(name + ".c")})
	return err
}

// userLinkFlags returns the compiler's flags too, as make does, for the sake of -flto, -fsanitize and the like.
func (b *builder) userLinkFlags() (flags []string) {
	if b.count(cpp) > 0 && b.count(c) > 0 {
		flags = slices.DeleteFunc(slices.Clone(b.tools[c].flags), func(flag string) bool {
			return !strings.HasPrefix(flag, "-fsanitize") && !strings.HasPrefix(flag, "-flto") && !flushingFlag().MatchString(flag)
		})
	}
	return slices.Concat(flags, b.linker.flags, b.linkFlags)
}

func (b *builder) libraryFolders() (folders []string) {
	for _, folder := range valuesOf(b.userLinkFlags(), "-L") {
		folders = append(folders, absolute(folder))
	}
	return folders
}

func absolute(path string) string {
	path, _ = filepath.Abs(path) // without a working directory, no file would have been found
	return path
}

func (b *builder) link(f function) (*program, error) {
	// The worker's main has another name, so that the user's files may have one.
	code := "#define OWN\n#define COMPILED\n#define main __wrap_main\n" + cworker.Source()
	worker, err := b.cached(slices.Concat(b.linker.command, b.targetFlags(), []string{b.linker.version, b.linker.target, code}), func(s *step) error {
		return b.compileOwn(s, "worker", code)
	})
	if err != nil {
		return nil, err
	}
	p := &program{builder: b, function: f, path: "worker"}
	if isWindows(b.linker.target) {
		p.path += ".exe"
	}
	key := slices.Concat(b.linker.key(), b.userLinkFlags(), []string{"link", worker.folder, f.name.String(), f.object, b.cParams(), b.cResult()})
	for _, u := range b.units {
		key = append(key, u.folder)
	}
	key = append(key, b.libraryFolders()...)
	if p.step, err = b.cached(key, func(s *step) error { return b.linkIn(s, f, worker.path("worker.o"), s.path(p.path)) }); err != nil {
		return nil, err
	}
	p.path = p.step.path(p.path)
	return p, nil
}

// objects returns what is to be linked for the user's files, and the libraries that it needs. The function's own file
// comes first, so that no other can stand in for it.
func (b *builder) objects(s *step, f function) (objects, libraries []string, err error) {
	for _, u := range b.units {
		object := u.object
		if u.language == rust {
			code, err := b.rustCaller(u, f)
			if object = s.path(rustLibraryFile); err != nil {
				return nil, nil, err
			}
			needed, err := b.rustLibrary(s, u, code, object)
			if libraries = append(libraries, needed...); err != nil {
				return nil, nil, err
			}
		} else if b.count(cpp) == 0 && slices.ContainsFunc(u.Symbols, func(s symbol) bool { return s.Kind == "U" && needsCppRuntime().MatchString(s.Label) }) {
			libraries = append(libraries, map[bool]string{false: "-lstdc++", true: "-lc++"}[isApple(b.linker.target)])
		}
		if u == f.unit {
			objects = slices.Insert(objects, 0, cmp.Or(f.object, object))
		} else {
			objects = append(objects, object)
		}
	}
	if !f.isLinkedByLabel() {
		return objects, libraries, nil
	}
	if !plainLabel().MatchString(f.defined.Label) {
		return nil, nil, fmt.Errorf("cannot refer to the symbol %q", f.defined.Label)
	}
	// The label keeps the compiler from taking it for a builtin.
	code := fmt.Sprintf("void target(void) __asm__(%q);\nvoid (*const everyfloat_function)(void) = target;\n", f.defined.Label)
	return slices.Insert(objects, 0, s.path("pointer.o")), libraries, b.compileOwn(s, "pointer", code)
}

const rustLibraryFile = "rust.a"

func (b *builder) linkIn(s *step, f function, worker, output string) error {
	defer os.Remove(s.path(rustLibraryFile)) // it holds all of Rust's runtime
	objects, libraries, err := b.objects(s, f)
	if err != nil {
		return err
	}
	flags, target := b.userLinkFlags(), b.linker.target
	for i := range flags {
		if flags[i] == "-Ofast" {
			flags[i] = "-O3"
		}
	}
	flags = slices.DeleteFunc(flags, flushingFlag().MatchString) // under -flto each function keeps those that it was compiled with
	folders := b.libraryFolders()
	s.Searched = append(b.foldersIn("LIBRARY_PATH"), folders...)
	args := slices.Concat(objects, []string{"-Wl,-e,___wrap_main,-dead_strip,-t"})
	if !isApple(target) {
		args = slices.Concat([]string{"-Wl,--wrap=main,--gc-sections,-t,-t,--start-group"}, objects, []string{"-Wl,--end-group"})
		if f.isGlobal() {
			args = append(args, "-Wl,--trace-symbol="+f.defined.Label)
		}
	}
	args = append(args, "-u", labelPrefix(target)+"everyfloat_function") // Rust's is in an archive
	if strings.Contains(target, "linux") {
		args = append(args, "-no-pie") // which takes any object
		// It must run with the copy that it was linked with. Only the old kind of run path comes before LD_LIBRARY_PATH.
		for _, folder := range folders {
			args = append(args, "-Wl,--disable-new-dtags", "-Xlinker", "-rpath", "-Xlinker", folder)
		}
		libraries = append(libraries, "-ldl")
	}
	out, said, err := b.run(b.linker.command, []string{"-o", output}, args, []string{worker}, flags, libraries, []string{"-w", "-lm"})
	if err != nil {
		return fmt.Errorf("cannot link %s for %s: %w", strings.Join(b.files, ","), target, err)
	}
	if f.isGlobal() && !isApple(target) {
		if err := b.checkDefinition(f, objects, out+said); err != nil {
			return err
		}
	}
	s.Own = filesIn(flags)
	for _, path := range tracedFiles(out) {
		s.Inputs = append(s.Inputs, path)
		if slices.Contains(folders, filepath.Dir(absolute(path))) {
			s.Own = append(s.Own, path)
		}
	}
	s.Inputs = append(s.Inputs, objects...)
	if !f.isTypeChecked() {
		s.Signature = readSignature(output, strings.TrimPrefix(f.defined.Label, labelPrefix(target)))
	}
	s.Borrowed, err = b.borrowed(output)
	return err
}

// tracedFiles returns the files that a linker lists. A member is written as ARCHIVE(MEMBER) or (ARCHIVE)MEMBER.
func tracedFiles(trace string) (paths []string) {
	for line := range strings.Lines(trace) {
		line = strings.TrimRight(line, "\r\n")
		candidates := []string{line, line[:max(strings.LastIndex(line, "("), 0)]}
		if start, end := strings.Index(line, "("), strings.LastIndex(line, ")"); start >= 0 && end > start {
			candidates = append(candidates, line[start+1:end])
		}
		if at := slices.IndexFunc(candidates, files.IsRegular); at >= 0 {
			paths = append(paths, candidates[at])
		}
	}
	return paths
}

// Link-time optimization defines a symbol again in a temporary file.
var optimizedObject = words.Pattern(`\.ltrans\d*\.|lto-llvm-|\blto\.(o|tmp)$`)

// isGlobal reports whether the linker could take another function of the same name.
func (f function) isGlobal() bool { return f.defined != nil && f.defined.isExported() }

// checkDefinition reads from the linker's trace that it took the user's function. A sanitizer's runtime comes before an
// archive, and a static library's definition comes before a weak one.
func (b *builder) checkDefinition(f function, objects []string, trace string) error {
	place := regexp.QuoteMeta(filepath.Base(cmp.Or(f.defined.Member, f.unit.object)))
	if f.unit.language == rust {
		place = `[^/]*` + cratePrefix + `[^/]*\.o`
	}
	own := regexp.MustCompile(`(^|[\s/\\(])` + strings.ToValidUTF8(place, ".") + `\)?( \(symbol from plugin\))?$`)
	taken, rival := false, ""
	for line := range strings.Lines(trace) {
		switch m := symbolTrace().FindStringSubmatch(line); {
		case m == nil || m[2] != "definition of" || optimizedObject().MatchString(m[1]):
		case own.MatchString(m[1]):
			taken = true
		case !taken || !strings.Contains(m[1], ".so") && !slices.ContainsFunc(objects, func(o string) bool { return strings.Contains(m[1], o) }):
			rival = m[1][strings.LastIndex(m[1], ": ")+1:]
		}
	}
	if !taken || rival != "" && f.defined.Kind == "W" {
		return fmt.Errorf("the linker did not take %s from %s, but from %s; give the function another name",
			f.name.path, f.unit.file, cmp.Or(strings.TrimSpace(rival), "elsewhere"))
	}
	return nil
}
