// Package wasm gives an exported function of a WebAssembly module as a source, run by wazero.
//
// WebAssembly rounds only to nearest, and has no exception flags. The module runs in the calling process, where Go
// cannot interrupt it if it hangs. The everyfloat command runs it in a supervised child.
package wasm

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/session/symbols"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

const maxModuleBytes = 256 << 20

// Open returns an export of the module at path. An empty export means the suite's C name. The module may import WASI
// preview 1, through which it sees no file and no network, and nothing else.
func Open(path, export string) source.Source { return module{path, export} }

type module struct{ path, export string }

func (m module) String() string { return "wasm:" + session.JoinSymbol(m.path, m.export) }

func (m module) Traits() session.Traits {
	return session.Traits{Named: true, Native: true, File: m.path}
}

type instance struct {
	ctx        context.Context
	runtime    wazero.Runtime
	info       session.Info
	span, list api.Function
	memory     []byte // the driver's
	narrowLong bool
	resultBits int
}

func (m module) Open(ctx context.Context, request *session.Request) (session.Session, error) {
	if request.Environment != (results.Environment{}) {
		return nil, fmt.Errorf("%s cannot run with %s: WebAssembly has only the default floating-point state; leave out --ftz, --daz and --x87-precision", m, request.Environment)
	}
	code, err := readModule(m.path)
	if err != nil {
		return nil, err
	}
	spec := request.Suite.Spec()
	s := &instance{ctx: ctx, runtime: wazero.NewRuntime(ctx), resultBits: session.ResultBits(spec)}
	export, err := s.link(code, m, spec)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", m, err), s.Close())
	}
	// The host is part of the origin because it chooses the bits of a NaN, which WebAssembly leaves open.
	host := session.Host()
	origin := results.Origin{
		Symbol: export, Version: wazeroVersion(), SHA256: fmt.Sprintf("%x", sha256.Sum256(code)),
		Arch: "wasm", CPU: host.CPU, Details: map[string]string{"on": host.Arch},
	}
	if s.narrowLong {
		session.NoteNarrowLong(&origin)
	}
	if origin.Library, err = filepath.Abs(m.path); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.info = session.Info{Side: results.Side{Source: m.String(), Origin: origin}, Modes: []ranges.Mode{ranges.Nearest}, Live: true}
	return s, nil
}

func readModule(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	code := make([]byte, len(magic))
	if _, err := io.ReadFull(file, code); err != nil || !bytes.Equal(code, []byte(magic)) {
		return nil, fmt.Errorf("%s is not a WebAssembly module in binary form (text and components are not read)", path)
	}
	rest, err := io.ReadAll(io.LimitReader(file, maxModuleBytes))
	if code = append(code, rest...); len(code) > maxModuleBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, maxModuleBytes>>20)
	}
	return code, err
}

func wazeroVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, dependency := range build.Deps {
			if dependency.Path == "github.com/tetratelabs/wazero" {
				return "wazero " + dependency.Version
			}
		}
	}
	return "wazero"
}

// link returns the name of the export that it has readied.
func (s *instance) link(code []byte, m module, spec suites.Spec) (export string, err error) {
	compiled, err := s.runtime.CompileModule(s.ctx, code)
	if err != nil {
		return "", err
	}
	if export, err = m.choose(compiled.ExportedFunctions(), spec); err != nil {
		return "", err
	}
	if err := cmp.Or(onlyWASI(compiled.ImportedFunctions()), onlyWASI(compiled.ImportedMemories())); err != nil {
		return "", err
	}
	return export, s.instantiate(compiled, export, spec)
}

