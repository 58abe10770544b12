// Package testkit finds and builds the real libraries that tests run against.
package testkit

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// Musl is where Debian's musl-tools puts the library on amd64.
const Musl = "/usr/lib/x86_64-linux-musl/libc.so"

// Need returns the path of a program, and skips the test if there is none.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		t.Skipf("%s is not installed", program)
	}
	return path
}

// Version returns the version that a source of asinf reports, with its architecture, as in "glibc 2.36 amd64". It is
// empty if the source cannot be opened.
func Version(s source.Source) string {
	opened, err := s.Open(context.Background(), &session.Request{Suite: suites.Asin})
	if err != nil {
		return ""
	}
	defer opened.Close()
	origin := opened.Info().Side.Origin
	return origin.Version + " " + origin.Arch
}

// NeedVersion skips the test unless s has the version for which its figures hold.
func NeedVersion(t testing.TB, s source.Source, want string) {
	t.Helper()
	if got := Version(s); got != want {
		t.Skipf("%s is %q, and the figures are for %q", s, got, want)
	}
}

// Library compiles C code into a shared library with $CC or gcc, and returns its path.
func Library(t testing.TB, code string, flags ...string) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the test libraries are built for Linux")
	}
	compiler := Need(t, cmp.Or(os.Getenv("CC"), "gcc"))
	folder := t.TempDir()
	input, output := filepath.Join(folder, "test.c"), filepath.Join(folder, "libtest.so")
	if err := os.WriteFile(input, []byte(code), 0o666); err != nil {
		t.Fatal(err)
	}
	args := append([]string{"-O2", "-shared", "-fPIC", "-fno-builtin", "-frounding-math", "-o", output, input, "-lm"}, flags...)
	if said, err := exec.Command(compiler, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", compiler, err, said)
	}
	return output
}

// SuitesIn is [suites.All] for a type.
func SuitesIn(t suites.Type) (all []*suites.Suite) {
	for _, name := range suites.NamesIn(t) {
		s, _ := suites.Lookup(name) // it has them all
		all = append(all, s.Parts()...)
	}
	return all
}
