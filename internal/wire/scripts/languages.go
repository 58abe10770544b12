package scripts

import (
	"archive/zip"
	"encoding/json"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	specifier = regexp.MustCompile(`\b(?:require|import|from)[\s(]*["']([^"'\s]+)["']`)
	classPath = regexp.MustCompile(`(?mi)^Class-Path: (.*)`)
	// A manifest's line goes on in the next one if that begins with a space.
	unwrapped = strings.NewReplacer("\r\n ", "", "\n ", "")
)

// followImports adds the modules that JavaScript imports, by a relative path or from the nearest node_modules.
func (s *search) followImports(folder string, text []byte) {
	for _, match := range specifier.FindAllSubmatch(text, -1) {
		name := string(match[1])
		if strings.HasPrefix(name, ".") {
			s.addModule(filepath.Join(folder, name))
			continue
		}
		parts := strings.Split(name, "/")
		pkg := parts[0]
		if strings.HasPrefix(name, "@") && len(parts) > 1 {
			pkg += "/" + parts[1]
		}
		for at, below := folder, ""; at != below; at, below = filepath.Dir(at), at {
			if modules := filepath.Join(at, "node_modules"); isFolder(filepath.Join(modules, pkg)) {
				s.addModule(filepath.Join(modules, pkg))
				s.addModule(filepath.Join(modules, name))
				break
			}
		}
	}
}

// addModule adds a file, whose extension may be left out, or the entry points of a package.
func (s *search) addModule(path string) {
	for _, ending := range strings.Fields(". .js .mjs .cjs .ts .json .node /index.js /index.ts") {
		s.add(path + strings.TrimSuffix(ending, "."))
	}
	var entries struct{ Main, Module, Exports json.RawMessage }
	text, _ := os.ReadFile(filepath.Join(path, "package.json")) // without one, only the index is an entry
	if json.Unmarshal(text, &entries) == nil {
		s.descend(path, wordsOf(entries.Main, entries.Module, entries.Exports), nil)
	}
}

// followManifest adds the jars on a jar's own class path.
func (s *search) followManifest(jar string) {
	archive, err := zip.OpenReader(jar)
	if err != nil {
		return
	}
	defer archive.Close()
	manifest, err := archive.Open("META-INF/MANIFEST.MF")
	if err != nil {
		return
	}
	defer manifest.Close()
	text, _ := io.ReadAll(io.LimitReader(manifest, maxReadBytes)) // what was read is enough
	for _, match := range classPath.FindAllStringSubmatch(unwrapped.Replace(string(text)), -1) {
		for entry := range strings.FieldsSeq(match[1]) {
			if location, err := url.Parse(entry); err == nil && filepath.IsAbs(location.Path) {
				s.add(location.Path)
			} else if err == nil {
				s.add(filepath.Join(filepath.Dir(jar), location.Path))
			}
		}
	}
}
