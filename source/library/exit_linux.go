//go:build !race && (amd64 || arm64)

package library

import (
	"fmt"
	"os"
	"sync"

	"github.com/ebitengine/purego"
)

// failOnExit keeps a library that calls exit(0) from making go test print "ok". Go itself ends a process here without
// running C's exit handlers.
var failOnExit = sync.OnceFunc(func() {
	if register, err := purego.Dlsym(purego.RTLD_DEFAULT, "__cxa_atexit"); err == nil {
		purego.SyscallN(register, purego.NewCallback(func() {
			fmt.Fprintln(os.Stderr, "fatal error: the C library under test called exit")
			os.Exit(2)
		}), 0, 0)
	}
})
