//go:build integration && linux && amd64

package emit

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/cpuid/v2"

	"everyfloat.example/everyfloat/internal/fenv"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/ranges"
)

// inputsAndResults returns, little-endian, inputs of each piece and of none, and what the model gives in each mode.
func inputsAndResults(t *testing.T, m *model.Model) (inputs, results []byte) {
	random := rand.New(rand.NewPCG(1, 1))
	var in []uint32
	for _, p := range m.Pieces {
		for _, v := range p.Covers() {
			in = append(in, uint32(v.Lo-1), uint32(v.Lo), uint32(v.Hi-1), uint32(v.Hi))
			for range min(v.Count(), 1000) {
				in = append(in, uint32(v.Lo+random.Uint64N(v.Count())))
			}
		}
	}
	out, e := make([]uint32, len(in)), model.NewEvaluator(m)
	for _, mode := range ranges.AllModes() {
		e.SetMode(mode)
		if err := fenv.Run(fenv.State{Mode: mode}, func() { e.Run(in, out) }); err != nil {
			t.Fatal(err)
		}
		results, _ = binary.Append(results, binary.LittleEndian, out)
	}
	inputs, _ = binary.Append(nil, binary.LittleEndian, in)
	return inputs, results
}

func write(t *testing.T, dir, name string, text []byte, err error) {
	t.Helper()
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, name), text, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func command(t *testing.T, dir, line string, env ...string) *exec.Cmd {
	t.Helper()
	words := strings.Fields(line)
	if !strings.HasPrefix(words[0], ".") {
		testkit.Need(t, words[0])
	}
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	return cmd
}

func needV3(t *testing.T) {
	t.Helper()
	if cpuid.CPU.X64Level() < 3 {
		t.Skip("this CPU cannot run x86-64-v3")
	}
}

const cMain = `#include <fenv.h>
#include <stdio.h>
float f(float), g(float), h(float);
static void run(float (*function)(float), const char *path, FILE *out) {
    const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    for (int i = 0; i < 4; i++) {
        FILE *in = fopen(path, "rb");
        fesetround(modes[i]);
        for (float x; fread(&x, 4, 1, in); fwrite(&x, 4, 1, out)) x = function(x);
    }
}
int main(void) {
    FILE *out = fopen("results", "wb");
    run(f, "f.in", out);
    run(g, "g.in", out);
    run(h, "h.in", out);
    return fclose(out);
}
`

