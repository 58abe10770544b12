package scripts

import (
	"archive/zip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var project = map[string]string{
	"w.py":                          "import mine\nfrom pkg import part\nopen('run.log', 'a')\nctypes.CDLL('./native/libfast.so')",
	"mine.py":                       "import deep",
	"deep.py":                       "import mine",
	"unrelated.py":                  "",
	"run.log":                       "",
	"pkg/__init__.py":               "",
	"pkg/part.py":                   "",
	"pkg/spare.py":                  "",
	"native/libfast.so":             "unrelated",
	"js/w.js":                       `require("../shared/my-core"); require("fast")`,
	"shared/my-core.js":             "",
	"js/node_modules/fast/index.js": "",
	"js/node_modules/slow/index.js": "",
	"out/W.class":                   "\x01\x00\x08org/Core\x07",
	"out/W$1.class":                 "",
	"out/org/Core.class":            "",
	"out/org/Spare.class":           "",
	"jars/a.jar":                    "",
	"jars/b.jar":                    "",
	"tests/run.py":                  "from pkg import part",
	"app/test/w.js":                 `require(".."); require("./terms.json"); import x from "@my/bundled"; fs.writeFile("./out.json")`,
	"app/test/terms.json":           "",
	"app/test/out.json":             "",
	"app/index.js":                  "",
	"app/node_modules/@my/bundled/package.json": `{"main": "dist/all.js", "devDependencies": {"tool": "1"}}`,
	"app/node_modules/@my/bundled/dist/all.js":  "",
	"app/node_modules/@my/bundled/tool.js":      "",
	"java.sh":                                   `java -cp "$HERE/jars/*" Main`,
	"main.jar":                                  jar("Class-Path: jars/a.jar ja\r\n rs/b.jar\r\n"),
	"wrapper":                                   "#!/bin/sh\nexec python3 deep.py",
}

func jar(manifest string) string {
	var data strings.Builder
	archive := zip.NewWriter(&data)
	if err := errors.Join(archive.AddFS(fstest.MapFS{"META-INF/MANIFEST.MF": {Data: []byte(manifest)}}), archive.Close()); err != nil {
		panic(err)
	}
	return data.String()
}

func enter(t *testing.T, files map[string]string) {
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", tree); err != nil {
		t.Fatal(err)
	}
	for _, name := range searchPaths {
		t.Setenv(name, "")
	}
}

func TestTheCodeOfACommandIsFoundAndNoOther(t *testing.T) {
	enter(t, project)
	here, _ := os.Getwd()
	here, _ = filepath.EvalSymlinks(here)
	for command, want := range map[string]string{
		"python3|w.py|--log|run.log":    "deep.py mine.py native/libfast.so pkg/__init__.py pkg/part.py w.py",
		"python3|-m|pkg.part":           "pkg/__init__.py pkg/part.py",
		"sh|-c|cd . && python3 mine.py": "deep.py mine.py",
		"./wrapper":                     "deep.py mine.py wrapper",
		"node|js/w.js":                  "js/node_modules/fast/index.js js/w.js shared/my-core.js",
		"java|-cp|out" + string(filepath.ListSeparator) + "jars/*|W": "jars/a.jar jars/b.jar out/W$1.class out/W.class out/org/Core.class",
		"python3|-m|tests.run": "pkg/__init__.py pkg/part.py tests/run.py",
		"node|app/test/w.js":   "app/index.js app/node_modules/@my/bundled/dist/all.js app/test/terms.json app/test/w.js",
		"sh|java.sh":           "jars/a.jar jars/b.jar java.sh",
		"java|-jar|main.jar":   "jars/a.jar jars/b.jar main.jar",
		"ssh|host|worker":      "",
	} {
		paths, all := Find(strings.Split(command, "|"))
		for i, path := range paths {
			paths[i] = filepath.ToSlash(strings.TrimPrefix(path, here+string(filepath.Separator)))
		}
		if slices.Sort(paths); strings.Join(paths, " ") != want || !all {
			t.Errorf("%s: got %v, want %s", command, paths, want)
		}
	}
}

func TestLinksAreFollowedOnce(t *testing.T) {
	enter(t, map[string]string{"w.js": `require("linked") // loop`, "store/linked/index.js": "", "node_modules/keep": "", "loop/keep": ""})
	if err := errors.Join(os.Symlink("../store/linked", "node_modules/linked"), os.Symlink(".", "loop/loop")); err != nil {
		t.Skip("this system makes no links:", err)
	}
	if paths, _ := Find([]string{"node", "w.js"}); len(paths) != 2 || !strings.HasSuffix(filepath.ToSlash(paths[1]), "store/linked/index.js") {
		t.Errorf("got %v", paths)
	}
}

func TestTooManyFilesAreReported(t *testing.T) {
	files := map[string]string{}
	for i := range MaxFiles {
		files[fmt.Sprintf("m%d.jar", i)] = ""
	}
	files["w.py"] = ""
	enter(t, files)
	if paths, all := Find([]string{"run", "w.py", "*.jar"}); len(paths) != MaxFiles || all {
		t.Errorf("%d files, and all is %v", len(paths), all)
	}
}
