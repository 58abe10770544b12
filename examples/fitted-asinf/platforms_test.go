//go:build integration && linux && amd64

package fitted

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/cpuid/v2"

	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

var errDiffers = errors.New("the program's results are not the recording's")

// inputsToRun returns everything with EVERYFLOAT=full, and otherwise 0.25 to 1 and the edges of every binade.
func inputsToRun() ranges.Set {
	everything := ranges.Span(0, 1<<32)
	if os.Getenv("EVERYFLOAT") == "full" {
		return everything
	}
	const reach = 1 << 12
	edges := []ranges.Interval{{Lo: 0, Hi: reach}}
	for edge := uint64(1 << 23); edge <= 1<<32; edge += 1 << 23 {
		edges = append(edges, ranges.Interval{Lo: edge - reach, Hi: edge + reach})
	}
	return ranges.Values(0.25, 1).Union(ranges.NewSet(edges...)).Intersect(everything)
}

// comparer is a writer that fails unless its reader gives the same bytes.
type comparer struct {
	io.Reader
	buffer []byte
	same   uint64
}

func (c *comparer) Write(want []byte) (int, error) {
	if len(c.buffer) < len(want) {
		c.buffer = make([]byte, len(want))
	}
	got := c.buffer[:len(want)]
	if _, err := io.ReadFull(c, got); err != nil {
		return 0, fmt.Errorf("the program stopped early: %w", err)
	}
	if !bytes.Equal(got, want) {
		return 0, fmt.Errorf("%w, among the %d after the first %d", errDiffers, len(want)/4, c.same/4)
	}
	c.same += uint64(len(want))
	return len(want), nil
}

// compare runs a dump program beside the recording.
func compare(t *testing.T, argv ...string) error {
	t.Helper()
	inputs := inputsToRun()
	var lines strings.Builder
	for _, v := range inputs {
		fmt.Fprintln(&lines, v)
	}
	program := exec.Command(argv[0], argv[1:]...)
	program.Stdin = strings.NewReader(lines.String())
	output, err := program.StdoutPipe()
	if err == nil {
		err = program.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	c := &comparer{Reader: output}
	err = runner.Dump(t.Context(), runner.Plan{Suite: suites.Asin, Candidate: source.File("testdata/asinf.efr"), Ranges: inputs, Jobs: 1}, c)
	if err == nil && c.same != 4*inputs.Count() {
		err = fmt.Errorf("compared %d of %d results", c.same/4, inputs.Count())
	}
	t.Logf("%d results are the same", c.same/4)
	return errors.Join(err, output.Close(), program.Wait())
}

func TestIntegrationEveryPlatformMatchesTheRecording(t *testing.T) {
	// Without its barriers the C must go wrong, or this test would show nothing.
	bare := filepath.Join(t.TempDir(), "bare.c")
	if err := os.WriteFile(bare, []byte(strings.ReplaceAll(read(t, "c/asinf.c"), `__asm__("" : "+x"(v));`, "")), 0o600); err != nil {
		t.Fatal(err)
	}
	goBuild := []string{"go", "build", "-o", "PROGRAM", "./testdata/dump"}
	cBuild := func(words ...string) []string {
		return append(words, "-O3", "-ffp-contract=fast", "-o", "PROGRAM", "testdata/dump.c", "-lm")
	}
	for _, c := range []struct {
		name, env string
		build     []string
		want      error
	}{
		{"Go/amd64", "GOAMD64=v1", goBuild, nil},
		{"Go/v3", "GOAMD64=v3", goBuild, nil},
		{"Go/arm64", "GOARCH=arm64", goBuild, nil},
		{"C/amd64", "", cBuild("gcc", "c/asinf.c"), nil},
		{"C/v3", "", cBuild("gcc", "-march=x86-64-v3", "c/asinf.c"), nil},
		{"C/arm64", "", cBuild("aarch64-linux-gnu-gcc", "-static", "c/asinf.c"), nil},
		{"bare/v3", "", cBuild("gcc", "-march=x86-64-v3", bare), errDiffers},
	} {
		t.Run(c.name, func(t *testing.T) {
			program := filepath.Join(t.TempDir(), "dump")
			argv := []string{program}
			if strings.HasSuffix(c.name, "arm64") {
				argv = []string{testkit.Need(t, "qemu-aarch64"), program}
			} else if strings.HasSuffix(c.name, "v3") && cpuid.CPU.X64Level() < 3 {
				t.Skip("this CPU cannot run x86-64-v3")
			}
			build := exec.CommandContext(t.Context(), testkit.Need(t, c.build[0]))
			for _, word := range c.build[1:] {
				build.Args = append(build.Args, strings.Replace(word, "PROGRAM", program, 1))
			}
			build.Env = append(os.Environ(), strings.Fields("CGO_ENABLED=0 "+c.env)...)
			if out, err := build.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			if err := compare(t, argv...); !errors.Is(err, c.want) {
				t.Errorf("got the error %v, want %v", err, c.want)
			}
		})
	}
}
