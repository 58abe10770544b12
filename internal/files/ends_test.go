package files

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyTheEndsOfAFileAreRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	for _, text := range []string{"short", "first" + strings.Repeat(".", endSize) + "last"} {
		if err := WriteBytes(path, []byte(text)); err != nil {
			t.Fatal(err)
		}
		size := min(len(text), endSize)
		if head, err := Head(path); err != nil || string(head) != text[:size] {
			t.Errorf("the head of %d bytes has %d: %v", len(text), len(head), err)
		}
		if tail, err := Tail(path); err != nil || string(tail) != text[len(text)-size:] {
			t.Errorf("the tail of %d bytes has %d: %v", len(text), len(tail), err)
		}
	}
}
