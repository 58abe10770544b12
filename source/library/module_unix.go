//go:build (linux || darwin) && (amd64 || arm64)

package library

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/results"
)

// module is a loaded library.
type module struct {
	handle uintptr
	path   string
	libm   uintptr // the system's, if the library uses it without linking it
}

func load(path string) (m module, err error) {
	failOnExit()
	m.path = path
	m.handle, err = purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL|ownSymbolsFirst())
	if !isUndefined(err) {
		return m, err
	}
	if m.libm, err = purego.Dlopen(hostFile(), purego.RTLD_NOW|purego.RTLD_GLOBAL); err != nil {
		return module{}, err
	}
	if m.handle, err = purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL|ownSymbolsFirst()); err != nil {
		return module{}, errors.Join(fmt.Errorf("%w; libm lacks it too, so link the library with one that defines it", err), purego.Dlclose(m.libm))
	}
	return m, nil
}

// isUndefined knows the words of glibc, and of musl and macOS.
func isUndefined(err error) bool {
	return err != nil && (strings.Contains(err.Error(), "undefined symbol") || strings.Contains(err.Error(), "symbol not found"))
}

func (m module) unload() error {
	err := purego.Dlclose(m.handle)
	if m.libm != 0 {
		err = errors.Join(err, purego.Dlclose(m.libm))
	}
	return err
}

func (m module) notes() []string {
	if m.libm == 0 {
		return nil
	}
	return []string{filepath.Base(m.path) + " uses libm without linking it, so it was given the system's, as with -lm"}
}

// function finds a symbol, and writes in the origin which file has it.
func (m module) function(symbol string, host bool, origin *results.Origin) (uintptr, error) {
	address, err := purego.Dlsym(m.handle, symbol)
	if err != nil {
		return 0, fmt.Errorf("%w: %s has no symbol %s", session.ErrLacks, m.path, symbol)
	}
	file := fileOf(address)
	// dlsym also searches a library's dependencies, which would test the system's function in place of a missing one.
	direct := host || m.is(file)
	if !direct && !m.reexports(symbol, file) {
		return 0, fmt.Errorf("%w: %s has no symbol %s of its own; it only links %s, which has", session.ErrLacks, m.path, symbol, file)
	}
	if _, err := os.Stat(m.path); err == nil && !host && direct && !sameFile(m.path, file) {
		return 0, fmt.Errorf("in place of %s the loader gave %s; link it into the C worker instead", m.path, file)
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

// file returns the path of the library, which the loader may have searched for.
func (m module) file() string {
	loaded := loadedFiles()
	if at := slices.IndexFunc(loaded, m.is); at >= 0 {
		return loaded[at]
	}
	return m.path
}

// reexporting describes a system whose libraries can export the symbols of others as their own.
type reexporting struct {
	exportsOnly int    // dlopen's flag for a handle that finds those, and none that the library only links
	systemParts string // the folder of the libraries that the system's own re-exports
}

// reexports reports whether the library exports a symbol of another file. Only the system's library may do so with the
// system's functions, or they would be tested in place of missing ones.
func (m module) reexports(symbol, file string) bool {
	if umbrellas.exportsOnly == 0 || strings.HasPrefix(file, umbrellas.systemParts) && !m.is(hostFile()) {
		return false
	}
	handle, err := purego.Dlopen(m.path, purego.RTLD_LAZY|purego.RTLD_LOCAL|noLoad|umbrellas.exportsOnly)
	if err != nil {
		return false
	}
	_, err = purego.Dlsym(handle, symbol)
	return errors.Join(err, purego.Dlclose(handle)) == nil
}

// otherThan returns the files less the library itself and this program.
func otherThan(library string, files []string) []string {
	program, _ := child.Program() // if it is unknown, it is only hashed too
	return slices.DeleteFunc(files, func(file string) bool { return sameFile(file, library) || sameFile(file, program) })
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
	// A part of glibc is loaded only where that glibc is running.
	if get, err := purego.Dlsym(purego.RTLD_DEFAULT, "gnu_get_libc_version"); err == nil && glibcPart(file) != "" {
		var version func() string
		purego.RegisterFunc(&version, get)
		return "glibc " + version()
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
	if err != nil {
		return 0
	}
	theirs, missing := purego.Dlsym(m.handle, errnoSymbol)
	// Before glibc 2.34 libpthread had a second copy of the function, so the address alone does not tell.
	inOurLibc, _ := purego.Dlsym(purego.RTLD_DEFAULT, "abort") // if it is missing, its file matches none
	if missing == nil && theirs != ours && fileOf(theirs) != fileOf(inOurLibc) {
		return 0
	}
	return ours
}
