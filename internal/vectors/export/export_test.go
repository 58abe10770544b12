package export_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"go/format"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/vectors"
	"everyfloat.example/everyfloat/internal/vectors/export"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// awkward are bits that are special, or that look like decimals.
var awkward = []string{
	"7f800001", "00000000", "80000000", "00000001", "807fffff", "3e800000", "40000000", "16777216", "01000001",
	"7f800000", "ff800000", "7fc00000", "ffc00012", "ffa00000", "7f7fffff",
}

// hostile would end a comment, continue one, or start a formula.
const hostile = "lib:a\n#error\r*/ /* \",=1+1;@x,,-2\t+3 \u202e\ufeff\xff ??/\\"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sweep runs a function on the awkward inputs, with a candidate that always gives 42.
func sweep(t *testing.T, function string) (*results.Result, source.Source) {
	t.Helper()
	suite, err := suites.Lookup(function)
	check(t, err)
	var inputs []string
	for i := range awkward {
		var args []string
		for j, kind := range suite.Spec().Args {
			args = append(args, "0x"+awkward[(i+j)%len(awkward)])
			if kind == suites.Float64 {
				args[j] = fmt.Sprintf("0x%s00000001", strings.Replace(awkward[i], "f8", "ff", 1))
			}
		}
		inputs = append(inputs, strings.Join(args, ","))
	}
	suite, err = suite.List(inputs...)
	check(t, err)
	faulty := map[string]source.Source{
		"sqrtf":          source.Func(func(float32) float32 { return 42 }),
		"atan2f":         source.Func(func(_, _ float32) float32 { return 42 }),
		"fmaf":           source.Func(func(_, _, _ float32) float32 { return 42 }),
		"f64_to_f32":     source.Func(func(float64) float32 { return 42 }),
		"i32_to_f32":     source.Func(func(int32) float32 { return 42 }),
		"u32_to_f32":     source.Func(func(uint32) float32 { return 42 }),
		"f32_to_i32_x86": source.Func(func(float32) int32 { return 42 }),
	}[function]
	r, err := runner.Sweep(t.Context(), runner.Plan{Suite: suite, Candidate: faulty, Worst: export.DefaultWorst})
	check(t, err)
	r.Candidate.Source = hostile
	return r, faulty
}

func write(t *testing.T, path string, all ...*results.Result) string {
	t.Helper()
	file, err := export.New(path)
	check(t, err)
	check(t, file.Write(all, true, io.Discard))
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

func TestCheckReadsEveryCaseBack(t *testing.T) {
	for _, function := range []string{"sqrtf", "atan2f", "fmaf", "f64_to_f32", "i32_to_f32", "u32_to_f32", "f32_to_i32_x86"} {
		r, faulty := sweep(t, function)
		for extension, modes := range map[string]int{".csv": 4, ".wc": 4, ".tst": 1} {
			t.Run(function+extension, func(t *testing.T) {
				file, err := vectors.Parse("cosf.txt", write(t, filepath.Join(t.TempDir(), "cases"+extension), r), nil, "")
				check(t, err)
				want := uint64(modes * len(awkward))
				for mismatches, candidate := range map[uint64]source.Source{0: source.Exact(), want: faulty} {
					report := vectors.Check(t.Context(), []*vectors.File{file}, runner.Plan{Candidate: candidate})
					if !report.Complete || report.Inputs != want || report.Mismatches != mismatches {
						t.Errorf("%s: %d mismatches in %d inputs, want %d in %d; %v", candidate, report.Mismatches, report.Inputs, mismatches, want, report.Errors)
					}
				}
			})
		}
	}
}

func TestCoreMathKeepsEveryBit(t *testing.T) {
	r, _ := sweep(t, "sqrtf")
	file, err := vectors.Parse("cases", write(t, filepath.Join(t.TempDir(), "cases.wc"), r), nil, "")
	check(t, err)
	seen := make(chan uint32, 1000)
	spy := source.Func(func(x float32) float32 { seen <- math.Float32bits(x); return x })
	vectors.Check(t.Context(), []*vectors.File{file}, runner.Plan{Candidate: spy, Modes: []ranges.Mode{ranges.Nearest}})
	close(seen)
	called := map[string]bool{}
	for bits := range seen {
		called[fmt.Sprintf("%08x", bits)] = true
	}
	for _, bits := range awkward {
		if !called[bits] {
			t.Errorf("%s did not come back", bits)
		}
	}
}

func TestNoCellStartsAFormula(t *testing.T) {
	r, _ := sweep(t, "atan2f")
	text := write(t, filepath.Join(t.TempDir(), "cases.csv"), r)
	for _, separator := range ",;\t" {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, separator != ','
		rows, err := reader.ReadAll()
		check(t, err)
		for _, row := range rows {
			for _, cell := range row {
				if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
					t.Errorf("the cell %q starts a formula", cell)
				}
			}
		}
	}
}

