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

	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/tools/testkit"
)

// inputsAndResults returns, little-endian, inputs of each piece and of none, and what the model gives.
func inputsAndResults(m *model.Model) (inputs, results []byte) {
	random := rand.New(rand.NewPCG(1, 1))
	var in []uint32
	for _, p := range m.Pieces {
		for _, v := range p.Covers() {
			in = append(in, uint32(v.Lo-1), uint32(v.Lo), uint32(v.Hi-1), uint32(v.Hi))
			for range 2000 {
				in = append(in, uint32(v.Lo+random.Uint64N(v.Count())))
			}
		}
	}
	out := make([]uint32, len(in))
	model.NewEvaluator(m).Run(in, out)
	inputs, _ = binary.Append(nil, binary.LittleEndian, in)
	results, _ = binary.Append(nil, binary.LittleEndian, out)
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

const cMain = `#include <stdio.h>
float f(float);
int main(void) {
    for (float x; fread(&x, 4, 1, stdin); fwrite(&x, 4, 1, stdout)) x = f(x);
    return 0;
}
`

func TestIntegrationCGivesTheModelsBits(t *testing.T) {
	needV3(t)
	m, dir := tricky(t), t.TempDir()
	text, err := C(m, "f")
	write(t, dir, "f.c", text, err)
	write(t, dir, "main.c", []byte(cMain), nil)
	// Without its barriers the same code must go wrong, or this test would show nothing.
	write(t, dir, "bare.c", bytes.ReplaceAll(text, []byte(`__asm__("" : "+x"(v));`), nil), nil)
	inputs, want := inputsAndResults(m)
	for _, c := range []struct {
		build, run string
		same       bool
	}{
		{"gcc -std=c99 -pedantic -O0 f.c", "./a.out", true},
		{"gcc -O3 -march=x86-64-v3 -ffp-contract=fast f.c", "./a.out", true},
		{"gcc -O3 -march=x86-64-v3 -ffp-contract=fast -U__SSE2_MATH__ f.c", "./a.out", true},
		{"gcc -O3 -march=x86-64-v3 -ffp-contract=fast bare.c", "./a.out", false},
		{"aarch64-linux-gnu-gcc -O3 -static f.c", "qemu-aarch64 a.out", true},
	} {
		t.Run(c.build, func(t *testing.T) {
			if out, err := command(t, dir, c.build+" -Wall -Wextra -Werror main.c -lm").CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			run := command(t, dir, c.run)
			run.Stdin = bytes.NewReader(inputs)
			got, err := run.Output()
			if err != nil || len(got) != len(want) || bytes.Equal(got, want) != c.same {
				t.Errorf("error %v, %d of %d bytes, equal: %v", err, len(got), len(want), bytes.Equal(got, want))
			}
		})
	}
	for _, build := range []string{"gcc -ffast-math", "gcc -mfpmath=387"} {
		if out, err := command(t, dir, build+" -c f.c").CombinedOutput(); err == nil || !bytes.Contains(out, []byte("compile this file")) {
			t.Errorf("%s was not refused: %s", build, out)
		}
	}
}

func TestIntegrationGoPassesItsOwnTest(t *testing.T) {
	needV3(t)
	m, dir := tricky(t), t.TempDir()
	text, err := Go(m, "tricky", "F")
	write(t, dir, "f.go", text, err)
	test, err := GoTest(t.Context(), m, "tricky", "F")
	write(t, dir, "f_test.go", test, err)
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
	write(t, dir, "f.go", bytes.Replace(text, []byte("float32(x*x)"), []byte("x*x"), 1), nil)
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
	m := tricky(t)
	for _, compiler := range []string{"gcc", "gcc -std=c2x -D_GNU_SOURCE", "musl-gcc", "x86_64-w64-mingw32-gcc"} {
		t.Run(compiler, func(t *testing.T) {
			dir := t.TempDir()
			text, err := C(m, "f")
			write(t, dir, "f.c", text, err)
			expanded, err := command(t, dir, compiler+" -E -dD -P f.c").Output()
			if err != nil {
				t.Fatal(err)
			}
			for _, name := range wordsOf(expanded) {
				if !strings.HasPrefix(name, "f_") && name != "f" && checkCName(file{Name: name}) == nil {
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
	m, dir := tricky(t), t.TempDir()
	f, err := goFile(m, "p", "F")
	if err != nil {
		t.Fatal(err)
	}
	test, err := renderGo("gotest.tmpl", f)
	write(t, dir, "go.mod", []byte("module p\n\ngo 1.21\n"), err)
	// Each word of the test's code names one more function of the same package.
	code := regexp.MustCompile(`//.*|\.\w+|"[^"]* [^"]*"|\b(Test\w+|EVERYFLOAT)`).ReplaceAll(test, nil)
	for i, name := range wordsOf(code) {
		if f, err := goFile(m, "p", name); err == nil {
			text, err := renderGo("go.tmpl", f)
			write(t, dir, fmt.Sprintf("f%d.go", i), text, err)
			text, err = renderGo("gotest.tmpl", f)
			write(t, dir, fmt.Sprintf("f%d_test.go", i), text, err)
		}
	}
	if out, err := command(t, dir, "go test -c -vet=off .", "CGO_ENABLED=0").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
