package scripts

import (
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
	"wrapper":                       "#!/bin/sh\nexec python3 deep.py",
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
	for command, want := range map[string]string{
		"python3|w.py|--log|run.log":    "deep.py mine.py native/libfast.so pkg/__init__.py pkg/part.py w.py",
		"python3|-m|pkg.part":           "pkg/__init__.py pkg/part.py",
		"sh|-c|cd . && python3 mine.py": "deep.py mine.py",
		"./wrapper":                     "deep.py mine.py wrapper",
		"node|js/w.js":                  "js/node_modules/fast/index.js js/w.js shared/my-core.js",
		"java|-cp|out" + string(filepath.ListSeparator) + "jars/*|W": "jars/a.jar jars/b.jar out/W$1.class out/W.class out/org/Core.class",
		"ssh|host|worker": "",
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