// compiled returns results with cases of several shapes, and one with none.
func compiled(t *testing.T) (all []*results.Result) {
	t.Helper()
	for _, function := range []string{"sqrtf", "fmaf", "f64_to_f32", "i32_to_f32"} {
		r, _ := sweep(t, function)
		all = append(all, r)
	}
	all[3].Modes = nil
	return all
}

func run(t *testing.T, folder string, command ...string) string {
	t.Helper()
	if _, err := exec.LookPath(command[0]); err != nil && !filepath.IsAbs(command[0]) {
		t.Skip(err)
	}
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = folder
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, out)
	}
	return strings.TrimSpace(string(out))
}

func TestCCompilesAndHoldsTheRightResults(t *testing.T) {
	folder, all := t.TempDir(), compiled(t)
	write(t, filepath.Join(folder, "worst.h"), all...)
	write(t, filepath.Join(folder, "2-more.c"), all...)
	write(t, filepath.Join(folder, "2-more.c"), all...) // an earlier export may be replaced
	check(t, os.WriteFile(filepath.Join(folder, "main.c"), []byte(`#include <math.h>
#include <stdio.h>
#include <string.h>
#include "worst.h"
#include "worst.h"
int main(void) {
    int right = 0;
    for (int i = 0; i < SQRTF_WORST_COUNT; i++) {
        float x;
        memcpy(&x, sqrtf_worst[i].args, 4);
        fesetround(sqrtf_worst[i].mode);
        x = sqrtf(x);
        right += sqrtf_worst[i].any_nan ? x != x : !memcmp(&x, &sqrtf_worst[i].want, 4);
    }
    printf("%d %d %d\n", right, FMAF_WORST_COUNT, I32_TO_F32_WORST_COUNT);
}
`), 0o666))
	run(t, folder, "gcc", "-Wall", "-Wextra", "-Werror", "-pedantic", "-std=c99", "main.c", "2-more.c", "-o", "main.exe", "-lm")
	if got := run(t, folder, filepath.Join(folder, "main.exe")); got != "60 60 0" {
		t.Errorf("the program printed %q", got)
	}
}

func TestGoCompilesAndHoldsTheRightResults(t *testing.T) {
	folder, all := t.TempDir(), compiled(t)
	check(t, os.WriteFile(filepath.Join(folder, "go.mod"), []byte("module example\n\ngo 1.21\n"), 0o666))
	check(t, os.WriteFile(filepath.Join(folder, "main.go"), []byte(`package main

import "math"

func main() {
	right := 0
	for _, c := range sqrtfWorst {
		got := float32(math.Sqrt(float64(math.Float32frombits(c.Args[0]))))
		if c.Mode == "nearest" && (math.Float32bits(got) == c.Want || c.AnyNaN && got != got) {
			right++
		}
	}
	println(right, len(f64_to_f32Worst), len(i32_to_f32Worst))
}
`), 0o666))
	text := []byte(write(t, filepath.Join(folder, "worst.go"), all...))
	if formatted, err := format.Source(text); err != nil || !bytes.Equal(formatted, text) {
		t.Errorf("gofmt would change the file: %v", err)
	}
	for name, want := range map[string]string{"My-Math": "mymath", "3d": "cases", "go": "cases", "main": "cases"} {
		check(t, os.Mkdir(filepath.Join(folder, name), 0o777))
		if text := write(t, filepath.Join(folder, name, "worst_test.go"), all[0]); !strings.Contains(text, "\npackage "+want+"\n") {
			t.Errorf("the package in %s is not %s", name, want)
		}
	}
	run(t, folder, "go", "vet", ".")
	if got := run(t, folder, "go", "run", "."); got != "15 60 0" {
		t.Errorf("the program printed %q", got)
	}
}