func (s *instance) instantiate(compiled wazero.CompiledModule, export string, spec suites.Spec) error {
	if _, err := wasi_snapshot_preview1.Instantiate(s.ctx, s.runtime); err != nil {
		return err
	}
	// _start is a program's main, which would run it to its end. _initialize only readies a library, and calls the
	// constructors that a bare module from wasm-ld leaves to its host.
	start := "_initialize"
	if compiled.ExportedFunctions()[start] == nil {
		start = "__wasm_call_ctors"
	}
	config := wazero.NewModuleConfig().WithName(candidate).WithStartFunctions(start).WithStdout(os.Stderr).WithStderr(os.Stderr)
	user, err := s.runtime.InstantiateModule(s.ctx, compiled, config)
	if err != nil {
		return errors.New(firstLine(err))
	}
	from := candidate
	if spec.Results != nil {
		if from, err = adapter, s.adapt(user, export, spec); err != nil {
			return err
		}
	}
	driver, err := s.runtime.Instantiate(s.ctx, driverFor(from, export, spec))
	if err != nil {
		return err
	}
	s.span, s.list = driver.ExportedFunction("span"), driver.ExportedFunction("list")
	s.memory, _ = driver.Memory().Read(0, driver.Memory().Size())
	return nil
}

// choose returns the first of the export's alternatives that the module has.
func (m module) choose(exports map[string]api.FunctionDefinition, spec suites.Spec) (string, error) {
	wanted := cmp.Or(m.export, spec.CName())
	alternatives, err := symbols.Alternatives(wanted)
	if err != nil {
		return "", err
	}
	names := slices.Sorted(maps.Keys(exports))
	if at := slices.IndexFunc(alternatives, func(name string) bool { return exports[name] != nil }); at < 0 {
		listed := names
		if len(listed) > 12 {
			listed = append(listed[:12:12], "...")
		}
		err = fmt.Errorf("%w: it does not export %s; it exports %s", session.ErrLacks, wanted, cmp.Or(strings.Join(listed, ", "), "no function"))
	} else if err = checkTypes(alternatives[at], exports[alternatives[at]], spec); err == nil {
		return alternatives[at], nil
	}
	table := symbols.Table{Names: names, Typed: true, Callable: func(name string, spec suites.Spec) bool {
		return checkTypes(name, exports[name], spec) == nil
	}}
	return "", symbols.Advise(err, "wasm:"+m.path+"#", table.Suggest(spec.CName(), wanted))
}

func checkTypes(export string, f api.FunctionDefinition, spec suites.Spec) error {
	got, want := signature(f.ParamTypes(), f.ResultTypes()), signature(typesInC(spec, givesNarrowLong(f, spec)))
	if got != want {
		return fmt.Errorf("%s is %s, and %s needs %s", export, got, spec.CName(), want)
	}
	return nil
}

func onlyWASI[T interface{ Import() (string, string, bool) }](imports []T) error {
	for _, imported := range imports {
		if from, name, _ := imported.Import(); from != wasi_snapshot_preview1.ModuleName {
			return fmt.Errorf("it imports %s.%s, and only WASI is provided; run it in its own host, through exec: and a worker", from, name)
		}
	}
	return nil
}

func signature(params, results []api.ValueType) string {
	names := func(types []api.ValueType) string {
		var list []string
		for _, t := range types {
			list = append(list, api.ValueTypeName(t))
		}
		return strings.Join(list, ", ")
	}
	return fmt.Sprintf("(%s) -> (%s)", names(params), names(results))
}

// firstLine leaves out wazero's stack trace.
func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

func (s *instance) Info() session.Info { return s.info }
func (s *instance) Close() error       { return s.runtime.Close(context.WithoutCancel(s.ctx)) }

func (s *instance) Fill(b *block.Block, _ []ranges.Mode, out *block.Outputs) error {
	loop := s.span
	if b.Args != nil {
		loop = s.list
		copy(s.memory[argsAt:], block.Bytes(b.Args))
	}
	if _, err := loop.Call(s.ctx, uint64(uint32(b.First)), uint64(4*b.N)); err != nil {
		return &results.Fault{Kind: results.Crash, Detail: firstLine(err)}
	}
	copy(block.Bytes(out.Bits[ranges.Nearest]), s.memory)
	block.Trim(out.Bits[ranges.Nearest], s.resultBits)
	return nil
}
