//go:build integration && linux && amd64

package cli_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/cpuid/v2"

	"everyfloat.example/everyfloat/internal/files/cache"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// runIn returns what a command printed, and its exit status.
func runIn(t *testing.T, folder string, argv ...string) (string, int) {
	t.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = folder
	said, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(said), cmd.ProcessState.ExitCode()
}

func mustRunIn(t *testing.T, folder string, argv ...string) string {
	t.Helper()
	said, status := runIn(t, folder, argv...)
	if status != 0 {
		t.Fatalf("%q exits %d:\n%s", argv, status, said)
	}
	return said
}

func writeFiles(t *testing.T, folder string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

const (
	// Each asinf here is x + x³/8, which is a few ULP off on nearZero.
	nearZero       = "0.00390625..0.003907"
	twoTasks       = "3b800000:3b900100"
	seriesInC      = "float cr_asinf(float x) { return x + x * x * x * 0.125f; } float cr_f64_to_f32(double x) { return x; }"
	seriesInPython = "cr_asinf = lambda x: x + x * x * x * 0.125\ncr_f64_to_f32 = lambda x: x"
	// It exports that as cr_asinf, and f32.demote_f64 as cr_f64_to_f32.
	seriesInWasm = "\x00asm\x01\x00\x00\x00" + "\x01\x0b\x02\x60\x01\x7d\x01\x7d\x60\x01\x7c\x01\x7d" + "\x03\x03\x02\x00\x01" +
		"\x07\x1c\x02\x08cr_asinf\x00\x00\x0dcr_f64_to_f32\x00\x01" +
		"\x0a\x1b\x02\x13\x00\x20\x00\x20\x00\x20\x00\x94\x20\x00\x94\x43\x00\x00\x00\x3e\x94\x92\x0b\x05\x00\x20\x00\xb6\x0b"
	seriesModel = "format = 1\nfunction = 'asinf'\n[[piece]]\ninputs = '00000000:3f800000'\nsymmetry = 'odd'\nsteps = 'y = x + x*x*x*0.125'\n"
)

// A pattern must give what the name that it stands for gives.
func TestIntegrationEveryCommandTakesAPatternInEverySource(t *testing.T) {
	shared := t.TempDir()
	writeFiles(t, shared, map[string]string{
		"cr.c": seriesInC, "asin.wasm": seriesInWasm, "f64_to_f32.wasm": seriesInWasm, "asinf.toml": seriesModel,
		"cr.cl": seriesInC, "cr.py": seriesInPython,
	})
	t.Setenv(cache.Variable, t.TempDir())
	t.Setenv("POCL_CACHE_DIR", t.TempDir())
	mustRunIn(t, shared, testkit.Need(t, "gcc"), "-shared", "-fPIC", "-frounding-math", "cr.c", "-o", "libcr.so")
	mustRunIn(t, shared, "everyfloat", "record", "asinf", "--impl", "model:asinf.toml", "--range", twoTasks, "-o", "asinf.efr")
	patterns := []string{
		"lib:DIR/libcr.so#{my,cr}_{function}", "wasm:DIR/{name}.wasm#{my,cr}_{function}", "file:DIR/{function}.efr", "model:DIR/{name}f.toml",
		"exec:everyfloat worker --impl lib:DIR/libcr.so#cr_{function}", "windows:lib:DIR/libcr.so#cr_{function}",
		// js: and java: read their names as python: does.
		"compile:DIR/cr.c#{my,cr}_{function}", "python:DIR/cr.py#{my,cr}_{function}", "opencl:#DIR/cr.cl:cr_{function}",
	}
	if cpuid.CPU.Supports(cpuid.FMA3) {
		patterns = append(patterns, "without:fma:lib:libm.so.6#{function}")
	}
	for _, pattern := range patterns {
		kind, _, _ := strings.Cut(pattern, ":")
		for _, line := range append(takingSources, "resume") {
			// Drift takes a conversion, of which these have none.
			if strings.HasPrefix(line, "drift") && slices.Contains([]string{"file", "model", "windows", "without"}, kind) {
				continue
			}
			t.Run(kind+"/"+line, func(t *testing.T) {
				t.Parallel()
				checkPattern(t, line, strings.ReplaceAll(pattern, "DIR", shared))
			})
		}
	}
}

func checkPattern(t *testing.T, line, pattern string) {
	function, name := "asinf", "asin"
	if strings.HasPrefix(line, "drift") {
		function, name = "f64_to_f32", "f64_to_f32"
	}
	literal := strings.NewReplacer("{function}", function, "{name}", name, "{my,cr}", "cr").Replace(pattern)
	want, wantStatus := runWith(t, line, literal)
	got, status := runWith(t, line, pattern)
	if wantStatus == 2 || status != wantStatus {
		t.Fatalf("it exits %d, and with the plain name %d:\n%s\n%s", status, wantStatus, got, want)
	}
	// Lines differ that name the source, or a time. A table's columns are as wide as the name.
	names := regexp.MustCompile(`Reproduce: .*|started .*|\d+\.\d+ s\b|[ -]+`)
	plain := strings.NewReplacer(pattern, literal, `\{my,cr}`, "cr", "{my,cr}", "cr")
	if names.ReplaceAllString(plain.Replace(got), " ") != names.ReplaceAllString(want, " ") {
		t.Errorf("it prints\n%s\nand with the plain name\n%s", got, want)
	}
}

// runWith gives a source to a line of takingSources, and checks that any line to reproduce a failure fails too.
func runWith(t *testing.T, line, source string) (string, int) {
	folder := t.TempDir()
	writeFiles(t, folder, map[string]string{
		"vectors.csv":     "function,x,expected\nasinf,0.00390625,0.00390626\n",
		"everyfloat.toml": fmt.Sprintf("sweep.mine = { impl = %q, functions = 'asinf', range = %q }", source, nearZero),
	})
	run := func(line string) (string, int) {
		line = strings.NewReplacer("0.74..0.76", nearZero, "0.75", "0.00390625", "_narrowing", "", "--mode up", "--mode nearest").Replace(line)
		argv := strings.Fields("everyfloat " + line)
		if at := slices.Index(argv, "SRC"); at >= 0 {
			argv[at] = source
		}
		return runIn(t, folder, argv...)
	}
	switch line {
	case "worker":
		line, source = "sweep asinf --impl SRC --range "+nearZero, "exec:everyfloat worker --impl '"+source+"'"
	case "resume":
		line = "sweep asinf --impl SRC --mode nearest --checkpoint saved --range " + twoTasks
		if said, status := run(line + " --for 1ns"); status != 2 || !strings.Contains(said, "the time is up") {
			t.Fatalf("it was not stopped:\n%s", said)
		}
	}
	said, status := run(line)
	for _, found := range regexp.MustCompile(`(?m)^ *Reproduce: (.*)`).FindAllStringSubmatch(said, -1) {
		if again, status := runIn(t, folder, "bash", "-c", found[1]); status != 1 {
			t.Errorf("%s exits %d:\n%s", found[1], status, again)
		}
	}
	return said, status
}

// directLoop takes a library, a symbol and a number of arguments. It reads a vector of each argument at a time.
const directLoop = `
#include <dlfcn.h>
#include <immintrin.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
	__m256 (*f)(__m256, __m256, __m256) = dlsym(dlopen(argv[1], RTLD_NOW), argv[2]), x[3] = {0};
	while (fread(x, sizeof x[0], atoi(argv[3]), stdin)) {
		__m256 y = f(x[0], x[1], x[2]);
		fwrite(&y, sizeof y, 1, stdout);
	}
}
`

func TestIntegrationOnePatternRunsAllAVX2FunctionsOfALibrary(t *testing.T) {
	if !cpuid.CPU.Supports(cpuid.AVX2, cpuid.FMA3) {
		t.Skip("the CPU lacks AVX2")
	}
	folder := t.TempDir()
	writeFiles(t, folder, map[string]string{"loop.c": directLoop})
	mustRunIn(t, folder, testkit.Need(t, "gcc"), "-O2", "-mavx2", "loop.c", "-o", "loop", "-ldl")
	for _, c := range []struct{ file, pattern, inTable, partial string }{
		{"libsleef.so", "Sleef_{function}8_{u05,u10,u15,}avx2", `Sleef_(\w+f)8_(?:u\d+)?avx2\b`, "Sleef_{function}8_u10avx2"},
		{"libmvec.so.1", "_ZGVdN8{v,vv}_{function}", `_ZGVdN8v+_(\w+)`, "_ZGVdN8v_{function}"},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			path := "/usr/lib/x86_64-linux-gnu/" + c.file
			if _, err := os.Stat(path); err != nil {
				t.Skip(err)
			}
			// In nm's order the most accurate of a function's symbols is first, unless it states no accuracy.
			want := map[string]string{}
			for _, m := range regexp.MustCompile(c.inTable).FindAllStringSubmatch(mustRunIn(t, folder, "nm", "-D", "--defined-only", path), -1) {
				if s, err := suites.Lookup(m[1]); err == nil && s.Name() == m[1] && session.IsPlain(s.Spec()) && s != suites.Ilogb &&
					!strings.Contains(want[m[1]], "_u") {
					want[m[1]] = m[0]
				}
			}
			impl := "lib:" + c.file + "#" + c.pattern
			said, _ := runIn(t, folder, "everyfloat", "sweep", "all", "--impl", "lib:"+c.file+"#"+c.partial, "--range", "0:1", "--mode", "nearest")
			if first := regexp.MustCompile(`Try '(.*)'`).FindStringSubmatch(said); first == nil || first[1] != impl {
				t.Errorf("the first suggestion is not %s:\n%s", impl, said)
			}
			// Every function has the first of these ranges, which is of indexes. The second is of values, for those of one argument.
			for i, inputs := range []string{"00800000:00801000", "0x1.8p-1..0x1.801ffep-1"} {
				golden := t.TempDir()
				mustRunIn(t, folder, "everyfloat", "record", "all", "--impl", impl, "--range", inputs, "--mode", "nearest", "-o", golden)
				got := map[string]string{}
				for _, suite := range suites.All() {
					recording := filepath.Join(golden, suite.Name()+".efr")
					if _, err := os.Stat(recording); err == nil {
						got[suite.Name()] = checkAgainstLoop(t, suite, recording, filepath.Join(folder, "loop"), path, want[suite.Name()])
					}
				}
				if len(got) < 6 || i == 0 && !maps.Equal(got, want) {
					t.Errorf("on %s it ran\n%v\nand the library has\n%v", inputs, got, want)
				}
			}
		})
	}
}

