//go:build !((linux || darwin || windows) && (amd64 || arm64))

package opencl

import (
	"fmt"
	"runtime"
)

func loadLibrary() (find func(name string) (uintptr, error), err error) {
	return nil, fmt.Errorf("it is loaded only on Linux, macOS and Windows, on amd64 and arm64, and this is %s/%s", runtime.GOOS, runtime.GOARCH)
}

func callC(uintptr, []uintptr) uintptr { panic("no library was loaded") }
