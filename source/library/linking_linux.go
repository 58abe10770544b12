//go:build amd64 || arm64

package library

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/ebitengine/purego"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/session"
)

const (
	hostLibrary = "libm.so.6"
	errnoSymbol = "__errno_location"
	noLoad      = 0x4 // RTLD_NOLOAD
	// ownSymbolsFirst is RTLD_DEEPBIND. Without it a library's call to its own ldexpf goes to libc's. Only glibc has it.
	ownSymbolsFirst = 0x8
)

func loadedFiles() []string { return session.MappedCode("self") }

// hostFile looks for libm where any program would. By name alone the loader would prefer one that this program links.
func hostFile() string {
	if libc := runningGlibc(); libc != "" {
		if path := findIn(append(filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")), filepath.Dir(libc)), hostLibrary); path != "" {
			return path
		}
	}
	return hostLibrary
}

// findIn returns the first file of a name in some folders that this CPU can load, or "".
func findIn(folders []string, name string) string {
	for _, folder := range folders {
		path, _ := filepath.Abs(filepath.Join(folder, name)) // opening it is the check
		if file := openELF(path); file != nil {
			file.Close()
			return path
		}
	}
	return ""
}

// openELF returns nil unless path is a file for this CPU.
func openELF(path string) *elf.File {
	file, err := elf.Open(path)
	if err != nil {
		return nil
	}
	if file.Machine != map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}[runtime.GOARCH] {
		file.Close()
		return nil
	}
	return file
}

// dynamicStrings returns the entries with any of some tags in a file's dynamic section.
func dynamicStrings(path string, tags ...elf.DynTag) (all []string) {
	if file := openELF(path); file != nil {
		defer file.Close()
		for _, tag := range tags {
			found, _ := file.DynString(tag) // the loader has read them
			all = append(all, found...)
		}
	}
	return all
}

// dependencies returns the other files that the library may call. It refuses one that got other code than it would have
// in a program of its own, given the files that were loaded before it.
func (m module) dependencies(library string, before []string) ([]string, error) {
	now, libc := loadedFiles(), runningGlibc()
	for _, path := range append(newIn(slices.Clone(now), before), library) {
		err := cmp.Or(checkNeeded(path, library, before), checkGlibc(path, libc))
		if err == nil && libc == "" && !slices.Contains(before, path) {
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
	folders := append(searchPath(path, elf.DT_RUNPATH, elf.DT_RPATH), searchPath(library, elf.DT_RPATH)...)
	for _, name := range dynamicStrings(path, elf.DT_NEEDED) {
		own := findIn(folders, name)
		if own == "" {
			continue
		}
		for _, given := range before {
			if slices.Contains(append(dynamicStrings(given, elf.DT_SONAME), filepath.Base(given)), name) && !sameContents(own, given) {
				return fmt.Errorf("%s needs %s, and this program has already loaded %s; %s", path, own, given, adviceOn(own))
			}
		}
	}
	return nil
}

func searchPath(path string, tags ...elf.DynTag) (folders []string) {
	origin := strings.NewReplacer("$ORIGIN", filepath.Dir(path), "${ORIGIN}", filepath.Dir(path))
	for _, list := range dynamicStrings(path, tags...) {
		folders = append(folders, filepath.SplitList(origin.Replace(list))...)
	}
	return folders
}

func sameContents(a, b string) bool {
	if sameFile(a, b) {
		return true
	}
	first, errFirst := files.Hash(a)
	second, errSecond := files.Hash(b)
	return errFirst == nil && errSecond == nil && first == second
}

// checkOwnCalls is for a loader that cannot put a library's own symbols first. It refuses a file that refers to a
// symbol which the library defines, and which the loader takes from the program's C library.
func (m module) checkOwnCalls(path string) error {
	file := openELF(path)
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
			if at < 0 || at >= len(symbols) {
				continue
			}
			own, _ := purego.Dlsym(m.handle, symbols[at].Name) // 0 if there is none
			if global, _ := purego.Dlsym(purego.RTLD_DEFAULT, symbols[at].Name); own != 0 && global != 0 && own != global {
				return fmt.Errorf("its calls to its own %s would go to %s, and this loader cannot prevent that; "+
					"link it with -Wl,-Bsymbolic, or into the C worker", symbols[at].Name, fileOf(global))
			}
		}
	}
	return nil
}
