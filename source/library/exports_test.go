//go:build linux && amd64

package library

import (
	"bytes"
	"encoding/base64"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"everyfloat.example/everyfloat/internal/tools/testkit"
)

// glibc keeps __expf_finite for old programs, and dlsym does not find it.
func TestAHiddenVersionIsNoExport(t *testing.T) {
	if names := exportsOf(loadForTest(t, "libm.so.6").file()); !slices.Contains(names, "expf") || slices.Contains(names, "__expf_finite") {
		t.Errorf("got %q", names)
	}
}

// Go's own tests have programs that Apple's tools linked. They call puts and define the variable environ.
func TestTheExportsOfMachOFiles(t *testing.T) {
	root, err := exec.Command("go", "env", "GOROOT").Output() // a build with -trimpath does not know it
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"gcc-amd64-darwin-exec", "fat-gcc-386-amd64-darwin-exec"} {
		text, err := os.ReadFile(filepath.Join(string(bytes.TrimSpace(root)), "src/debug/macho/testdata", name+".base64"))
		if err != nil {
			t.Skip(err)
		}
		image, err := base64.StdEncoding.DecodeString(string(text))
		path := filepath.Join(t.TempDir(), name)
		if err != nil || os.WriteFile(path, image, 0o666) != nil {
			t.Fatal("cannot write", path, err)
		}
		if got := exportsOf(path); !slices.Equal(got, []string{"main", "start"}) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func FuzzTheExportsOfADLL(f *testing.F) {
	folder := f.TempDir()
	for name, text := range map[string]string{
		"a.c":   "float cr_sinf(float x) { return x; } float cr_cosf(float x) { return 1; } void unnamed(void) {}",
		"a.def": "EXPORTS\nunnamed @1 NONAME\ncr_sinf @2\ncr_tanf = ucrtbase.tanf @3\ncr_cosf @4\n",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			f.Fatal(err)
		}
	}
	compile := exec.Command(testkit.Need(f, "x86_64-w64-mingw32-gcc"), "-shared", "-nostdlib", "-s", "-Wl,-e0", "a.c", "a.def", "-o", "a.dll")
	compile.Dir = folder
	if said, err := compile.CombinedOutput(); err != nil {
		f.Fatalf("%v\n%s", err, said)
	}
	path := filepath.Join(folder, "a.dll")
	image, err := os.ReadFile(path)
	if got := exportsOf(path); err != nil || !slices.Equal(got, []string{"cr_cosf", "cr_sinf"}) {
		f.Fatalf("got %q, %v", got, err)
	}
	f.Add(image)
	f.Fuzz(func(t *testing.T, image []byte) {
		for _, name := range peExports(image) {
			if !bytes.Contains(image, []byte(name)) {
				t.Errorf("%q is not in the file", name)
			}
		}
	})
}
