package cli_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	unquotedHash = regexp.MustCompile(`(--\w+ )([^\s']+#\S+)`) // a shell takes it as it is, and a script as a comment
)

// scriptOfPage turns a page's console blocks into a script. A command must print each line that the page shows for it,
// and "cat FILE" writes the file. If mayShorten is set, "..." inside a line stands for any text.
func scriptOfPage(page string, mayShorten bool) (script, files string) {
	pattern := strings.NewReplacer("'", "''")
	if mayShorten {
		pattern = strings.NewReplacer("'", "''", `\.\.\.`, ".*")
	}
	for _, block := range consoleBlock.FindAllStringSubmatch(page, -1) {
		for _, call := range strings.Split("\n"+strings.ReplaceAll(block[1], "\\\n", ""), "\n$ ")[1:] {
			command, output, _ := strings.Cut(call, "\n")
			if name, ok := strings.CutPrefix(command, "cat "); ok {
				kept := fmt.Sprintf(".shown/%d", len(files))
				files += fmt.Sprintf("-- %s --\n%s\n", kept, output)
				script += fmt.Sprintf("mkdir %s\ncp $WORK/%s %s\n", path.Dir(name), kept, name)
				continue
			}
			if strings.HasPrefix(command, "cd ") {
				script += command + "\n"
				continue
			}
			code := 0
			if strings.Contains(output, "FAIL: ") {
				code = 1
			}
			script += fmt.Sprintf("status %d %s\n", code, unquotedHash.ReplaceAllString(command, "$1'$2'"))
			for line := range strings.SplitSeq(output, "\n") {
				if line != "" && line != "..." {
					script += fmt.Sprintf("stdout '^%s$'\n", pattern.Replace(regexp.QuoteMeta(line)))
				}
			}
		}
	}
	return script, files
}

const root = "../.."

func readFromRoot(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, path))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// guides returns the paths of the walk-throughs, from the root. They need compilers and runtimes.
func guides() []string {
	found, _ := fs.Glob(os.DirFS(root), "docs/guides/*.md")
	return found
}

// pages returns the paths of the other Markdown files.
func pages() []string {
	manual, _ := fs.Glob(os.DirFS(root), "docs/*.md")
	examples, _ := fs.Glob(os.DirFS(root), "examples/*/README.md")
	return slices.Concat([]string{"README.md"}, manual, examples)
}

func runScripts(t *testing.T, scripts map[string]string) {
	folder := t.TempDir()
	for name, archive := range scripts {
		if err := os.WriteFile(filepath.Join(folder, name+".txtar"), []byte(archive), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, scriptsIn(folder))
}

func TestPagesShowWhatIsPrinted(t *testing.T) {
	t.Parallel()
	const pod = "examples/pod-clock/c/pod.c"
	needs := map[string]string{"README": "[!glibc2.36] skip\n", "pod-clock": "[!linux] skip\n[!amd64] skip\n[!exec:gcc] skip\n"}
	scripts := map[string]string{}
	for _, page := range pages() {
		if script, files := scriptOfPage(readFromRoot(t, page), false); script != "" {
			name := strings.TrimSuffix(path.Base(page), ".md")
			scripts[name] = fmt.Sprintf("%s%s%s-- %s --\n%s", needs[name], script, files, pod, readFromRoot(t, pod))
		}
	}
	for name := range needs {
		if !strings.Contains(scripts[name], "\nstdout ") {
			t.Errorf("%s shows no output", name)
		}
	}
	runScripts(t, scripts)
}

var (
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range append(pages(), guides()...) {
		for _, found := range link.FindAllStringSubmatch(readFromRoot(t, page), -1) {
			target := path.Join(path.Dir(page), cmp.Or(found[1], path.Base(page)))
			isAnchor := func(h []string) bool {
				return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == found[2]
			}
			if _, err := os.Stat(filepath.Join(root, target)); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if found[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(readFromRoot(t, target), -1), isAnchor) {
				t.Errorf("%s: %s has no heading %s", page, target, found[2])
			}
		}
	}
}

// GitHub has deprecated Node 20, and actionlint passes actions that need it.
func TestTheWorkflowsActionsRunOnNode24(t *testing.T) {
	first := map[string]int{"checkout": 5, "setup-go": 6, "upload-artifact": 6, "download-artifact": 7}
	for _, rest := range strings.Split(readFromRoot(t, ".github/workflows/nightly.yml"), "uses: actions/")[1:] {
		action, pin, _ := strings.Cut(rest, "@v")
		var version int
		if _, err := fmt.Sscan(pin, &version); err != nil || first[action] == 0 || version < first[action] {
			t.Errorf("version %d of %s is not known to run on Node 24", version, action)
		}
	}
}

// Each job of the workflow has a checkout of its own, and only the work folders travel between them.
func TestTheWorkflowRunsTheProjectsPlan(t *testing.T) {
	t.Parallel()
	workflow := readFromRoot(t, ".github/workflows/nightly.yml")
	if !strings.Contains(readFromRoot(t, "docs/clusters.md"), workflow) {
		t.Error("docs/clusters.md shows another workflow")
	}
	commands := regexp.MustCompile(`run: (everyfloat .*)`).FindAllStringSubmatch(workflow, -1)
	script := "mkdir merge/everyfloat-nightly/work\ncp plan merge/everyfloat.toml\n"
	for _, shard := range []string{"1", "2", "3", "4"} {
		script += fmt.Sprintf("mkdir %s\ncd %[1]s\ncp ../plan everyfloat.toml\nexec %s\n", shard, strings.ReplaceAll(commands[0][1], "${{ matrix.shard }}", shard))
		script += fmt.Sprintf("mv everyfloat-nightly/work/%s-of-4 ../merge/everyfloat-nightly/work/%[1]s-of-4\ncd ..\n", shard)
	}
	script += "cd merge\nexec " + commands[1][1] + "\ngrep '^\\*\\*PASS: 2 of 2 checks passed' summary.md\n"
	narrowed := strings.Replace(readFromRoot(t, "everyfloat.toml"), `functions = "all"`, "functions = ['asinf', 'expf']\nrange = '3f000000:3f800000'", 1)
	runScripts(t, map[string]string{"workflow": script + "-- plan --\n" + narrowed})
}
