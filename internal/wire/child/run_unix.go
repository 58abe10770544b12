//go:build unix

package child

import (
	"os/exec"
	"syscall"
)

// Shell returns the command that gives a line to the system's shell.
func Shell(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }

func (f *family) askToStop() { _ = syscall.Kill(-f.group, syscall.SIGTERM) } // the group may be gone already
