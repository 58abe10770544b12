package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")

// scriptOfPage turns a page's console blocks into a script. A command must print each line that the page shows for it,
// and "cat FILE" makes the file.
func scriptOfPage(page string) (script, files string) {
	for _, block := range consoleBlock.FindAllStringSubmatch(page, -1) {
		for _, call := range strings.Split("\n"+strings.ReplaceAll(block[1], "\\\n", ""), "\n$ ")[1:] {
			command, output, _ := strings.Cut(call, "\n")
			if name, ok := strings.CutPrefix(command, "cat "); ok {
				files += fmt.Sprintf("-- %s --\n%s\n", name, output)
				continue
			}
			code := 0
			if strings.Contains(output, "FAIL: ") {
				code = 1
			}
			script += fmt.Sprintf("status %d %s\n", code, command)
			for line := range strings.SplitSeq(output, "\n") {
				if line != "" && line != "..." {
					script += fmt.Sprintf("stdout '^%s$'\n", strings.ReplaceAll(regexp.QuoteMeta(line), "'", "''"))
				}
			}
		}
	}
	return script, files
}

func TestEmulatorPagesShowWhatIsPrinted(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(filepath.Join("..", "..", path))
		if err != nil {
			t.Fatal(err)
		}
		return strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	const pod = "examples/pod-clock/c/pod.c"
	folder := t.TempDir()
	for name, needs := range map[string]string{"wii-truncation": "", "pod-clock": "[!linux] skip\n[!amd64] skip\n[!exec:gcc] skip\n"} {
		script, files := scriptOfPage(read("docs/" + name + ".md"))
		if !strings.Contains(script, "\nstdout ") {
			t.Fatalf("%s shows no output", name)
		}
		archive := fmt.Sprintf("%s%s%s-- %s --\n%s", needs, script, files, pod, read(pod))
		if err := os.WriteFile(filepath.Join(folder, name+".txtar"), []byte(archive), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, scriptsIn(folder))
}
