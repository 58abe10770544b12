package sources

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/session/settings"
	"everyfloat.example/everyfloat/internal/text/terminal"
	"everyfloat.example/everyfloat/internal/text/words"
)

// prefixByExtension is only for advice. Parse never guesses.
var prefixByExtension = map[string]string{
	".c": "compile:", ".h": "compile:", ".cc": "compile:", ".cpp": "compile:", ".rs": "compile:", ".o": "compile:", ".a": "compile:",
	".so": "lib:", ".dll": "lib:", ".dylib": "lib:", ".py": "python:", ".js": "js:", ".mjs": "js:", ".wasm": "wasm:",
	".efr": "file:", ".dat": "file:", ".toml": "model:",
}

// unknown returns the error for a name of no kind, with what the user may have meant.
func unknown(with settings.List, text string) error {
	return fmt.Errorf("%w%s (everyfloat help sources lists the kinds)", words.Unknown("source", text, nil), advice(with, text))
}

func advice(with settings.List, text string) string {
	var prefixes []string
	for _, k := range Kinds() {
		prefixes = append(prefixes, k.Prefix())
	}
	path, _ := session.CutSymbol(text)
	path, _, versioned := strings.Cut(path, ".so.")
	if versioned {
		path += ".so"
	}
	isPath := filepath.VolumeName(text) != "" || !strings.Contains(path, ":") && strings.ContainsAny(path, `./\`)
	switch prefix := prefixByExtension[filepath.Ext(path)]; {
	case slices.Contains([]string{"numpy", "torch", "scipy", "jax", "math"}, strings.Split(path, ".")[0]) && prefix == "":
		return "; for the Python module, write " + terminal.Command("python:"+text)
	case with != "" && (prefix == "" || strings.Contains(text, " ")):
		return "; a setting with spaces needs quotes of its own, as in CFLAGS='-O2 -g' compile:mine.c"
	case isPath && prefix != "":
		return "; a path needs a prefix, so write " + terminal.Command(prefix+text)
	case isPath:
		return "; a path needs a prefix, as in lib:PATH, compile:FILE or file:PATH"
	case text == "glibc" || text == "musl" || text == "libc":
		return "; write libm for this system's C library, or lib:PATH for another"
	}
	if near, ok := words.Nearest(prefixOf(text), prefixes); ok {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	return ""
}