// patchwork has small pieces about every awkward place, some with the same result, to try the choice of comparisons.
func patchwork(t *testing.T) *model.Model {
	var edges []uint64
	for _, middle := range []uint64{2, 0x00800000, 0x3f800000, 0x40000000, 0x7f7fffff} {
		edges = append(edges, middle-2, middle-1, middle, middle+1, middle+2)
	}
	edges = append(edges, 1<<31)
	random := rand.New(rand.NewPCG(2, 2))
	var pieces []model.Piece
	for i, hi := range edges[1:] {
		steps := func() string { return fmt.Sprintf("y = %d", random.IntN(9)) }
		p := model.Piece{Inputs: ranges.Interval{Lo: edges[i], Hi: hi}, Steps: steps()}
		if p.Symmetry = []model.Symmetry{model.None, model.Odd, model.Even}[i%3]; p.Symmetry == model.None {
			pieces = append(pieces, model.Piece{Inputs: ranges.Interval{Lo: edges[i] + 1<<31, Hi: hi + 1<<31}, Steps: steps()})
		}
		pieces = append(pieces, p)
	}
	m, err := model.New("sinf", "", pieces...)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// wine returns the settings of a Wine prefix whose server ends with the test.
func wine(t *testing.T) []string {
	settings := []string{"WINEPREFIX=" + t.TempDir(), "TMPDIR=" + t.TempDir(), "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml="}
	t.Cleanup(func() {
		for _, flag := range []string{"-k", "-w"} {
			cmd := exec.Command("wineserver", flag)
			cmd.Env = append(os.Environ(), settings...)
			_ = cmd.Run() // it may have gone already
		}
	})
	return settings
}

func TestIntegrationCGivesTheModelsBitsInEveryMode(t *testing.T) {
	needV3(t)
	dir := t.TempDir()
	write(t, dir, "main.c", []byte(cMain), nil)
	var want []byte
	for i, m := range append(trickyModels(t), patchwork(t)) {
		name := "fgh"[i : i+1]
		text, err := C(m, name, Options{Plain: true})
		write(t, dir, name+"_plain.c", text, err)
		text, err = C(m, name, Options{})
		write(t, dir, name+"_defensive.c", text, err)
		// Without its barriers the same code must go wrong, or this test would show nothing.
		write(t, dir, name+"_bare.c", bytes.ReplaceAll(text, []byte(`__asm__("" : "+x"(v));`), nil), nil)
		inputs, results := inputsAndResults(t, m)
		write(t, dir, name+".in", inputs, nil)
		want = append(want, results...)
	}
	const stated = " -O2 -ffp-contract=off -frounding-math"
	for _, c := range []struct {
		style, build, run string
		same              bool
	}{
		{"defensive", "gcc -std=c99 -pedantic -O0 -fsanitize=undefined -fsanitize-undefined-trap-on-error", "./a.out", true},
		{"defensive", "gcc -O3 -march=x86-64-v3 -ffp-contract=fast", "./a.out", true},
		{"defensive", "gcc -O3 -march=x86-64-v3 -ffp-contract=fast -U__SSE2_MATH__", "./a.out", true},
		{"bare", "gcc -O3 -march=x86-64-v3 -ffp-contract=fast", "./a.out", false},
		{"defensive", "clang-15 -O3 -march=x86-64-v3 -ffp-contract=fast", "./a.out", true},
		{"defensive", "aarch64-linux-gnu-gcc -O3 -static", "qemu-aarch64 a.out", true},
		{"plain", "gcc -std=c99 -pedantic" + stated, "./a.out", true},
		{"plain", "gcc -march=x86-64-v3" + stated, "./a.out", true},
		{"plain", "gcc -march=x86-64-v3 -O2", "./a.out", false},
		{"plain", "clang-15 -march=x86-64-v3" + stated, "./a.out", true},
		{"plain", "aarch64-linux-gnu-gcc -static" + stated, "qemu-aarch64 a.out", true},
		{"plain", "x86_64-w64-mingw32-gcc -mfma" + stated, "wine a.exe", true},
	} {
		t.Run(c.style+" "+c.build, func(t *testing.T) {
			build := fmt.Sprintf("%s -Wall -Wextra -Werror main.c f_%[2]s.c g_%[2]s.c h_%[2]s.c -lm", c.build, c.style)
			if out, err := command(t, dir, build).CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			write(t, dir, "results", nil, nil)
			run := command(t, dir, c.run)
			if strings.HasPrefix(c.run, "wine") {
				run.Env = append(run.Env, wine(t)...)
			}
			if err := run.Run(); err != nil {
				t.Fatal(err)
			}
			got, err := os.ReadFile(filepath.Join(dir, "results"))
			if err != nil || len(got) != len(want) || bytes.Equal(got, want) != c.same {
				t.Errorf("error %v, %d of %d bytes, equal: %v", err, len(got), len(want), bytes.Equal(got, want))
			}
		})
	}
	for _, build := range []string{"gcc -ffast-math", "gcc -mfpmath=387", "x86_64-w64-mingw32-gcc -O2"} {
		for _, file := range []string{"f_defensive.c", "f_plain.c"} {
			if out, err := command(t, dir, build+" -E -o refused.i "+file).CombinedOutput(); err == nil || !bytes.Contains(out, []byte("compile this file")) {
				t.Errorf("%s %s was not refused: %s", build, file, out)
			}
		}
	}
}

func TestIntegrationGoPassesItsOwnTest(t *testing.T) {
	needV3(t)
	dir := t.TempDir()
	var text []byte
	for i, m := range slices.Backward(trickyModels(t)) {
		name := "FG"[i : i+1]
		test, err := GoTest(t.Context(), m, "tricky", name)
		write(t, dir, name+"_test.go", test, err)
		text, err = Go(m, "tricky", name)
		write(t, dir, name+".go", text, err)
	}
	write(t, dir, "go.mod", []byte("module tricky\n\ngo 1.21\n"), nil)
	for _, c := range []struct{ env, line string }{
		{"GOAMD64=v1", "go test ."}, {"GOAMD64=v3", "go test -vet=off ."}, {"GOARCH=arm64", "go test -vet=off -exec qemu-aarch64 ."},
	} {
		t.Run(c.env, func(t *testing.T) {
			if strings.Contains(c.line, "qemu") {
				testkit.Need(t, "qemu-aarch64")
			}
			if out, err := command(t, dir, c.line, c.env, "CGO_ENABLED=0", "EVERYFLOAT=full").CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
	write(t, dir, "F.go", bytes.Replace(text, []byte("float32(x*x)"), []byte("x*x"), 1), nil)
	out, _ := command(t, dir, "go test -vet=off .", "GOAMD64=v3", "CGO_ENABLED=0", "EVERYFLOAT=").CombinedOutput()
	if !bytes.Contains(out, []byte("results on 3f000000:3f040000 have the digest")) {
		t.Errorf("the test missed a fused product:\n%s", out)
	}
}

// wordsOf returns each word of a text once.
func wordsOf(text []byte) []string {
	words := regexp.MustCompile(`\b[A-Za-z]\w*`).FindAllString(string(text), -1)
	slices.Sort(words)
	return slices.Compact(words)
}

func TestIntegrationEveryWordOfTheHeadersIsRefusedOrCompiles(t *testing.T) {
	m := trickyModels(t)[1]
	for _, compiler := range []string{"gcc", "gcc -std=c2x -D_GNU_SOURCE", "musl-gcc", "x86_64-w64-mingw32-gcc"} {
		t.Run(compiler, func(t *testing.T) {
			dir := t.TempDir()
			text, err := C(m, "f", Options{Flags: true})
			write(t, dir, "f.c", text, err)
			compiler += " -O2 -mfma"
			expanded, err := command(t, dir, compiler+" -E -dD -P f.c").Output()
			if err != nil {
				t.Fatal(err)
			}
			for _, name := range wordsOf(expanded) {
				if !strings.HasPrefix(name, "f_") && name != "f" && checkCName(name) == nil && !usedByFenv().MatchString(name) {
					text = fmt.Appendf(text, "float %s(float x) { return x; }\n", name)
				}
			}
			write(t, dir, "f.c", text, nil)
			if out, err := command(t, dir, compiler+" -fsyntax-only -fno-diagnostics-show-caret f.c").CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

func TestIntegrationEveryWordOfTheGoFilesIsRefusedOrCompiles(t *testing.T) {
	m, dir := trickyModels(t)[0], t.TempDir()
	test, err := testFile{Package: "p", Name: "F"}.render()
	write(t, dir, "go.mod", []byte("module p\n\ngo 1.21\n"), err)
	// Each word of the test's code names one more function of the same package.
	code := regexp.MustCompile(`//.*|\.\w+|"[^"]* [^"]*"|\b(Test\w+|EVERYFLOAT)`).ReplaceAll(test, nil)
	for i, name := range wordsOf(code) {
		if checkGoNames("p", name) == nil {
			text, err := Go(m, "p", name)
			write(t, dir, fmt.Sprintf("f%d.go", i), text, err)
			text, err = testFile{Package: "p", Name: name}.render()
			write(t, dir, fmt.Sprintf("f%d_test.go", i), text, err)
		}
	}
	if out, err := command(t, dir, "go test -c -vet=off .", "CGO_ENABLED=0").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
