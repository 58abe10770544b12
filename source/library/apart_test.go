//go:build linux && (amd64 || arm64)

package library

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// emulated reports whether this program cannot start a copy of itself.
func emulated() bool {
	argv, _ := child.Self("-test.list=^$")
	return errors.Is(exec.Command(argv[0], argv[1:]...).Run(), syscall.ENOEXEC)
}

// withCore returns a library whose asinf is that of a libtest.so in a folder of its own.
func withCore(t *testing.T, body string) source.Source {
	folder := filepath.Dir(testkit.Library(t, "float core(float x) { "+body+" }", "-Wl,-soname,libtest.so"))
	return Open(testkit.Library(t, "float core(float); float asinf(float x) { return core(x); }", "-L"+folder, "-ltest", "-Wl,-rpath,"+folder), "")
}

func TestLibrariesOfOneNameAreKeptApartWithoutASupervisor(t *testing.T) {
	named := Open(testkit.Library(t, "float asinf(float x) { return 42; }", "-Wl,-soname,libm.so.6"), "")
	for _, pair := range [][2]source.Source{{named, Host()}, {Host(), named}, {withCore(t, "return 1;"), withCore(t, "return 2;")}} {
		result, err := runner.Sweep(t.Context(), runner.Plan{Suite: suites.Asin, Candidate: pair[0], Reference: pair[1], Ranges: ranges.Span(0x3f000000, 0x3f000010)})
		if emulated() {
			if err == nil || !strings.Contains(err.Error(), "needs a process of its own") {
				t.Errorf("%s against %s under an emulator: %v", pair[0], pair[1], err)
			}
		} else if err != nil || result.Mismatches != 64 {
			t.Errorf("%s against %s: %v, %v", pair[0], pair[1], result, err)
		}
	}
}

func TestALibraryCallsItsOwnFunctions(t *testing.T) {
	path := testkit.Library(t, "float ldexpf(float x, int n) { return 42; } float exp2f(float x) { return ldexpf(1, x); }", "-O0")
	_, got, err := runner.Outputs(t.Context(), runner.Plan{Suite: suites.Exp2, Candidate: Open(path, ""), Ranges: ranges.Values(3, 3)})
	if err != nil || got[ranges.Nearest][0] != 0x42280000 {
		t.Errorf("got %08x, %v", got, err)
	}
}

func TestACrashDoesNotEndTheCaller(t *testing.T) {
	if emulated() {
		return // the library is then in this process, as the manual says
	}
	path := testkit.Library(t, "float asinf(float x) { if (x == 0.75f) __builtin_trap(); return x; }")
	_, err := runner.Sweep(t.Context(), runner.Plan{Suite: suites.Asin, Candidate: Open(path, ""), Ranges: ranges.Span(0x3f3ffff0, 0x3f400010)})
	if fault, ok := errors.AsType[*results.Fault](err); !ok || fault.Kind != results.Crash || fault.Input != "3f400000" {
		t.Error(err)
	}
}
