//go:build unix

package child

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"everyfloat.example/everyfloat/internal/tools/testkit"
)

// stubborn ignores its input and polite signals. Its own child holds the named pipe $1 open for as long as it lives.
const stubborn = `trap '' TERM INT HUP; (echo ready; exec sleep 1000) >"$1" & wait`

func TestMain(m *testing.M) {
	switch {
	case len(os.Args) == 3 && os.Args[1] == "parent":
		if _, err := Start(context.Background(), []string{"sh", "-c", stubborn, "sh", os.Args[2]}, nil); err != nil {
			panic(err)
		}
		time.Sleep(time.Hour)
	case len(os.Args) == 2 && os.Args[1] == "private":
		_, out, err := PrivateStreams()
		if err != nil {
			panic(err)
		}
		fmt.Println("noise")
		fmt.Fprint(out, "message")
		os.Exit(0)
	case len(os.Args) == 2 && os.Args[1] == "daemon":
		daemon := exec.Command("cat")
		daemon.Stdin, daemon.Stdout, daemon.SysProcAttr = os.NewFile(3, "lifeline"), os.Stdout, &syscall.SysProcAttr{Setsid: true}
		if err := daemon.Start(); err != nil {
			panic(err)
		}
		os.Exit(0)
	}
	os.Exit(m.Run())
}

func self(t *testing.T) string {
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func start(ctx context.Context, t *testing.T, argv ...string) *Process {
	p, err := Start(ctx, argv, []string{"GORACE=atexit_sleep_ms=0"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Close() })
	return p
}

func namedPipe(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestNoDescendantSurvives(t *testing.T) {
	testkit.Need(t, "sh")
	testkit.Need(t, "sleep")
	for name, begin := range map[string]func(t *testing.T, pipe string) (end func()){
		"close": func(t *testing.T, pipe string) func() {
			p := start(t.Context(), t, "sh", "-c", stubborn, "sh", pipe)
			return func() { p.Close() }
		},
		"cancel": func(t *testing.T, pipe string) func() {
			ctx, cancel := context.WithCancel(t.Context())
			start(ctx, t, "sh", "-c", stubborn, "sh", pipe)
			return cancel
		},
		"parent killed": func(t *testing.T, pipe string) func() {
			parent := exec.Command(self(t), "parent", pipe)
			if err := parent.Start(); err != nil {
				t.Fatal(err)
			}
			return func() { _, _ = parent.Process.Kill(), parent.Wait() }
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pipe := namedPipe(t)
			end := begin(t, pipe)
			held, err := os.Open(pipe)
			if err != nil {
				t.Fatal(err)
			}
			defer held.Close()
			lines := bufio.NewScanner(held)
			if !lines.Scan() {
				t.Fatal("the grandchild never ran")
			}
			end()
			defer time.AfterFunc(time.Minute, func() { panic("the grandchild is still alive") }).Stop()
			lines.Scan()
		})
	}
}

func TestADaemonCannotHideADeath(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "sh")
	testkit.Need(t, "cat")
	pipe := namedPipe(t)
	lifeline, err := os.OpenFile(pipe, os.O_RDWR, 0) // closing it ends the daemon
	if err != nil {
		t.Fatal(err)
	}
	defer lifeline.Close()
	p := start(t.Context(), t, "sh", "-c", `exec "$0" daemon 3<"$1"`, self(t), pipe)
	if _, err := io.ReadAll(p); !os.IsTimeout(err) {
		t.Errorf("the read ended with %v", err)
	}
}

func TestPrivateStreams(t *testing.T) {
	p := start(t.Context(), t, self(t), "private")
	if out, err := io.ReadAll(p); err != nil || string(out) != "message" {
		t.Errorf("got %q, %v", out, err)
	}
	if said := p.Explain(); said != "exit status 0; it said: noise" {
		t.Error(said)
	}
}

func TestDigestKeepsWhatTells(t *testing.T) {
	for written, want := range map[string]string{
		"1\n2\n\n3\r\n4\n5\n6":                          "2 | 3 | 4 | 5 | 6",
		"note\npanic: boom\n\ngoroutine 1 [running]:\n": "note | panic: boom",
		strings.Repeat("x", 1<<20):                      strings.Repeat("x", longestLine),
	} {
		var d digest
		if fmt.Fprint(&d, written); d.String() != want {
			t.Errorf("got %q, want %q", d.String(), want)
		}
	}
}
