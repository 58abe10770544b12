package suites_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/suites"
)

func TestTheManualListsEveryFunctionWithItsRanges(t *testing.T) {
	text, err := os.ReadFile("../docs/functions.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range suites.All() {
		var names []string
		for _, r := range s.Ranges() {
			if sharedByStreams := []string{"grid", "random", "special", "core"}; len(s.Spec().Args) == 1 || !slices.Contains(sharedByStreams, r.Name) {
				names = append(names, r.Name)
			}
		}
		cell := "| " + strings.Join(names, " ") + " |"
		if !slices.ContainsFunc(strings.Split(string(text), "\n"), func(row string) bool {
			return strings.Contains(row, "`"+s.Spec().CName()+"`") && strings.Contains(row, cell)
		}) {
			t.Errorf("no row has %s with %s", s.Name(), cell)
		}
	}
}
