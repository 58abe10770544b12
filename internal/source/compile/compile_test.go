package compile

import (
	"slices"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/session/settings"
)

func TestBadNamesAreRefusedBeforeAnythingRuns(t *testing.T) {
	for text, want := range map[string]string{
		"mine.so": "with lib:", "a.c,": `what "" is`, "a.rs,b.rs": "one Rust file", "a.c#f(x)": "not a function's name",
		`a.c#f");`: "not a function's name", "a.c#f/3": "not a function's name", "a.c#{f,g h}": "not a function's name",
		"CFLAGS=-O0 a.rs": "takes LDFLAGS and RUSTFLAGS", "CC=clang a.cpp": "takes CXX", "RUSTC=other a.c": "takes CC",
		"CFLAGS=-O0 CXXFLAGS=-O0 a.cpp": "CFLAGS would change nothing", "CFLAGS=-O0 a.o": "takes LDFLAGS", "CFLAG=-O0 a.c": "CFLAG would",
		"CPPFLAGS=-DX a.rs": "CPPFLAGS would", "CXXFLAGS=-O2 a.h": "", "CC=clang CXX=clang++ a.cpp": "",
		"CC=clang a.rs": "", "LDFLAGS=-m32 a.a": "", "a#b.c#": "", "a.c#ns::{name}_{u10,u35}/sve": "",
	} {
		with, rest := settings.Cut(text)
		s, err := Parse(with, rest)
		if want == "" && (err != nil || s.String() != string(with)+"compile:"+rest) || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %v, %v", text, s, err)
		}
	}
}

func FuzzNames(f *testing.F) {
	f.Add("a.c,b.o#fast::{name}{_u10,}/8")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Parse("", text)
		if err != nil {
			return
		}
		if again, err := Parse("", strings.TrimPrefix(s.String(), "compile:")); err != nil || again.String() != s.String() {
			t.Errorf("%s parses back as %v, %v", s, again, err)
		}
		names, err := s.(compiled).names("sinf")
		if err != nil || len(names) == 0 {
			t.Fatalf("%s has the names %v, %v", s, names, err)
		}
		for _, n := range names {
			if strings.ContainsAny(n.path, " \n\"\\(){};/") {
				t.Errorf("%q would enter code", n.path)
			}
		}
	})
}

func FuzzPrerequisites(f *testing.F) {
	f.Add("a b/$x#1.h", "c: d.h")
	escape := strings.NewReplacer(" ", `\ `, "#", `\#`, "$", "$$").Replace
	f.Fuzz(func(t *testing.T, first, second string) {
		got := prerequisites("unit: " + escape(first) + " \\\n " + escape(second) + "\n\nother.h:\n")
		if first != "" && second != "" && !strings.ContainsAny(first+second, "\\\r\n\x00") && !slices.Equal(got, []string{first, second}) {
			t.Errorf("got %q", got)
		}
	})
}

func FuzzToolOutput(f *testing.F) {
	f.Add("\nm.o:\n0000 T _Z1ff\n0000000000000000 W _Z1gf\n", "\nm.o:\n0000 T f(float)\n0000000000000000 W float g<float>(float)\n")
	f.Add("# 1 \"a.h\" 1 3\nfloat f(float x) {\nlib.a(m.o)\n(lib.a)m.o\n", "")
	f.Fuzz(func(t *testing.T, first, second string) {
		for _, s := range parseSymbols(first, second, "_") {
			if !strings.Contains(first, s.Label) {
				t.Errorf("%q was not listed", s.Label)
			}
		}
		for _, path := range tracedFiles(first) {
			if !files.IsRegular(path) {
				t.Errorf("%q is no file", path)
			}
		}
		if bodies, others := namesIn(first); slices.Contains(append(bodies, others...), "") {
			t.Errorf("got %q and %q", bodies, others)
		}
	})
}
