//go:build linux && (amd64 || arm64)

package library

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/ebitengine/purego"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/results"
)

func loadForTest(t *testing.T, path string) module {
	t.Helper()
	m, err := load(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = m.unload() })
	return m
}

func TestASystemsOwnNameStandsInOnlyForAMissingCName(t *testing.T) {
	m := loadForTest(t, testkit.Library(t, "void _hypotf(void) {} void __exp10f(void) {} void __sinpif(void) {} void sinpif(void) {}"))
	for _, c := range []struct{ system, name, given, want string }{
		{"windows", "hypotf", "", "_hypotf"}, {"darwin", "exp10f", "", "__exp10f"}, {"darwin", "sinpif", "", "sinpif"},
		{"darwin", "exp10f", "exp10f", ""}, {"darwin", "tanpif", "", ""}, {"linux", "hypotf", "", ""},
	} {
		var origin results.Origin
		address, err := m.find(library{symbol: c.given}, c.name, c.system, &origin)
		want, _ := purego.Dlsym(m.handle, c.want)
		if c.want == "" && !errors.Is(err, session.ErrLacks) || c.want != "" && (err != nil || origin.Symbol != c.want || address != want) {
			t.Errorf("%v: got %s, %v", c, origin.Symbol, err)
		}
	}
}

// With a flag that changes nothing, Linux acts as a macOS on which each library re-exports all that it links.
func TestOnlyTheSystemsLibraryMayReexportTheSystemsFunctions(t *testing.T) {
	part := testkit.Library(t, "void mine(void) {}")
	umbrella, system := loadForTest(t, testkit.Library(t, "", "-Wl,--no-as-needed", part, "-lc")), loadForTest(t, hostFile())
	owns := func(m module, symbol string) bool {
		_, err := m.function(symbol, false, new(results.Origin))
		return err == nil
	}
	if owns(umbrella, "mine") || owns(system, "abort") {
		t.Error("a symbol that is only linked counts as the library's own")
	}
	abort, err := purego.Dlsym(system.handle, "abort")
	if err != nil {
		t.Fatal(err)
	}
	defer func(was reexporting) { umbrellas = was }(umbrellas)
	umbrellas = reexporting{exportsOnly: purego.RTLD_LAZY, systemParts: filepath.Dir(fileOf(abort))}
	if got := [3]bool{owns(umbrella, "mine"), owns(umbrella, "abort"), owns(system, "abort")}; got != [3]bool{true, false, true} {
		t.Errorf("of its own part, of the system's, and the system of its own: %v", got)
	}
}
