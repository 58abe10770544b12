//go:build unix

package child

import (
	"os/exec"
	"syscall"
)

// Shell returns the command that gives a line to the system's shell. Of several commands, the first that fails ends it.
func Shell(line string) *exec.Cmd { return exec.Command("/bin/sh", "-e", "-c", line) }

func (f *family) askToStop() { _ = syscall.Kill(-f.group, syscall.SIGTERM) } // the group may be gone already
