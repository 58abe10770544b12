// Mutate plants faults in the code that decides a verdict, one at a time, and fails unless a test catches each.
// Run it from the root of a checkout. It changes no file. The faults named neon need qemu-aarch64, except on arm64,
// and those of compile, runtimes and opencl need what .ci/run installs.
//
//	go run ./internal/tools/mutate [PATTERN]
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

func main() {
	if err := run(strings.Join(os.Args[1:], "|")); err != nil {
		fmt.Fprintln(os.Stderr, "mutate:", err)
		os.Exit(1)
	}
}

func run(pattern string) error {
	chosen, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	var tried, survived int
	for _, f := range faults {
		if !chosen.MatchString(f.name) {
			continue
		}
		catcher, err := f.plant()
		if err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		if tried++; catcher == "" {
			survived, catcher = survived+1, "NOT CAUGHT"
		}
		fmt.Printf("%-50s %s\n", f.name, catcher)
	}
	if tried == 0 || survived > 0 {
		return fmt.Errorf("%d of %d faults were not caught", survived, tried)
	}
	return nil
}

func (f fault) source() (string, error) {
	text, err := os.ReadFile(f.file)
	if n := strings.Count(string(text), f.right); err == nil && n != 1 {
		err = fmt.Errorf("%s has %q %d times, not once", f.file, f.right, n)
	}
	return strings.Replace(string(text), f.right, f.wrong, 1), err
}

// A panic outside a test's own goroutine fails the package without naming the test.
var failedTest = regexp.MustCompile(`(?m)--- FAIL: \S+|^panic: .*`)

// plant returns the first test that fails with the fault, if any does.
func (f fault) plant() (catcher string, err error) {
	faulty, err := f.source()
	if err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp("", "everyfloat-mutate")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	replacement, overlay := filepath.Join(scratch, filepath.Base(f.file)), filepath.Join(scratch, "overlay.json")
	mapping, err := json.Marshal(map[string]any{"Replace": map[string]string{f.file: replacement}})
	if err := errors.Join(err, os.WriteFile(replacement, []byte(faulty), 0o666), os.WriteFile(overlay, mapping, 0o666)); err != nil {
		return "", err
	}
	for _, tested := range strings.Fields(f.packages) {
		said, err := f.test(overlay, tested).CombinedOutput()
		if found := failedTest.Find(said); found != nil {
			return strings.TrimPrefix(string(found), "--- FAIL: "), nil
		} else if err != nil {
			return "", fmt.Errorf("%w\n%s", err, said)
		}
	}
	return "", nil
}

// test returns the command that tests a package. Code for arm64 runs under qemu on other CPUs.
func (f fault) test(overlay, tested string) *exec.Cmd {
	tested, integration, isIntegration := strings.Cut(tested, ":")
	cmd := exec.Command("go", "test", "-overlay", overlay, "-vet=off", "-failfast", tested)
	if isIntegration {
		cmd.Args = append(cmd.Args, "-tags", "integration", "-run", "^TestIntegration"+integration)
	}
	if strings.Contains(f.file, "_arm64.") && runtime.GOARCH != "arm64" {
		cmd.Args = append(cmd.Args, "-exec", "qemu-aarch64")
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOARCH=arm64", "QEMU_LD_PREFIX=/usr/aarch64-linux-gnu")
	}
	return cmd
}
