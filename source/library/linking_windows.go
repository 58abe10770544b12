//go:build amd64 || arm64

package library

import (
	"bytes"
	"debug/pe"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

func hostFile() string { return hostLibrary }

func fileOf(handle windows.Handle) (string, error) {
	name := make([]uint16, windows.MAX_LONG_PATH)
	_, err := windows.GetModuleFileName(handle, &name[0], uint32(len(name)))
	return windows.UTF16ToString(name), err
}

func loadedFiles() (paths []string) {
	var handles [1024]windows.Handle
	var size uint32
	if windows.EnumProcessModules(windows.CurrentProcess(), &handles[0], uint32(unsafe.Sizeof(handles)), &size) != nil {
		return nil
	}
	for _, handle := range handles[:min(len(handles), int(size)/int(unsafe.Sizeof(handles[0])))] {
		if path, err := fileOf(handle); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// importsOf returns what a file imports, each as SYMBOL:DLL.
func importsOf(path string) []string {
	// Given a file, package pe makes a system call for each symbol, which takes seconds under Wine.
	image, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	file, err := pe.NewFile(bytes.NewReader(image))
	if err != nil {
		return nil
	}
	imported, _ := file.ImportedSymbols() // a table that cannot be read names nothing
	return imported
}

// dependencies returns the loaded files that the library imports, directly or not. It refuses a library that has its own
// copy of one, where Windows gave it this program's.
func (module) dependencies(library string, before []string) ([]string, error) {
	loaded, found := loadedFiles(), []string{library}
	for i := 0; i < len(found); i++ {
		for _, symbol := range importsOf(found[i]) {
			_, name, _ := strings.Cut(symbol, ":")
			at := slices.IndexFunc(loaded, func(path string) bool { return strings.EqualFold(filepath.Base(path), name) })
			if at < 0 || slices.Contains(found, loaded[at]) {
				continue
			}
			own := filepath.Join(filepath.Dir(library), name)
			if _, err := os.Stat(own); err == nil && slices.Contains(before, loaded[at]) && !sameFile(own, loaded[at]) {
				return nil, fmt.Errorf("it needs %s, and this program has already loaded %s; link it into the C worker", own, loaded[at])
			}
			found = append(found, loaded[at])
		}
	}
	return found[1:], nil
}
