package child

import (
	"cmp"
	"os"
	"os/exec"
	"syscall"
)

// Shell returns the command that gives a line to the system's shell. The command line is written out, since cmd.exe
// does not read the quoting that other programs do.
func Shell(line string) *exec.Cmd {
	command := exec.Command(cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	return command
}

func (f *family) askToStop() { f.kill() }
