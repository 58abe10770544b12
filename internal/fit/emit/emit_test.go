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
	for _, name := range []string{"", "a b", "f(){}", "func", "float32", "math", "os", "digest"} {
		if _, err := Go(m, "p", name); err == nil {
			t.Errorf("Go took the name %q", name)
		}
	}
	if _, err := Go(m, "documentation", "F"); err == nil {
		t.Error("Go took a package that its build ignores")
	}
	for name, allowed := range map[string]bool{
		"f;": false, "int": false, "main": false, "sin": false, "powf": false, "sqrtf": false, "memcpy": false, "uint32_t": false, "NAN": false,
		"asinf": true, "stretch": true, "Sin": true, "x": true,
	} {
		if _, err := C(m, name); (err == nil) != allowed {
			t.Errorf("for %q, C gave %v", name, err)
		}
	}
}
