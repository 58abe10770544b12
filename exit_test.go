//go:build linux && !race

package everyfloat_test

import (
	"testing"

	"everyfloat.example/everyfloat/internal/tools/testkit"
)

func TestALibraryThatExitsWithZeroDoesNotPass(t *testing.T) {
	t.Setenv("LIBRARY", testkit.Library(t, "#include <stdlib.h>\nfloat asinf(float x) { exit(0); }"))
	play(t, "library", false, `the C library under test called exit`)
}
