package emit

import (
	"testing"

	"everyfloat.example/everyfloat/internal/fit/model"
)

// tricky uses every operation, names that are keywords, and sums that a compiler would like to fuse.
func tricky(t *testing.T) *model.Model {
	t.Helper()
	m, err := model.Load("testdata/tricky.toml")
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestBadNamesAreRefused(t *testing.T) {
	m := tricky(t)
	for _, name := range []string{"", "a b", "f(){}", "func", "float32", "math"} {
		if _, err := Go(m, "p", name); err == nil {
			t.Errorf("Go took the name %q", name)
		}
	}
	if _, err := C(m, "f;"); err == nil {
		t.Error("C took a bad name")
	}
}
