//go:build amd64 || arm64

package library

import (
	"debug/macho"
	"fmt"
	"os"

	"github.com/ebitengine/purego"
)

const (
	errnoSymbol = "__error"
	noLoad      = 0x10 // RTLD_NOLOAD
)

// libSystem holds no math itself: it re-exports libsystem_m.
var umbrellas = reexporting{exportsOnly: 0x100 /* RTLD_FIRST */, systemParts: "/usr/lib/system/"}

// ownSymbolsFirst needs no flag, since each reference in a library names the file that it is to.
func ownSymbolsFirst() int { return 0 }

func hostFile() string { return "/usr/lib/libSystem.B.dylib" }

func glibcPart(string) string { return "" }

// loadedFiles leaves out the system's libraries, which are in a shared cache and have no file.
func loadedFiles() (paths []string) {
	var count func() uint32
	var name func(uint32) string
	purego.RegisterLibFunc(&count, purego.RTLD_DEFAULT, "_dyld_image_count")
	purego.RegisterLibFunc(&name, purego.RTLD_DEFAULT, "_dyld_get_image_name")
	for i := range count() {
		if _, err := os.Stat(name(i)); err == nil {
			paths = append(paths, name(i))
		}
	}
	return paths
}

// dependencies returns the other files that the library may call. It refuses one whose references name no file, since
// its calls to its own functions would go to the system's.
func (module) dependencies(library string, before []string) ([]string, error) {
	for _, path := range newIn(loadedFiles(), before) {
		if isFlat(path) {
			return nil, fmt.Errorf("%s was linked with -flat_namespace; link it without, or into the C worker", path)
		}
	}
	return otherThan(library, loadedFiles()), nil
}

func isFlat(path string) bool {
	if fat, err := macho.OpenFat(path); err == nil {
		defer fat.Close()
		return fat.Arches[0].Flags&macho.FlagTwoLevel == 0
	}
	file, err := macho.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return file.Flags&macho.FlagTwoLevel == 0
}
