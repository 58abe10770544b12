//go:build linux

package cli_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"everyfloat.example/everyfloat/internal/tools/testkit"
	"everyfloat.example/everyfloat/results"
)

// stalls writes its process id to $STALLED when it gets to 0.5, and never returns.
const stalls = `
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

float asinf(float x) {
	if (x == 0.5f) {
		FILE *f = fopen(getenv("STALLED"), "w");
		fprintf(f, "%d\n", getpid());
		fclose(f);
		for (;;) pause();
	}
	return x;
}`

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never came true that", what)
		}
	}
}

// signalled runs the command on the stalling library, signals it once it has stalled, and checks that its child ends.
func signalled(t *testing.T, signal syscall.Signal, args ...string) (status int, stdout []byte) {
	mark := filepath.Join(t.TempDir(), "stalled")
	cmd := exec.Command("everyfloat", append(args, "asinf", "--impl", "lib:"+testkit.Library(t, stalls), "--range", "3e000000:3f100000", "--mode", "nearest", "--jobs", "1")...)
	var out bytes.Buffer
	cmd.Env, cmd.Stdout = append(os.Environ(), "STALLED="+mark), &out
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var child []byte
	eventually(t, "the library stalled", func() bool {
		child, _ = os.ReadFile(mark)
		return bytes.HasSuffix(child, []byte("\n"))
	})
	if err := cmd.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Wait() // the status is returned
	eventually(t, "the child ended", func() bool {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%s/stat", bytes.TrimSpace(child)))
		return err != nil || strings.Contains(string(stat), ") Z ")
	})
	return cmd.ProcessState.ExitCode(), out.Bytes()
}

func TestCtrlCGivesAPartialResult(t *testing.T) {
	status, stdout := signalled(t, syscall.SIGINT, "sweep", "--format", "json")
	result, err := results.ReadJSON(bytes.NewReader(stdout))
	if status != 2 || err != nil || result.Complete || result.Inputs == 0 || result.Mismatches == 0 || result.Fault != nil {
		t.Fatalf("status %d, %v\n%.600s", status, err, stdout)
	}
}

func TestAKilledRecordLeavesTheEarlierFileAndNoChild(t *testing.T) {
	path := filepath.Join(t.TempDir(), "asinf.efr")
	if err := os.WriteFile(path, []byte("earlier"), 0o666); err != nil {
		t.Fatal(err)
	}
	signalled(t, syscall.SIGKILL, "record", "-o", path)
	if now, err := os.ReadFile(path); err != nil || string(now) != "earlier" {
		t.Fatalf("the file holds %q: %v", now, err)
	}
}
