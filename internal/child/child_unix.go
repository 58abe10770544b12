//go:build unix

package child

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// isolate gives the child a process group of its own, so that Ctrl-C reaches only the parent and one kill reaches all
// that the child started.
func isolate(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(command.SysProcAttr)
}

func killAll(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) } // the group may be gone already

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
