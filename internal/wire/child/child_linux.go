package child

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// pipeBytes holds a worker's longest answer in one mode, which it can then write without waiting for the reader.
const pipeBytes = 256 << 10

func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

func widen(pipe *os.File) { _, _ = unix.FcntlInt(pipe.Fd(), unix.F_SETPIPE_SZ, pipeBytes) } // a narrow one is only slower
