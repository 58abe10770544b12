// Package scripts finds the code that a worker's command runs: its scripts and classes, and the modules that they name.
//
// An interpreter reads a module and closes it, so a running process does not show them. This package takes every
// file of code whose name is a word of the command or of a file already taken, and those that JavaScript's imports and a
// jar's manifest lead to. That may be too many, which only makes a resumed run stricter. It misses a name that is computed.
package scripts

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/text/words"
)

// MaxFiles is the most that [Find] returns.
const MaxFiles = 2000

const maxReadBytes = 4 << 20

var (
	// The files whose words name others, and those that are only hashed.
	read     = strings.Fields(".py .js .mjs .cjs .ts .mts .java .class .rb .pl .pm .lua .jl .php .r .sh .bash .ps1 .bat .cmd")
	compiled = strings.Fields(".jar .wasm .so .dylib .dll .node .pyd .exe")

	searchPaths = []string{"PYTHONPATH", "NODE_PATH", "CLASSPATH"}

	// A package's first file is loaded without being named, as are the jars in "lib/*".
	implied = []string{"__init__", "index", "__main__"}

	word     = words.Pattern(`[\pL\pN_]+(-[\pL\pN_]+)*`)
	pathLike = words.Pattern(`[\pL\pN_./\\*~+@-]+`)
)

type search struct {
	roots []string // where any file's modules may be
	found map[string]bool
	queue []string
}

// Find returns the files, by absolute path, and whether that is all of them. The first word is the program's path.
func Find(argv []string) (paths []string, all bool) {
	s := search{roots: []string{"."}, found: map[string]bool{}}
	var entries []string
	for _, name := range searchPaths {
		entries = append(entries, filepath.SplitList(os.Getenv(name))...)
	}
	for _, arg := range argv[1:] {
		// It may be a path, a list of them, or a command for a shell.
		entries = slices.Concat(entries, []string{arg}, filepath.SplitList(arg), pathLike().FindAllString(arg, -1))
	}
	if isScript(argv[0]) {
		s.add(argv[0])
	}
	var names []string // of a module or class, as in "python3 -m mine"
	for _, entry := range entries {
		matches, _ := filepath.Glob(entry) // a bad pattern matches nothing
		for _, path := range append(matches, entry) {
			switch info, err := os.Stat(path); {
			case err != nil && !strings.ContainsAny(path, `/\ `):
				names = append(names, path)
			case err == nil && info.IsDir():
				s.roots, names = append(s.roots, path), append(names, filepath.Base(path))
			case isCode(path) || isScript(path):
				s.add(path)
			}
		}
	}
	s.follow(".", []byte(strings.Join(names, " ")))
	for i := 0; i < len(s.queue) && len(s.queue) <= MaxFiles; i++ {
		s.read(s.queue[i])
	}
	return s.queue[:min(len(s.queue), MaxFiles)], len(s.queue) <= MaxFiles
}

// From is [Find] for a module whose interpreter has env added to its environment.
func From(module string, env []string) (paths []string, all bool) {
	argv := []string{module}
	for _, setting := range env {
		if name, value, _ := strings.Cut(setting, "="); slices.Contains(searchPaths, name) {
			argv = append(argv, value)
		}
	}
	return Find(append(argv, module))
}

// read adds the files that a file names.
func (s *search) read(path string) {
	switch info, err := os.Stat(path); {
	case extension(path) == ".jar":
		s.followManifest(path)
	case err == nil && info.Size() <= maxReadBytes && extension(path) != ".json" && !slices.Contains(compiled, extension(path)):
		text, _ := os.ReadFile(path) // one that cannot be read names nothing
		s.follow(filepath.Dir(path), text)
		s.followImports(filepath.Dir(path), text)
	}
}

func (s *search) add(path string) {
	path, _ = filepath.Abs(path) // IsRegular is the check
	// Interpreters look for a module's own modules from where it really is.
	path, _ = filepath.EvalSymlinks(path)
	if !files.IsRegular(path) || s.found[path] {
		return
	}
	s.found[path], s.queue = true, append(s.queue, path)
	// A module may name another from the folder of the script that was started.
	if folder := filepath.Dir(path); len(s.queue) == 1 {
		s.roots = append(s.roots, folder)
	}
}

// follow adds the files that a text names, from its own folder or from a root.
func (s *search) follow(folder string, text []byte) {
	names, folders := wordsOf(text), map[string]bool{folder: true}
	for _, root := range s.roots {
		folders[root] = true
	}
	for _, token := range pathLike().FindAll(text, -1) {
		path := string(token)
		switch {
		case strings.HasPrefix(path, "../"):
			folders[filepath.Join(folder, filepath.Dir(path))] = true
		case strings.HasPrefix(path, ".."): // Python's "from ..package import"
			folders[filepath.Dir(folder)] = true
		case filepath.IsAbs(path) && isCode(path):
			s.add(path)
		case strings.HasPrefix(path, "./") && (isCode(path) || isScript(path)): // from the working directory
			s.add(path)
		}
	}
	for _, from := range slices.Sorted(maps.Keys(folders)) {
		s.descend(from, names, nil)
	}
}

// descend adds the named files of a folder. within holds the named folders that led to it.
func (s *search) descend(folder string, names map[string]bool, within []string) {
	entries, _ := os.ReadDir(folder) // one that cannot be read holds nothing
	for _, entry := range entries {
		// The first word of Outer$Inner.class is Outer, and that of @scope is scope.
		name, path := word().FindString(entry.Name()), filepath.Join(folder, entry.Name())
		switch {
		case names[name] && isFolder(path) && !strings.HasPrefix(entry.Name(), ".") && entry.Name() != "node_modules":
			if real, _ := filepath.EvalSymlinks(path); !slices.Contains(within, real) { // a link may lead back
				s.descend(path, names, append(within, real))
			}
		case isCode(path) && (names[name] || len(within) > 0 && (slices.Contains(implied, name) || extension(path) == ".jar")):
			s.add(path)
		}
	}
}

func wordsOf(texts ...[]byte) map[string]bool {
	words := map[string]bool{}
	for _, w := range word().FindAll(bytes.Join(texts, []byte(" ")), -1) {
		words[string(w)] = true
	}
	return words
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func isCode(path string) bool {
	return slices.Contains(read, extension(path)) || slices.Contains(compiled, extension(path))
}

func isScript(path string) bool {
	if !files.IsRegular(path) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 2)
	n, _ := file.Read(start)
	return bytes.Equal(start[:n], []byte("#!")) || slices.Contains(read, extension(path))
}
