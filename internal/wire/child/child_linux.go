package child

import (
	"os"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// pipeBytes holds a worker's longest answer in one mode, which it can then write without waiting for the reader.
const pipeBytes = 256 << 10

func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

func widen(pipe *os.File) { _, _ = unix.FcntlInt(pipe.Fd(), unix.F_SETPIPE_SZ, pipeBytes) } // a narrow one is only slower

// relaxTimers lets the timers of the processes that this goroutine starts be 5 ms late. Each time a Go process
// wakes, its monitor thread polls every 20 µs, which takes a tenth of the time of one that wakes for each request.
func relaxTimers() (restore func()) {
	runtime.LockOSThread()
	_ = unix.Prctl(unix.PR_SET_TIMERSLACK, uintptr(5*time.Millisecond), 0, 0, 0) // without it the child is only slower
	return func() {
		_ = unix.Prctl(unix.PR_SET_TIMERSLACK, 0, 0, 0, 0) // 0 is the thread's default
		runtime.UnlockOSThread()
	}
}
