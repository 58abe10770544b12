package compile

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"everyfloat.example/everyfloat/internal/files/cache"
)

// Runs in two folders share a key if their files have the same names. Here one file stands for both.
func TestARunThatLosesARaceDoesNotTakeTheOthersCode(t *testing.T) {
	t.Setenv(cache.Variable, t.TempDir())
	path := filepath.Join(t.TempDir(), "mine.c")
	write := func(text string) {
		earlier := time.Now().Add(-time.Hour)
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		} else if err := os.Chtimes(path, earlier, earlier); err != nil {
			t.Fatal(err)
		}
	}
	run := func(text string, meanwhile func()) string {
		write(text)
		b := &builder{hashes: map[string]string{}, listings: map[string][]os.DirEntry{}}
		s, err := b.cached([]string{"mine.c"}, func(s *step) error {
			meanwhile()
			write(text)
			s.Inputs, s.Words = []string{path}, []string{text}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		return s.Words[0]
	}
	if got := run("wrong", func() { run("right", func() {}) }); got != "wrong" {
		t.Errorf("the slower run got the code of the %s file", got)
	}
}
