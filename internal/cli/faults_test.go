package cli_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"everyfloat.example/everyfloat/internal/cli"
	"everyfloat.example/everyfloat/internal/tools/testkit"
)

// Each function fails from 0.75 up to 3f410000, and each conversion at once.
const failing = `
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define FAILING(name, how) \
	float name(float x) { if (x >= 0.75f && x < 0x1.82p-1f) { how; } return asinf(x); } \
	float name##_narrowing(double x) { how; return x; }
FAILING(crashes, *(volatile int *)8 = 0)
FAILING(hangs, for (;;) sleep(1))
FAILING(exits, exit(0))
`

// Every way to give a source to a command. What one writes has "out" in its name.
var takingSources = []string{
	"sweep asinf --impl SRC --range 0.74..0.76",
	"sweep asinf --impl libm --ref SRC --range 0.74..0.76",
	"sweep asinf --impl libm --impl SRC --range 0.74..0.76",
	"compare asinf --base libm --impl SRC --range 0.74..0.76",
	"compare asinf --base SRC --impl libm --range 0.74..0.76",
	"record asinf --impl SRC --range 0.74..0.76 -o out.efr",
	"dump asinf --impl SRC --range 0.74..0.76 --mode up -o out.dat",
	"eval asinf 0.75 --impl SRC",
	"check vectors.csv --impl SRC",
	"plot asinf --impl SRC --range 0.74..0.76 -o out.png",
	"plot asinf --impl libm --impl SRC --range 0.74..0.76 -o out.svg",
	"explain asinf --impl SRC --range 0.74..0.76",
	"explain asinf --impl SRC --rounding --range 0.74..0.76",
	"fit asinf --match SRC --range 0.74..0.76 -o out.toml",
	"drift --impl SRC_narrowing --time 1m --csv out.csv -o out.png",
	"nightly",
	"worker",
}

func TestEveryCommandSurvivesALibraryThatFails(t *testing.T) {
	t.Parallel()
	path := testkit.Library(t, failing)
	for symbol, verb := range map[string]string{"crashes": "died", "exits": "died", "hangs": "hung"} {
		// A hang is mostly waiting, so the commands run together.
		var all sync.WaitGroup
		for _, line := range takingSources {
			all.Go(func() {
				t.Run(symbol+"/"+line, func(t *testing.T) { checkFault(t, line, "lib:"+path+"#"+symbol, verb) })
			})
		}
		all.Wait()
	}
}

func checkFault(t *testing.T, line, source, verb string) {
	timeout := map[string]string{"died": "60s", "hung": "3s"}[verb]
	args := append(strings.Fields(strings.ReplaceAll(line, "SRC", source)), "--timeout", timeout)
	switch line {
	case "nightly":
		args = args[:1]
	case "worker":
		args = []string{"sweep", "asinf", "--impl", "exec:everyfloat worker --impl " + source, "--range", "0.74..0.76", "--timeout", timeout}
	}
	cmd := exec.Command("everyfloat", args...)
	cmd.Dir = t.TempDir()
	for name, text := range map[string]string{
		"vectors.csv":     "function,x,expected\nasinf,0,0\nasinf,0.75,0.8480621\n",
		"everyfloat.toml": fmt.Sprintf("sweep.mine = { impl = %q, functions = 'asinf', range = '0.74..0.76', timeout = %q }", source, timeout),
	} {
		if err := os.WriteFile(filepath.Join(cmd.Dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	said, err := cmd.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 2 {
		t.Errorf("%v, want exit status 2", err)
	}
	if !regexp.MustCompile(`#\w+ ` + verb + ` on input (3f40[0-9a-f]{4}|c0a7[0-9a-f]{12}) in mode`).Match(said) {
		t.Errorf("it does not name the source and the input:\n%s", said)
	}
	if regexp.MustCompile(`goroutine \d|\.go:\d|runtime\.`).Match(said) {
		t.Errorf("it prints a Go stack:\n%s", said)
	}
	err = filepath.WalkDir(cmd.Dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && (strings.HasPrefix(entry.Name(), "out") || strings.Contains(entry.Name(), ".partial")) {
			t.Errorf("it left %s", entry.Name())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheFailingLibraryIsGivenToEveryCommandThatTakesASource(t *testing.T) {
	help := func(args ...string) string {
		var text strings.Builder
		cli.Main(append(args, "--help"), &text, &text)
		return text.String()
	}
	taking := map[string]bool{"nightly": true}
	for _, listed := range regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`).FindAllStringSubmatch(help(), -1) {
		if strings.Contains(help(listed[1]), " SRC") {
			taking[listed[1]] = true
		}
	}
	given := map[string]bool{}
	for _, line := range takingSources {
		given[strings.Fields(line)[0]] = true
	}
	if !maps.Equal(taking, given) {
		t.Errorf("%v take a source, and the table has %v", slices.Sorted(maps.Keys(taking)), slices.Sorted(maps.Keys(given)))
	}
}
