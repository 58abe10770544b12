//go:build (linux || darwin) && (amd64 || arm64)

package opencl

import (
	"fmt"
	"runtime"

	"github.com/ebitengine/purego"
)

func loadLibrary() (find func(name string) (uintptr, error), err error) {
	path := "libOpenCL.so.1"
	if runtime.GOOS == "darwin" {
		path = "/System/Library/Frameworks/OpenCL.framework/OpenCL"
	}
	library, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return nil, fmt.Errorf("%w; install a device's driver and the ICD loader, such as Debian's pocl-opencl-icd", err)
	}
	return func(name string) (uintptr, error) { return purego.Dlsym(library, name) }, nil
}

func callC(function uintptr, args []uintptr) uintptr {
	result, _, _ := purego.SyscallN(function, args...)
	return result
}
