package settings

import (
	"slices"
	"testing"
)

func TestSettingsAreCutFromAName(t *testing.T) {
	for _, c := range []struct {
		name, rest string
		env        []string
	}{
		{"lib:a=b c.so", "lib:a=b c.so", nil},
		{"CC=clang compile:A=1 b.c", "compile:A=1 b.c", []string{"CC=clang"}},
		{`CFLAGS='-O2 -DX="a b"'  P="C:\A b" E= js:Math`, "js:Math", []string{`CFLAGS=-O2 -DX="a b"`, `P=C:\A b`, "E="}},
		{"CFLAGS='-O2 compile:a.c", "CFLAGS='-O2 compile:a.c", nil},
	} {
		if list, rest := Cut(c.name); rest != c.rest || !slices.Equal(list.Env(), c.env) {
			t.Errorf("%s gives %q and %q", c.name, list.Env(), rest)
		}
	}
}

func TestASettingOverridesTheEnvironment(t *testing.T) {
	t.Setenv("CC", "gcc -m32")
	for list, want := range map[List][]string{"": {"gcc", "-m32"}, "CC=a CC=b ": {"b"}, "CC= ": {"cc"}} {
		if got, err := list.Words("CC", "cc"); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %q, %v", list, got, err)
		}
	}
}

func FuzzCut(f *testing.F) {
	f.Add(`A='b c' D="e" F=g compile:h.c`)
	f.Fuzz(func(t *testing.T, name string) {
		list, rest := Cut(name)
		if again, _ := Cut(string(list) + "libm"); string(list)+rest != name || again != list || (list == "") != (list.Env() == nil) {
			t.Errorf("%q gives %q and %q, and then %q", name, list, rest, again)
		}
	})
}
