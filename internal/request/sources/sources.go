// Package sources reads the names by which the command line and plan files give sources.
package sources

import (
	"errors"
	"fmt"
	"strings"

	"everyfloat.example/everyfloat/internal/explain/lastop"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/profile"
	"everyfloat.example/everyfloat/internal/recording/set"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/session/settings"
	"everyfloat.example/everyfloat/internal/source/compile"
	"everyfloat.example/everyfloat/internal/source/opencl"
	"everyfloat.example/everyfloat/internal/source/runtimes"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/refdata/shipped"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/source/library"
	"everyfloat.example/everyfloat/source/process"
	"everyfloat.example/everyfloat/source/wasm"
)

// Kind is one form of name. A source's String must parse back to the same source.
type Kind struct {
	Group Group
	Form  string // "libm", or a prefix and what follows it, as in "lib:PATH[#SYMBOL]"
	About string
	parse parser
}

// Prefix returns the form as far as its first colon, or all of it.
func (k Kind) Prefix() string { return prefixOf(k.Form) }

// Group is the heading under which the help lists a kind.
type Group string

// The groups.
const (
	YourCode     Group = "Your code"
	References   Group = "References"
	RarelyNeeded Group = "Rarely needed"
)

// A parser reads what follows a kind's prefix.
type parser func(with settings.List, rest string) (source.Source, error)

// plain is the parser of a kind that takes no settings.
func plain(parse func(rest string) (source.Source, error)) parser {
	return func(with settings.List, rest string) (source.Source, error) {
		if with != "" {
			return nil, fmt.Errorf("a setting such as %s must stand directly before a compile:, java:, js:, opencl: or python: source", strings.TrimSpace(string(with)))
		}
		return parse(rest)
	}
}

// Kinds returns every kind, in the order of the help.
func Kinds() []Kind {
	return []Kind{
		{YourCode, "lib:PATH[#SYMBOL]", "a shared library, or another glibc's libm", withSymbol(library.Open)},
		{YourCode, "compile:FILE[,FILE...][#SYMBOL]", "C, C++ or Rust files, objects or static archives; the settings include CC, CFLAGS and RUNNER", compile.Parse},
		{YourCode, "python:MODULE[#NAME]", "a Python function, as in python:numpy or python:./mine.py; the setting PYTHON names the interpreter", runtimes.Python.Parse},
		{YourCode, "js:MODULE[#NAME]", "a JavaScript function, as in js:Math or js:./mine.mjs; the setting NODE names the interpreter", runtimes.JavaScript.Parse},
		{YourCode, "java:CLASS[#NAME]", "a static method of a Java class; the settings include JAVA and CLASSPATH", runtimes.Java.Parse},
		{YourCode, "wasm:PATH[#EXPORT]", "a function of a WebAssembly module, in the mode nearest only", withSymbol(wasm.Open)},
		{YourCode, "opencl:[DEVICE][#NAME]", "a built-in function of an OpenCL device, or your own function on it; the setting CLFLAGS has the build options", opencl.Parse},
		{YourCode, "exec:COMMAND", "a worker: a program in any language, on any CPU or machine, that computes outputs over a pipe", plain(parseCommand)},
		{References, "exact", "the correctly rounded result", always(source.Exact())},
		{References, "libm", "this system's C math library", always(library.Host())},
		{References, "go", "Go's math package, as in float32(math.Asin(float64(x)))", always(source.Go())},
		{References, "file:PATH", "a recording, a folder of recordings, a file of digests, or a raw dump", plain(parseFile)},
		{References, "shipped:NAME", "a recording that comes with everyfloat, as in shipped:glibc", plain(parseShipped)},
		{RarelyNeeded, "model:PATH", "a model that fit wrote", plain(parseModel)},
		{RarelyNeeded, "float32:SRC", "for a 16-bit function: SRC's float32 function, with its result rounded to 16 bits", plain(parseFloat32)},
		{RarelyNeeded, "without:FEATURES:SRC", "SRC with CPU features switched off, as in without:fma,avx2:libm", plain(parseWithout)},
		{RarelyNeeded, "last:OP", "a model whose only error comes from its last operation, which is add, muladd, fma or wide", plain(lastop.Source)},
		{RarelyNeeded, "truncate", "for f64_to_f32: a conversion that drops the low bits in every mode, as the Wii's N64 emulator does", always(source.Truncation())},
		{RarelyNeeded, "windows:SRC", "the values that Windows' asinf is known to give, and SRC's for the other inputs; --profile windows sets it up", plain(parseWindows)},
	}
}

// Parse returns the source that text names. It does not open it.
func Parse(text string) (source.Source, error) {
	with, text := settings.Cut(text)
	prefix := prefixOf(text)
	for _, k := range Kinds() {
		if k.Prefix() != prefix {
			continue
		}
		rest := text[len(prefix):]
		if prefix != k.Form && !strings.HasPrefix(k.Form, prefix+"[") && strings.TrimSpace(rest) == "" {
			return nil, fmt.Errorf("source %q is incomplete: write %s", text, k.Form)
		}
		// A kind that wraps another source leaves the pattern to that one.
		if session.IsPattern(string(with)+rest) && !strings.HasSuffix(k.Form, ":SRC") {
			return parsePattern(with, prefix, rest, k.parse)
		}
		return k.parse(with, rest)
	}
	return nil, unknown(with, text)
}

// prefixOf returns a name as far as its first colon, or all of it.
func prefixOf(name string) string { return strings.SplitAfterN(name, ":", 2)[0] }

func always(s source.Source) parser {
	return plain(func(string) (source.Source, error) { return s, nil })
}

func withSymbol(open func(path, symbol string) source.Source) parser {
	return plain(func(rest string) (source.Source, error) { return open(session.CutSymbol(rest)), nil })
}

func parseFile(path string) (source.Source, error) {
	if set.IsFolder(path) {
		return Parse("file:" + set.InFolder(path))
	}
	return source.File(path), nil
}

func parseFloat32(name string) (source.Source, error) {
	inner, err := Parse(name)
	if err != nil {
		return nil, err
	}
	return source.InFloat32(inner), nil
}

func parseCommand(line string) (source.Source, error) {
	argv, err := child.Split(line)
	if err == nil && len(argv) == 0 {
		err = errors.New("it is empty")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the command %q: %w", line, err)
	}
	return process.Command(argv[0], argv[1:]...), nil
}

func parseModel(path string) (source.Source, error) {
	m, err := model.Load(path)
	if err != nil {
		return nil, err
	}
	return m.Source(path), nil
}

// parseShipped refuses a misspelt name now, and not hours into a plan.
func parseShipped(name string) (source.Source, error) {
	if _, err := shipped.Open(name, ""); !errors.Is(err, session.ErrLacks) {
		return nil, err
	}
	return source.Shipped(name), nil
}

func parseWindows(rest string) (source.Source, error) { return profile.Windows(rest, Parse) }
