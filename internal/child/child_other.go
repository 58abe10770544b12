//go:build !unix

package child

import (
	"os"
	"os/exec"
)

func isolate(*exec.Cmd) {}

func killAll(p *os.Process) { _ = p.Kill() } // it may be gone already

// PrivateStreams returns this process's standard input and output.
func PrivateStreams() (in, out *os.File, err error) { return os.Stdin, os.Stdout, nil }
