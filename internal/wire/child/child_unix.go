//go:build unix

package child

import (
	"cmp"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"

	"github.com/kballard/go-shellquote"
	"golang.org/x/sys/unix"
)

// guardScript kills its process group when its input ends, which happens however this process dies.
const guardScript = "read _; kill -s KILL 0"

// family is a child and all that it starts: a process group of their own, so that Ctrl-C reaches only the parent and one
// kill reaches them all.
type family struct {
	group int
	kill  func()
}

func startFamily(command *exec.Cmd) (*family, error) {
	group, dismissGuard := startGuard()
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	dieWithParent(command.SysProcAttr)
	if err := command.Start(); err != nil {
		dismissGuard()
		return nil, err
	}
	return &family{cmp.Or(group, command.Process.Pid), sync.OnceFunc(func() {
		_ = syscall.Kill(-cmp.Or(group, command.Process.Pid), syscall.SIGKILL) // the group may be gone already
		_ = command.Process.Kill()                                             // or the child may have left it
		dismissGuard()
	})}, nil
}

// Members returns the ids of the process and of all that it has started. Only Linux lists them.
func (p *Process) Members() (pids []string) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || pid == p.family.group && pid != p.command.Process.Pid { // the guard leads the group
			continue
		}
		if group, err := unix.Getpgid(pid); err == nil && group == p.family.group {
			pids = append(pids, entry.Name())
		}
	}
	return pids
}

// startGuard starts a new process group with a shell that ends it if this process is killed. The group is 0 on a system
// with no shell.
func startGuard() (group int, dismiss func()) {
	guard := exec.Command("/bin/sh", "-c", guardScript)
	guard.Env, guard.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := guard.StdinPipe()
	if err != nil || guard.Start() != nil {
		return 0, func() {}
	}
	return guard.Process.Pid, func() {
		lifeline.Close()
		_ = guard.Wait() // it always dies by a kill
	}
}

// Split cuts a command line into words as a POSIX shell does, with no expansion.
func Split(line string) ([]string, error) { return shellquote.Split(line) }

// Join is the reverse of [Split].
func Join(argv []string) string { return shellquote.Join(argv...) }

// PrivateStreams returns this process's standard input and output, and takes them from all other code. What a library
// prints then goes to standard error, and cannot be mistaken for a message.
func PrivateStreams() (in, out *os.File, err error) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		return nil, nil, err
	}
	defer null.Close()
	var private [2]*os.File
	for fd, replacement := range []int{int(null.Fd()), unix.Stderr} {
		copied, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 3)
		if err != nil {
			return nil, nil, err
		}
		if err := unix.Dup2(replacement, fd); err != nil {
			return nil, nil, err
		}
		private[fd] = os.NewFile(uintptr(copied), "parent")
	}
	return private[0], private[1], nil
}

// Polled takes over a pipe that no other process reads, and returns one whose reads wait in Go's poller. A read that
// waits in the kernel sets Go's monitor thread waking every 20 µs.
func Polled(pipe *os.File) (*os.File, error) {
	defer pipe.Close()
	copied, err := unix.FcntlInt(pipe.Fd(), unix.F_DUPFD_CLOEXEC, 3)
	if err == nil {
		err = unix.SetNonblock(copied, true)
	}
	return os.NewFile(uintptr(copied), pipe.Name()), err
}
