package cache

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAFolderIsBuiltOnceForEachKey(t *testing.T) {
	root, builds := t.TempDir(), 0
	t.Setenv(Variable, root)
	failure := errors.New("it does not compile")
	if _, err := Folder([]string{"a b"}, func(string) error { return failure }); !errors.Is(err, failure) {
		t.Fatalf("a failed build gives %v", err)
	}
	for _, key := range [][]string{{"a b"}, {"a", "b"}, {"a b"}} {
		folder, err := Folder(key, func(folder string) error {
			builds++
			return os.WriteFile(filepath.Join(folder, "built"), []byte(key[0]), 0o600)
		})
		if built, _ := os.ReadFile(filepath.Join(folder, "built")); err != nil || string(built) != key[0] {
			t.Fatalf("%q gives %q, %v", key, built, err)
		}
	}
	if left, _ := os.ReadDir(root); builds != 2 || len(left) != 2 {
		t.Errorf("%d builds left %v", builds, left)
	}
}
