package child

import (
	"cmp"
	"os"
	"os/exec"
)

// Shell returns the command that gives a line to the system's shell. The line goes in a variable, since cmd.exe does not
// read the quoting of an argument.
func Shell(line string) *exec.Cmd {
	command := exec.Command(cmp.Or(os.Getenv("ComSpec"), "cmd.exe"), "/d", "/c", "%EVERYFLOAT_LINE%")
	command.Env = append(os.Environ(), "EVERYFLOAT_LINE="+line)
	return command
}

func (f *family) askToStop() { f.kill() }
