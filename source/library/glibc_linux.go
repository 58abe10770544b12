//go:build amd64 || arm64

package library

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"

	"everyfloat.example/everyfloat/internal/session/elffile"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/internal/wire/client"
)

// glibc's libm chooses its code for the CPU from the loader's private data, whose layout changes between releases. Under
// another release's loader it runs, and takes the wrong code.

const glibcCore = "libc.so.6"

// Before glibc 2.34 these held functions that a program built for a later one expects in libc.
var splitFromLibc = []string{"libpthread.so.0", "libdl.so.2", "libresolv.so.2"}

// runningGlibc returns the path of this process's libc, or "" if that is not glibc's.
func runningGlibc() string {
	address, err := purego.Dlsym(purego.RTLD_DEFAULT, "gnu_get_libc_version")
	if err != nil {
		return ""
	}
	return fileOf(address)
}

// glibcPart returns the SONAME of a file that is one of glibc's libraries of math functions, and otherwise "".
func glibcPart(path string) string {
	file := elffile.Open(path)
	if file == nil {
		return ""
	}
	defer file.Close()
	names, _ := file.DynString(elf.DT_SONAME) // a file that cannot be read is no part
	if len(names) == 0 || !slices.Contains([]string{hostLibrary, "libmvec.so.1", glibcCore}, names[0]) {
		return ""
	}
	imported, _ := file.ImportedSymbols()
	if !slices.ContainsFunc(imported, func(s elf.ImportedSymbol) bool { return s.Version == "GLIBC_PRIVATE" }) {
		return ""
	}
	return names[0]
}

// isGlibcs reports whether an address is in one of glibc's files, several of which define some of the same symbols.
func isGlibcs(address uintptr) bool {
	file := fileOf(address)
	return glibcPart(file) != "" || slices.Contains(splitFromLibc, filepath.Base(file))
}

// versionsOf returns the versions of symbols that a file defines.
func versionsOf(path string) (names []string) {
	if file := elffile.Open(path); file != nil {
		defer file.Close()
		versions, _ := file.DynamicVersions() // a file without any has none
		for _, version := range versions {
			names = append(names, version.Name)
		}
	}
	return names
}

// loader is a glibc's own, with the folders of its libraries.
type loader struct {
	path    string
	folders []string
}

// loaderBeside returns the loader of the glibc that holds a file, installed or in its build tree, or nil.
func loaderBeside(path string) *loader {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	folder := filepath.Dir(path)
	for _, root := range []string{folder, filepath.Dir(folder)} {
		if built := elffile.Find([]string{filepath.Join(root, "elf")}, "ld.so"); built != "" && elffile.Find([]string{root}, glibcCore) != "" {
			l := &loader{built, []string{root}}
			for _, part := range []string{"math", "mathvec", "elf", "dlfcn", "nptl", "resolv"} {
				l.folders = append(l.folders, filepath.Join(root, part))
			}
			return l
		}
	}
	name := map[string]string{"amd64": "ld-linux-x86-64.so.2", "arm64": "ld-linux-aarch64.so.1"}[runtime.GOARCH]
	installed := elffile.Find([]string{folder, filepath.Join(folder, "../lib"), filepath.Join(folder, "../lib64")}, name)
	if installed == "" || elffile.Find([]string{folder}, glibcCore) == "" {
		return nil
	}
	return &loader{installed, []string{folder}}
}

// isForeign reports whether a file is a part of another glibc than that of the given libc.
func isForeign(path, libc string) bool {
	// Most files are the system's, and reading their symbols is much of the time that a process takes to start.
	if libc != "" && sameFile(path, filepath.Join(filepath.Dir(libc), filepath.Base(path))) {
		return false
	}
	name := glibcPart(path)
	switch l := loaderBeside(path); {
	case name == "":
		return false
	case l != nil:
		return !sameFile(elffile.Find(l.folders, glibcCore), libc) || l.isMixed(path, libc)
	}
	return libc == "" || !sameContents(path, filepath.Join(filepath.Dir(libc), name))
}

// isMixed reports whether the loader's libc is the given one or a copy of it, and the file is of another release.
func (l *loader) isMixed(path, libc string) bool {
	usual := elffile.Find([]string{filepath.Dir(libc)}, glibcPart(path))
	return usual != "" && sameContents(elffile.Find(l.folders, glibcCore), libc) && !slices.Equal(versionsOf(path), versionsOf(usual))
}

