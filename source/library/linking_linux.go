//go:build amd64 || arm64

package library

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebitengine/purego"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/session/elffile"
)

const (
	hostLibrary = "libm.so.6"
	errnoSymbol = "__errno_location"
	noLoad      = 0x4 // RTLD_NOLOAD
	deepBind    = 0x8 // RTLD_DEEPBIND
)

var umbrellas reexporting // ELF has none

// ownSymbolsFirst returns the flag without which a library's call to its own ldexpf goes to libc's. Only glibc has it. It
// would also pass over preloaded libraries, which come first in any program, and sanitizers refuse it.
func ownSymbolsFirst() int {
	if _, err := purego.Dlsym(purego.RTLD_DEFAULT, "__asan_init"); err == nil || runningGlibc() == "" || len(preloaded()) > 0 {
		return 0
	}
	return deepBind
}

// preloaded returns the base names of the libraries that the user preloads.
func preloaded() (names []string) {
	for path := range strings.FieldsSeq(strings.ReplaceAll(os.Getenv("LD_PRELOAD"), ":", " ")) {
		if !slices.Contains(splitFromLibc, path) {
			names = append(names, filepath.Base(path))
		}
	}
	return names
}

func loadedFiles() []string { return session.MappedCode("self") }

// hostFile looks for libm where any program would. By name alone the loader would prefer one that this program links.
func hostFile() string {
	if libc := runningGlibc(); libc != "" {
		if path := elffile.Find(append(filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")), filepath.Dir(libc)), hostLibrary); path != "" {
			return path
		}
	}
	return hostLibrary
}

// dependencies returns the other files that the library may call. It refuses one that got other code than it would have
// in a program of its own, given the files that were loaded before it.
func (m module) dependencies(library string, before []string) ([]string, error) {
	now, libc := loadedFiles(), runningGlibc()
	for _, path := range append(newIn(slices.Clone(now), before), library) {
		err := cmp.Or(checkNeeded(path, library, before), checkGlibc(path, libc))
		if err == nil && ownSymbolsFirst() == 0 && !slices.Contains(before, path) {
			err = m.checkOwnCalls(path)
		}
		if err != nil {
			return nil, err
		}
	}
	return otherThan(library, now), nil
}

// checkNeeded refuses a file that has its own copy of a dependency, where the loader gave it this program's.
func checkNeeded(path, library string, before []string) error {
	folders := append(elffile.SearchPath(path, elf.DT_RUNPATH, elf.DT_RPATH), elffile.SearchPath(library, elf.DT_RPATH)...)
	for _, name := range elffile.Strings(path, elf.DT_NEEDED) {
		own := elffile.Find(folders, name)
		if own == "" {
			continue
		}
		for _, given := range before {
			if slices.Contains(append(elffile.Strings(given, elf.DT_SONAME), filepath.Base(given)), name) && !sameContents(own, given) {
				return fmt.Errorf("%s needs %s, and this program has already loaded %s; %s", path, own, given, adviceOn(own))
			}
		}
	}
	return nil
}

func sameContents(a, b string) bool {
	if sameFile(a, b) {
		return true
	}
	first, errFirst := files.Hash(a)
	second, errSecond := files.Hash(b)
	return errFirst == nil && errSecond == nil && first == second
}

// checkOwnCalls is for when a library's own symbols cannot be put first. It refuses a file that refers to a symbol which
// the library defines, and which the loader takes from the program's C library.
func (m module) checkOwnCalls(path string) error {
	file := elffile.Open(path)
	if file == nil {
		return nil
	}
	defer file.Close()
	symbols, err := file.DynamicSymbols()
	if err != nil {
		return fmt.Errorf("cannot read the symbols of %s: %w", path, err)
	}
	for _, section := range file.Sections {
		if section.Type != elf.SHT_RELA { //nolint:misspell // ELF's name
			continue
		}
		relocations := make([]elf.Rela64, section.Size/uint64(binary.Size(elf.Rela64{})))
		if err := binary.Read(section.Open(), file.ByteOrder, relocations); err != nil {
			return err
		}
		for _, r := range relocations {
			at := int(elf.R_SYM64(r.Info)) - 1
			if at < 0 || at >= len(symbols) || elf.ST_TYPE(symbols[at].Info) == elf.STT_TLS {
				continue
			}
			own, _ := purego.Dlsym(m.handle, symbols[at].Name) // 0 if there is none
			global, _ := purego.Dlsym(purego.RTLD_DEFAULT, symbols[at].Name)
			if own != 0 && global != 0 && own != global && !isGlibcs(own) && !slices.Contains(preloaded(), filepath.Base(fileOf(global))) {
				return fmt.Errorf("its calls to its own %s would go to %s, and this loader cannot prevent that; "+
					"link it with -Wl,-Bsymbolic or into the C worker, or unset LD_PRELOAD if it is set", symbols[at].Name, fileOf(global))
			}
		}
	}
	return nil
}
