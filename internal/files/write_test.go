package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestAFailedWriteLeavesOnlyTheEarlierFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "kept")
	if err := WriteBytes(path, []byte("earlier")); err != nil {
		t.Fatal(err)
	}
	planted := errors.New("planted")
	err := Write(path, func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<20))
		return errors.Join(err, planted)
	})
	data, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(folder)
	if !errors.Is(err, planted) || string(data) != "earlier" || len(entries) != 1 {
		t.Errorf("%v; %d bytes in %d files", err, len(data), len(entries))
	}
}
