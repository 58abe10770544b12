//go:build (linux || darwin) && (amd64 || arm64)

package library

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/results"
)

var (
	hostLibrary = map[string]string{"linux": "libm.so.6", "darwin": "/usr/lib/libSystem.B.dylib"}[runtime.GOOS]
	errnoSymbol = map[string]string{"linux": "__errno_location", "darwin": "__error"}[runtime.GOOS]
	noLoad      = map[string]int{"linux": 0x4, "darwin": 0x10}[runtime.GOOS] // RTLD_NOLOAD
)

// module is a loaded library.
type module struct {
	handle uintptr
	path   string
}

func load(path string) (module, error) {
	failOnExit()
	handle, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	return module{handle, path}, err
}

func (m module) Close() error { return purego.Dlclose(m.handle) }

// function finds a symbol, and writes in the origin which file has it.
func (m module) function(symbol string, host bool, origin *results.Origin) (uintptr, error) {
	address, err := purego.Dlsym(m.handle, symbol)
	if err != nil {
		return 0, fmt.Errorf("%w: %s has no symbol %s", session.ErrLacks, m.path, symbol)
	}
	file := fileOf(address)
	// dlsym also searches a library's dependencies, which would test the system's function in place of a missing one.
	if !host && !m.is(file) {
		return 0, fmt.Errorf("%w: %s has no symbol %s of its own; it only links %s, which has", session.ErrLacks, m.path, symbol, file)
	}
	origin.Library = file
	session.NoteSetting(origin, "GLIBC_TUNABLES", ":")
	if real, err := filepath.EvalSymlinks(file); err == nil {
		origin.Library, origin.Version = real, m.version(real)
		origin.SHA256, err = files.Hash(real)
		return address, err
	}
	// macOS keeps its own libraries in a shared cache, so they have no file to hash.
	var system unix.Utsname
	if err := unix.Uname(&system); err != nil {
		return 0, err
	}
	origin.Version = unix.ByteSliceToString(system.Sysname[:]) + " " + unix.ByteSliceToString(system.Release[:])
	return address, nil
}

func (m module) is(file string) bool {
	handle, err := purego.Dlopen(file, purego.RTLD_LAZY|purego.RTLD_LOCAL|noLoad)
	return err == nil && purego.Dlclose(handle) == nil && handle == m.handle
}

// fileOf returns the name of the loaded file that holds an address.
func fileOf(address uintptr) string {
	var info struct {
		file *byte
		_    [3]uintptr
	}
	dladdr, err := purego.Dlsym(purego.RTLD_DEFAULT, "dladdr")
	if err != nil {
		return ""
	}
	purego.SyscallN(dladdr, address, uintptr(unsafe.Pointer(&info)))
	return unix.BytePtrToString(info.file)
}

var muslVersion = regexp.MustCompile(`\x00(1\.\d+\.\d+)\x00`)

func (m module) version(file string) string {
	name := filepath.Base(file)
	if get, err := purego.Dlsym(m.handle, "gnu_get_libc_version"); err == nil && (name == "libm.so.6" || name == "libmvec.so.1") {
		// The version is that of the running libc, so it says nothing of a libm from elsewhere.
		if folder, err := filepath.EvalSymlinks(filepath.Dir(fileOf(get))); err == nil && folder == filepath.Dir(file) {
			var version func() string
			purego.RegisterFunc(&version, get)
			return "glibc " + version()
		}
	}
	if name == "libc.so" || strings.Contains(name, "musl") {
		if data, err := os.ReadFile(file); err == nil && bytes.Contains(data, []byte("musl libc")) {
			if found := muslVersion.FindSubmatch(data); found != nil {
				return "musl " + string(found[1])
			}
		}
	}
	_, version, _ := strings.Cut(name, ".so.")
	return version
}

// errno returns the function that locates errno, or 0 if the library has a C runtime of its own. musl's, in a glibc
// process, would point into glibc's thread data.
func (m module) errno() uintptr {
	ours, err := purego.Dlsym(purego.RTLD_DEFAULT, errnoSymbol)
	if theirs, missing := purego.Dlsym(m.handle, errnoSymbol); err != nil || missing == nil && theirs != ours {
		return 0
	}
	return ours
}
