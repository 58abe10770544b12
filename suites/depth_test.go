package suites_test

import (
	"fmt"
	"hash/fnv"
	"os"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/suites"
)

// A user's golden recording holds just these inputs, so one more would fail every test that has one.
func TestDepthsKeepTheirInputs(t *testing.T) {
	t.Parallel()
	pinned, err := os.ReadFile("testdata/v1-depths.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range suites.All() {
		line := s.Name()
		for _, depth := range []suites.Depth{suites.Short, suites.Quick} {
			hash := fnv.New64a()
			for _, v := range s.Inputs(depth) {
				fmt.Fprintln(hash, v.Lo, v.Hi)
			}
			line += fmt.Sprintf(" %016x", hash.Sum64())
		}
		if !strings.Contains(string(pinned), line) {
			t.Errorf("the inputs have changed, or the suite is new: %s", line)
		}
	}
}
