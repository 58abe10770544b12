package session

import (
	"debug/elf"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/results"
)

// MappedCode returns the files of machine code in a Linux process, given by its number or as "self". Other systems have
// no such list, and give none.
func MappedCode(pid string) (paths []string) {
	maps, _ := os.ReadFile(filepath.Join("/proc", pid, "maps"))
	for line := range strings.Lines(string(maps)) {
		// A line has the addresses, permissions, offset, device and inode, and then the path.
		head, path, named := strings.Cut(strings.TrimSuffix(line, "\n"), " /")
		if fields := strings.Fields(head); named && len(fields) > 1 && strings.Contains(fields[1], "x") && !strings.HasSuffix(path, " (deleted)") {
			paths = append(paths, "/"+path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// NoteDependencies records the hashes of files that the code under test has loaded. Each goes by its SONAME or its base
// name, since paths differ between machines that run the same code.
func NoteDependencies(o *results.Origin, paths ...string) error {
	for _, path := range paths {
		hash, err := files.Hash(path)
		if err != nil {
			return err
		}
		if o.Dependencies == nil {
			o.Dependencies = map[string]string{}
		}
		name := dependencyName(path)
		for o.Dependencies[name] != "" && o.Dependencies[name] != hash {
			name += "+"
		}
		o.Dependencies[name] = hash
	}
	return nil
}

func dependencyName(path string) string {
	if file, err := elf.Open(path); err == nil {
		defer file.Close()
		if names, _ := file.DynString(elf.DT_SONAME); len(names) > 0 {
			return names[0]
		}
	}
	return filepath.Base(path)
}

// NoteDetails enters those details in an origin that are not empty.
func NoteDetails(origin *results.Origin, details map[string]string) {
	for key, value := range details {
		if value != "" {
			origin.Details[key] = value
		}
	}
}