// checkAgainstLoop returns the symbol that the recording's origin names.
func checkAgainstLoop(t *testing.T, suite *suites.Suite, path, loop, library, symbol string) string {
	recording, err := refdata.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer recording.Close()
	inputs, arity := recording.Header().Ranges, len(suite.Spec().Args)
	_, got, err := runner.Outputs(t.Context(), runner.Plan{Suite: suite, Candidate: source.File(path), Ranges: inputs, Modes: []ranges.Mode{ranges.Nearest}})
	if err != nil {
		t.Fatal(err)
	}
	var args, outputs []byte
	for first := inputs[0].Lo; first < inputs[0].Hi; first += 8 {
		for k := range arity {
			for lane := range uint64(8) {
				args = binary.LittleEndian.AppendUint32(args, uint32(suite.Args(first + lane)[k]))
			}
		}
	}
	for _, bits := range got[0] {
		outputs = binary.LittleEndian.AppendUint32(outputs, bits)
	}
	direct := exec.Command(loop, library, symbol, fmt.Sprint(arity))
	direct.Stdin = bytes.NewReader(args)
	if want, err := direct.Output(); err != nil || len(want) != 4*4096 || !bytes.Equal(outputs, want) {
		t.Errorf("%s is not what a loop over %s gives on %s: %v", suite.Name(), symbol, inputs, err)
	}
	return recording.Header().Origin.Symbol
}
