//go:build integration && unix

package everyfloat_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"testing/fstest"
)

// The manual's own test and commands are run on a library that keeps to an old Go.
func TestIntegrationTheManualsNestedModule(t *testing.T) {
	page, err := os.ReadFile("docs/go-test.md")
	if err != nil {
		t.Fatal(err)
	}
	first := func(language string) string {
		return string(regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindSubmatch(page)[1])
	}
	const module = "module example.com/mymath\n\ngo 1.18\n"
	folder := t.TempDir()
	checkout, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	err = os.CopyFS(folder, fstest.MapFS{
		"everyfloat":    {Data: []byte(checkout), Mode: os.ModeSymlink},
		"mymath/go.mod": {Data: []byte(module)},
		"mymath/mymath.go": {Data: []byte(`package mymath
import "math"
func Asin(x float32) float32 { return float32(math.Asin(float64(x))) }
func Exp(x float32) float32 { return float32(math.Exp(float64(x))) }
func Pow(x, y float32) float32 { return float32(math.Pow(float64(x), float64(y))) }`)},
		"mymath/accuracy/accuracy_test.go": {Data: []byte("package accuracy\nimport \"example.com/mymath\"\n" + first("go"))},
	})
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", first("sh")+"cd ..\ngo mod tidy\ngo vet ./...")
	cmd.Dir = filepath.Join(folder, "mymath")
	if said, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	if now, err := os.ReadFile(filepath.Join(cmd.Dir, "go.mod")); err != nil || string(now) != module {
		t.Errorf("the library's go.mod became %s: %v", now, err)
	}
}
