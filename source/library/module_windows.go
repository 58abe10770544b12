//go:build amd64 || arm64

package library

import (
	"fmt"

	"golang.org/x/sys/windows"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/results"
)

const hostLibrary = "ucrtbase.dll"

// module is a loaded library.
type module struct {
	handle windows.Handle
	path   string
}

func load(path string) (module, error) {
	handle, err := windows.LoadLibraryEx(path, 0, windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	return module{handle, path}, err
}

func (m module) Close() error { return windows.FreeLibrary(m.handle) }

// function finds a symbol, and writes in the origin which file has it.
func (m module) function(symbol string, _ bool, origin *results.Origin) (uintptr, error) {
	address, err := windows.GetProcAddress(m.handle, symbol)
	if err != nil {
		return 0, fmt.Errorf("%w: %s has no symbol %s", session.ErrLacks, m.path, symbol)
	}
	name := make([]uint16, windows.MAX_LONG_PATH)
	if _, err := windows.GetModuleFileName(m.handle, &name[0], uint32(len(name))); err != nil {
		return 0, err
	}
	origin.Library = windows.UTF16ToString(name)
	origin.SHA256, err = session.HashFile(origin.Library)
	return address, err
}

// errno returns the function that locates errno, or 0 if the library exports none.
func (m module) errno() uintptr {
	address, _ := windows.GetProcAddress(m.handle, "_errno")
	return address
}
