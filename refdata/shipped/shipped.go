// Package shipped holds the references that come with everyfloat: digests of the correctly rounded results, and
// recordings of real libraries.
package shipped

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/refdata"
)

//go:embed */*.efr
var files embed.FS

// aliases never move to a later version, since users' checks name them.
var aliases = map[string]string{"glibc": "glibc-2.36", "musl": "musl-1.2.3", "wine": "wine-8.0"}

// Names returns the names of the references.
func Names() []string { return list(".") }

// Functions returns the functions that a reference has.
func Functions(name string) []string { return list(fullName(name)) }

func fullName(name string) string {
	if full, ok := aliases[name]; ok {
		return full
	}
	return name
}

func list(folder string) (names []string) {
	entries, _ := fs.ReadDir(files, folder) // an unknown folder has none
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".efr"))
	}
	return names
}

// Open opens a reference's recording of a function. A library's name may leave out its version.
func Open(name, function string) (*refdata.Recording, error) {
	if !slices.Contains(Names(), fullName(name)) {
		return nil, words.Unknown("shipped reference", name, Names())
	}
	data, err := files.ReadFile(path.Join(fullName(name), function+".efr"))
	if err != nil {
		return nil, fmt.Errorf("%w: shipped:%s lacks %s; everyfloat list shows which functions it has", session.ErrLacks, name, function)
	}
	return refdata.Load("shipped:"+name, bytes.NewReader(data), int64(len(data)))
}
