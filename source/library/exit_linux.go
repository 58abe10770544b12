//go:build !race && (amd64 || arm64)

package library

import (
	"fmt"
	"os"
	"sync"

	"github.com/ebitengine/purego"
)

// Each thread that calls exit takes one handler off C's list, and one that found the list empty would end the process
// with its own status. So there is a handler for every job of several sweeps at once.
const mostExitingThreads = 4096

// failOnExit keeps a library that calls exit(0) from making go test print "ok". Go itself ends a process here without
// running C's exit handlers.
var failOnExit = sync.OnceFunc(func() {
	if register, err := purego.Dlsym(purego.RTLD_DEFAULT, "__cxa_atexit"); err == nil {
		fail := purego.NewCallback(func() {
			fmt.Fprintln(os.Stderr, "fatal error: the C library under test called exit")
			os.Exit(2)
		})
		for range mostExitingThreads {
			purego.SyscallN(register, fail, 0, 0)
		}
	}
})
