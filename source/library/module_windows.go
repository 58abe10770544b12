//go:build amd64 || arm64

package library

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/windows"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/results"
)

const (
	hostLibrary = "ucrtbase.dll"
	fma3Detail  = "FMA3"

	// Wine marks its own DLLs with text just after the DOS header.
	wineMarkAt = 64
	wineMark   = "Wine builtin"
)

// module is a loaded library.
type module struct {
	handle windows.Handle
	path   string
}

func load(path string) (module, error) {
	search := uintptr(windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	if path == hostLibrary {
		search = windows.LOAD_LIBRARY_SEARCH_SYSTEM32
	} else if filepath.IsAbs(path) {
		search |= windows.LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR
	}
	handle, err := windows.LoadLibraryEx(path, 0, search)
	if err != nil {
		return module{}, err
	}
	m := module{handle, path}
	if filepath.IsAbs(path) && m.isWineBuiltin() && !isWineFile(path) {
		name := strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".dll")
		return module{}, errors.Join(fmt.Errorf(
			"in its place Wine loaded its own built-in %s; rename the file, or set WINEDLLOVERRIDES=%[1]s=n,b", name), m.unload())
	}
	return m, nil
}

func (m module) unload() error { return windows.FreeLibrary(m.handle) }

// file returns the path of the library, which the loader may have searched for.
func (m module) file() string {
	path, _ := fileOf(m.handle) // without it there is only no advice
	return path
}

func (module) notes() []string { return nil }

// isWineBuiltin looks at the loaded image, since Wine reports the path that was asked for whatever it loaded.
func (m module) isWineBuiltin() bool {
	mark := make([]byte, len(wineMark))
	err := windows.ReadProcessMemory(windows.CurrentProcess(), uintptr(m.handle)+wineMarkAt, &mark[0], uintptr(len(mark)), nil)
	return err == nil && string(mark) == wineMark
}

func isWineFile(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return true // nothing was passed over: Wine finds its built-ins in the system folder without a file
	}
	defer file.Close()
	start := make([]byte, wineMarkAt+len(wineMark))
	_, err = io.ReadFull(file, start)
	return err == nil && bytes.HasPrefix(start[wineMarkAt:], []byte("Wine "))
}

// function finds a symbol, and writes in the origin which file has it.
func (m module) function(symbol string, host bool, origin *results.Origin) (uintptr, error) {
	address, err := windows.GetProcAddress(m.handle, symbol)
	if err != nil {
		return 0, fmt.Errorf("%w: %s has no symbol %s", session.ErrLacks, m.path, symbol)
	}
	var region windows.MemoryBasicInformation
	if err := windows.VirtualQuery(address, &region, unsafe.Sizeof(region)); err != nil {
		return 0, err
	}
	holder := module{handle: windows.Handle(region.AllocationBase)}
	if origin.Library, err = fileOf(holder.handle); err != nil {
		return 0, err
	}
	// An export may be forwarded, which would test the system's function in place of a missing one.
	if !host && holder.handle != m.handle {
		return 0, fmt.Errorf("%w: %s has no symbol %s of its own; it only forwards to %s", session.ErrLacks, m.path, symbol, origin.Library)
	}
	origin.Version, origin.Details = fileVersion(origin.Library), map[string]string{}
	if wine := wineVersion(); holder.isWineBuiltin() {
		origin.Version = "Wine " + wine + " built-in"
	} else if wine != "" {
		origin.Details["under Wine"] = wine
	}
	if state := holder.fma3(); state != "" {
		origin.Details[fma3Detail] = state
	}
	origin.SHA256, err = files.Hash(origin.Library)
	return address, err
}

// fileVersion returns the version that Explorer shows for a file, or "" if it has none.
func fileVersion(path string) string {
	size, err := windows.GetFileVersionInfoSize(path, nil)
	if err != nil || size == 0 {
		return ""
	}
	resource := make([]byte, size)
	var fixed *windows.VS_FIXEDFILEINFO
	if windows.GetFileVersionInfo(path, 0, size, unsafe.Pointer(&resource[0])) != nil ||
		windows.VerQueryValue(unsafe.Pointer(&resource[0]), `\`, unsafe.Pointer(&fixed), &size) != nil || size == 0 {
		return ""
	}
	high, low := fixed.FileVersionMS, fixed.FileVersionLS
	return fmt.Sprintf("%d.%d.%d.%d", high>>16, high&0xffff, low>>16, low&0xffff)
}

// wineVersion returns "" on Windows itself.
func wineVersion() string {
	get := windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version")
	if get.Find() != nil {
		return ""
	}
	var version func() string
	purego.RegisterFunc(&version, get.Addr())
	return version()
}

// fma3 returns whether a C runtime uses FMA3, as "on" or "off", or "" if it does not say.
func (m module) fma3() string {
	get, err := windows.GetProcAddress(m.handle, "_get_FMA3_enable")
	if err != nil {
		return ""
	}
	if on, _, _ := syscall.SyscallN(get); int32(on) != 0 {
		return "on"
	}
	return "off"
}

// errno returns the function that locates the library's errno, or 0. Each C runtime has an errno of its own, so it is
// the one that the library exports, or else the one that it imports.
func (m module) errno() uintptr {
	if address, err := windows.GetProcAddress(m.handle, "_errno"); err == nil {
		return address
	}
	for _, symbol := range importsOf(m.path) {
		if name, ok := strings.CutPrefix(symbol, "_errno:"); ok {
			var runtime windows.Handle
			if windows.GetModuleHandleEx(windows.GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, windows.StringToUTF16Ptr(name), &runtime) == nil {
				address, _ := windows.GetProcAddress(runtime, "_errno")
				return address
			}
		}
	}
	return 0
}
