// Package elffile reads what a Linux loader reads of a shared library.
package elffile

import (
	"debug/elf"
	"path/filepath"
	"runtime"
	"strings"
)

// Find returns the first file of a name in some folders that this CPU can load, or "".
func Find(folders []string, name string) string {
	for _, folder := range folders {
		path, _ := filepath.Abs(filepath.Join(folder, name)) // opening it is the check
		if file := Open(path); file != nil {
			file.Close()
			return path
		}
	}
	return ""
}

// Open returns nil unless path is a file for this CPU.
func Open(path string) *elf.File {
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

// Strings returns the entries with any of some tags in a file's dynamic section.
func Strings(path string, tags ...elf.DynTag) (all []string) {
	if file := Open(path); file != nil {
		defer file.Close()
		for _, tag := range tags {
			found, _ := file.DynString(tag) // the loader has read them
			all = append(all, found...)
		}
	}
	return all
}

// SearchPath returns the folders in which a file says that its dependencies are.
func SearchPath(path string, tags ...elf.DynTag) (folders []string) {
	origin := strings.NewReplacer("$ORIGIN", filepath.Dir(path), "${ORIGIN}", filepath.Dir(path))
	for _, list := range Strings(path, tags...) {
		folders = append(folders, filepath.SplitList(origin.Replace(list))...)
	}
	return folders
}
