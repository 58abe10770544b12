package shipped

import (
	"io/fs"
	"slices"
	"testing"

	"everyfloat.example/everyfloat/suites"
)

func TestEveryReferenceCoversItsFunctionWithinTheBudget(t *testing.T) {
	var total int64
	for _, name := range Names() {
		for _, function := range Functions(name) {
			r, err := Open(name, function)
			if err != nil {
				t.Fatal(err)
			}
			if h := r.Header(); h.Suite.Function != function || r.Coverage().Count() != h.Suite.Size || h.DigestsOnly != (name == "exact") {
				t.Errorf("%s/%s: %+v", name, function, h)
			}
			file, err := fs.Stat(files, name+"/"+function+".efr")
			if err != nil {
				t.Fatal(err)
			}
			total += file.Size()
		}
	}
	if total == 0 || total > 10<<20 {
		t.Errorf("the shipped data takes %d bytes, and may take 10 MiB", total)
	}
}

// Recordings predict from these oracles, so each must have been verified and pinned.
func TestEveryRoundedFunctionHasDigests(t *testing.T) {
	for _, s := range suites.All() {
		if s.Unary() != nil && !slices.Contains(Functions("exact"), s.Name()) {
			t.Errorf("%s has none", s.Name())
		}
	}
}