// isWhole reports whether the loader's glibc has the files that this program needs.
func (l *loader) isWhole() bool {
	return slices.Contains(versionsOf(elffile.Find(l.folders, glibcCore)), "GLIBC_2.34") ||
		elffile.Find(l.folders, "libpthread.so.0") != "" && elffile.Find(l.folders, "libdl.so.2") != ""
}

// ownLoader returns the loader that a file needs, or nil if this process's will do.
func ownLoader(path string) (*loader, error) {
	if !filepath.IsAbs(path) || !isForeign(path, runningGlibc()) {
		return nil, nil
	}
	l := loaderBeside(path)
	switch {
	case l == nil || !l.isWhole() || l.isMixed(path, runningGlibc()):
		return nil, fmt.Errorf("%s is a part of another glibc, and gives other results under this one's loader; keep it in one "+
			"folder with that release's ld-linux, %s, libpthread.so.0 and libdl.so.2, or name it in its build tree", path, glibcCore)
	case strings.ContainsAny(l.folders[0], ":;"):
		return nil, fmt.Errorf("the loader of %s cannot search a folder whose path has : or ; in it; rename the folder", path)
	}
	return l, nil
}

func checkGlibc(path, libc string) error {
	if isForeign(path, libc) {
		return fmt.Errorf("%s is a part of another glibc, and gives other results under this one's loader; %s", path, adviceOn(path))
	}
	return nil
}

// adviceOn says how to run a library that needs a file which cannot be loaded here.
func adviceOn(needed string) string {
	if l := loaderBeside(needed); l != nil && glibcPart(needed) != "" {
		return fmt.Sprintf("run an everyfloat that was built with CGO_ENABLED=0 under its own, as 'exec:%s everyfloat worker --impl lib:PATH'",
			child.Join(l.argv()))
	}
	return "test it with the everyfloat command, or link it into the C worker"
}

func (l *loader) argv() []string {
	return []string{l.path, "--library-path", strings.Join(l.folders, ":")}
}

// command returns how to start a copy of this program under the loader.
func (l *loader) command() (argv []string, own client.Own, err error) {
	if own.File, err = unversionedProgram(); err != nil {
		return nil, own, fmt.Errorf("cannot copy this program for %s: %w", l.path, err)
	}
	first := strings.Fields(os.Getenv("LD_PRELOAD"))
	for _, name := range splitFromLibc {
		if elffile.Find(l.folders, name) != "" {
			first = append(first, name)
		}
	}
	own.Env = []string{"LD_PRELOAD=" + strings.Join(first, ":")}
	return append(l.argv(), fmt.Sprint("/proc/self/fd/", client.OwnDescriptor)), own, nil
}

// unversionedProgram returns a copy of this program in memory that asks for no version of any symbol. With cgo it asks
// for those of the glibc that it was built with, so an older one would refuse to load it.
var unversionedProgram = sync.OnceValues(func() (*os.File, error) {
	path, err := child.Program()
	if err != nil {
		return nil, err
	}
	original, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer original.Close()
	fd, err := unix.MemfdCreate("everyfloat", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	copied := os.NewFile(uintptr(fd), "the copy")
	if _, err := io.Copy(copied, original); err != nil {
		return nil, err
	}
	return copied, dropVersions(copied)
})

// dropVersions turns the entries of the dynamic section that list versions into ones that ask for nothing.
func dropVersions(program *os.File) error {
	file, err := elf.NewFile(program)
	if err != nil {
		return err
	}
	for _, segment := range file.Progs {
		if segment.Type != elf.PT_DYNAMIC {
			continue
		}
		entries := make([]elf.Dyn64, segment.Filesz/uint64(binary.Size(elf.Dyn64{})))
		if err := binary.Read(segment.Open(), file.ByteOrder, entries); err != nil {
			return err
		}
		for i, entry := range entries {
			if slices.Contains([]elf.DynTag{elf.DT_VERSYM, elf.DT_VERNEED, elf.DT_VERNEEDNUM}, elf.DynTag(entry.Tag)) {
				entries[i] = elf.Dyn64{Tag: int64(elf.DT_DEBUG)}
			}
		}
		return binary.Write(io.NewOffsetWriter(program, int64(segment.Off)), file.ByteOrder, entries)
	}
	return nil
}
