package fitted

import (
	"os"
	"strings"
	"testing"

	"everyfloat.example/everyfloat"
	"everyfloat.example/everyfloat/internal/fit/emit"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/source/library"
	"everyfloat.example/everyfloat/suites"
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestWithinOneULP(t *testing.T) {
	everyfloat.Test(t, suites.Asin, Asin, everyfloat.MaxULP(0.665))
}

func TestMatchesTheRecording(t *testing.T) {
	recording := everyfloat.Golden("testdata/asinf.efr", false)
	t.Run("Go", func(t *testing.T) { everyfloat.Test(t, suites.Asin, Asin, recording) })
	if testing.Short() {
		return
	}
	t.Run("C", func(t *testing.T) {
		path := testkit.Library(t, read(t, "c/asinf.c"), strings.Fields("-fbuiltin -fno-rounding-math "+os.Getenv("CFLAGS"))...)
		everyfloat.Test(t, suites.Asin, library.Open(path, "fitted_asinf"), recording)
	})
}

func TestCodeIsTheModels(t *testing.T) {
	m, err := model.Load("asinf.toml")
	if err != nil {
		t.Fatal(err)
	}
	if text, err := emit.Go(m, "fitted", "Asin"); err != nil || string(text) != read(t, "asinf.go") {
		t.Errorf("asinf.go is not what fit emit writes (error: %v)", err)
	}
	if text, err := emit.C(m, "fitted_asinf", emit.Options{}); err != nil || string(text) != read(t, "c/asinf.c") {
		t.Errorf("c/asinf.c is not what fit emit writes (error: %v)", err)
	}
}
