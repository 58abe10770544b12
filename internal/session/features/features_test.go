package features

import (
	"slices"
	"strings"
	"testing"
)

func TestEnvironmentKeepsEarlierSettings(t *testing.T) {
	t.Setenv("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-ERMS:glibc.malloc.check=1")
	t.Setenv("GODEBUG", "gctrace=1")
	off, err := Lookup([]string{"FMA3", " fma4", "avx2", "fma"})
	want := []string{
		"GLIBC_TUNABLES=glibc.malloc.check=1:glibc.cpu.hwcaps=-ERMS,-AVX2,-FMA,-FMA4",
		"GODEBUG=gctrace=1,cpu.avx2=off,cpu.fma=off",
	}
	if got := Environment(off); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestUnknownFeature(t *testing.T) {
	if _, err := Lookup([]string{"avx512"}); err == nil || !strings.Contains(err.Error(), "avx512f") {
		t.Error(err)
	}
}
