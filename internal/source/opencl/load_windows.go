//go:build amd64 || arm64

package opencl

import (
	"fmt"
	"syscall"

	"golang.org/x/sys/windows"
)

func loadLibrary() (find func(name string) (uintptr, error), err error) {
	library, err := windows.LoadLibraryEx("OpenCL.dll", 0, windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	if err != nil {
		return nil, fmt.Errorf("OpenCL.dll, which comes with a device's driver: %w", err)
	}
	return func(name string) (uintptr, error) { return windows.GetProcAddress(library, name) }, nil
}

func callC(function uintptr, args []uintptr) uintptr {
	result, _, _ := syscall.SyscallN(function, args...)
	return result
}
