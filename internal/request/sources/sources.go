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
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/refdata/shipped"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/source/library"
	"everyfloat.example/everyfloat/source/process"
	"everyfloat.example/everyfloat/source/wasm"
)

// Kind is one form of name. A source's String must parse back to the same source.
type Kind struct {
	Form  string // "libm", or a prefix and what follows it, as in "lib:PATH[#SYMBOL]"
	About string
	parse parser
}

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

// Kinds returns every kind, in order of form.
func Kinds() []Kind {
	return []Kind{
		{"compile:FILE[,FILE...][#SYMBOL]", "C, C++ or Rust sources, objects and archives; set CC, CFLAGS or RUNNER", compile.Parse},
		{"exact", "the correctly rounded result", always(source.Exact())},
		{"exec:COMMAND", "a worker: another program, runtime, CPU or machine", plain(parseCommand)},
		{"file:PATH", "a recording, a file of digests, a raw dump, or a folder of recordings", plain(parseFile)},
		{"float32:SRC", "for a 16-bit function: SRC's float32 function, with its result rounded", plain(parseFloat32)},
		{"go", "Go's math package, as float32(math.Asin(float64(x)))", always(source.Go())},
		{"java:CLASS[#NAME]", "a static method of a Java class; set JAVA or CLASSPATH", runtimes.Java.Parse},
		{"js:MODULE[#NAME]", "a JavaScript function, as in js:Math or js:./mine.mjs; set NODE", runtimes.JavaScript.Parse},
		{"last:OP", "a model that is exact up to its last operation: add, muladd, fma or wide", plain(lastop.Source)},
		{"lib:PATH[#SYMBOL]", "a function of a shared library, or of another glibc's libm", withSymbol(library.Open)},
		{"libm", "this system's C math library", always(library.Host())},
		{"model:PATH", "a model, as fit writes it", plain(parseModel)},
		{"opencl:[DEVICE][#NAME]", "a built-in of an OpenCL device, or a function of your own; set CLFLAGS", opencl.Parse},
		{"python:MODULE[#NAME]", "a Python function, as in python:numpy or python:./mine.py; set PYTHON", runtimes.Python.Parse},
		{"shipped:NAME", "a reference that comes with everyfloat", plain(parseShipped)},
		{"truncate", "for f64_to_f32: drop the low bits in every mode, as the Wii's N64 emulator does", always(source.Truncation())},
		{"wasm:PATH[#EXPORT]", "a function of a WebAssembly module; nearest only", withSymbol(wasm.Open)},
		{"windows:SRC", "Windows' rules for asinf, with SRC where they give no value; --profile windows sets it up", plain(parseWindows)},
		{"without:FEATURES:SRC", "SRC with CPU features switched off, as in without:fma,avx2:libm", plain(parseWithout)},
	}
}

// Parse returns the source that text names. It does not open it.
func Parse(text string) (source.Source, error) {
	with, text := settings.Cut(text)
	prefix := prefixOf(text)
	var prefixes []string
	for _, k := range Kinds() {
		if prefixes = append(prefixes, prefixOf(k.Form)); prefixOf(k.Form) != prefix {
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
	err := words.Unknown("source", text, prefixes)
	if with != "" {
		err = fmt.Errorf("%w; a setting with spaces needs quotes of its own, as in CFLAGS='-O2 -g' compile:mine.c", err)
	} else if strings.ContainsAny(text, `./\`) {
		err = fmt.Errorf("%w; a path needs a prefix, as in lib:PATH or file:PATH", err)
	}
	return nil, err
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
