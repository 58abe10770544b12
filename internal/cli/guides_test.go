//go:build integration && linux && amd64

package cli_test

import (
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

// Each walk-through is followed from its first command to its last, in an empty folder.
func TestIntegrationGuides(t *testing.T) {
	t.Parallel()
	checkout, err := filepath.Abs(root)
	if err != nil {
		t.Fatal(err)
	}
	start := fmt.Sprintf("[!glibc2.36] skip\nsymlink everyfloat -> '%s'\nenv PYTHON=%s\n", checkout, debianPython)
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		start += fmt.Sprintf("env GIT_%s_NAME=test GIT_%[1]s_EMAIL=test@example.com\n", role)
	}
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOSUMDB", "GOFLAGS"} {
		value, err := exec.Command("go", "env", name).Output()
		if err != nil {
			t.Fatal(err)
		}
		start += fmt.Sprintf("env %s='%s'\n", name, strings.TrimSpace(string(value)))
	}
	scripts := map[string]string{}
	for _, page := range guides() {
		script, files := scriptOfPage(readFromRoot(t, page), true)
		if !strings.Contains(script, "\nstdout ") {
			t.Errorf("%s shows no output", page)
		}
		scripts[strings.TrimSuffix(path.Base(page), ".md")] = start + script + files
	}
	runScripts(t, scripts)
}
