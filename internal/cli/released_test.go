package cli_test

import (
	"os"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/cli"
)

func TestAVersion1PlanItsBaselinesAndItsNightStillOpen(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/v1-nightly")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	for _, args := range [][]string{{"nightly"}, {"nightly", "show", "night.json"}} {
		var said strings.Builder
		// The verdict would go on to name any check that found no baseline.
		if status := cli.Main(args, &said, &said); status != 0 || !strings.Contains(said.String(), "\nPASS: 2 of 2 checks passed; 2 on part of the range\n") {
			t.Errorf("%v exits %d:\n%s", args, status, said.String())
		}
	}
}
