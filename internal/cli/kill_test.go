//go:build linux

package cli_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"everyfloat.example/everyfloat/internal/tools/testkit"
)

// dawdles is a square root that is wrong here and there. It adds a byte to the file "blocks" as it starts each block of
// 2^20. While the file "slow" exists it also pauses there, and never gets through the last block.
const dawdles = `
#include <stdio.h>
#include <string.h>
#include <unistd.h>

float sqrtf(float x) {
	unsigned bits;
	memcpy(&bits, &x, 4);
	if (bits % (1 << 20) == 5000) {
		FILE *f = fopen("blocks", "a");
		fputc('.', f);
		fclose(f);
		do {
			if (access("slow", F_OK)) break;
			usleep(120000);
		} while (bits >> 20 == 0x41f);
	}
	return bits % 999983 ? __builtin_sqrtf(x) : x;
}`

const dawdlingPlan = `[sweep.mine]
impl = "lib:libtest.so"
functions = "sqrtf"
mode = "up"
range = "3f000000:42000000"
`

// A team is a folder with the dawdling library and a plan.
type team struct {
	*testing.T
	folder string
}

func newTeam(t *testing.T) team {
	m := team{t, filepath.Dir(testkit.Library(t, dawdles, "-fno-math-errno"))}
	m.write("everyfloat.toml", dawdlingPlan)
	return m
}

func (m team) write(name, text string) {
	if err := os.WriteFile(filepath.Join(m.folder, name), []byte(text), 0o666); err != nil {
		m.Fatal(err)
	}
}

// read returns nothing for a file that is not there.
func (m team) read(name string) []byte {
	data, _ := os.ReadFile(filepath.Join(m.folder, name))
	return data
}

func (m team) remove(names ...string) {
	for _, name := range names {
		if err := os.RemoveAll(filepath.Join(m.folder, name)); err != nil {
			m.Fatal(err)
		}
	}
}

func (m team) command(args ...string) *exec.Cmd {
	cmd := exec.Command("everyfloat", args...)
	cmd.Dir = m.folder
	return cmd
}

// start begins a command and returns what kills it.
func (m team) start(args ...string) (kill func()) {
	cmd := m.command(args...)
	if err := cmd.Start(); err != nil {
		m.Fatal(err)
	}
	return func() {
		_, _ = cmd.Process.Kill(), cmd.Wait()
		if cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGKILL {
			m.Fatal("it ended before it was killed:", cmd.ProcessState)
		}
	}
}

var timings = regexp.MustCompile(`(?m)^ *"(seconds|started|finished)": .*$`)

// finish runs a command to the given status, and returns its output less the timings.
func (m team) finish(status int, args ...string) string {
	m.Helper()
	cmd := m.command(args...)
	var said strings.Builder
	cmd.Stderr = &said
	output, err := cmd.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || cmd.ProcessState.ExitCode() != status {
		m.Fatalf("%v: %v, want status %d\n%s", args, err, status, said.String())
	}
	if status == 2 {
		return said.String()
	}
	return timings.ReplaceAllString(string(output), "")
}

func TestTwentyKillsGiveTheResultOfACleanRun(t *testing.T) {
	const flags = " sqrtf --impl lib:libtest.so --mode up --range 3f000000:42000000 --checkpoint saved --jobs 1"
	for line, status := range map[string]int{"nightly --format json --jobs 1": 1, "sweep --format json" + flags: 1, "record -o -" + flags: 0} {
		args := strings.Fields(line)
		t.Run(args[0], func(t *testing.T) {
			t.Parallel()
			m := newTeam(t)
			clean, blocks := m.finish(status, args...), len(m.read("blocks"))
			m.remove("everyfloat-nightly", "blocks")
			m.write("slow", "")
			random := rand.New(rand.NewPCG(5, uint64(len(line))))
			for i := range 20 {
				begun, kill := len(m.read("blocks")), m.start(args...)
				// On a busy machine every kill could otherwise come before any work.
				if i < 2 {
					eventually(t, "three blocks were begun", func() bool { return len(m.read("blocks")) >= begun+3 })
				}
				time.Sleep(time.Duration(random.Int64N(int64(300 * time.Millisecond))))
				kill()
			}
			m.remove("slow", "blocks")
			if resumed := m.finish(status, args...); resumed != clean || len(clean) < 100 {
				t.Errorf("resumed:\n%.2000q\nclean:\n%.2000q", resumed, clean)
			}
			if left := len(m.read("blocks")); left == 0 || left >= blocks {
				t.Errorf("the last run did %d of %d blocks", left, blocks)
			}
		})
	}
}

func TestTwoRunsCannotShareAFolder(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.write("slow", "")
	defer m.start("nightly", "--jobs", "1")()
	eventually(t, "the first run began", func() bool { return bytes.Contains(m.read("blocks"), []byte(".")) })
	for _, args := range [][]string{{"nightly", "--restart", "--junit", "report.xml"}, {"nightly", "--shard", "1/2"}} {
		if said := m.finish(2, args...); !strings.Contains(said, "another run is using") || m.read("report.xml") != nil {
			t.Errorf("%v: %s", args, said)
		}
	}
}
