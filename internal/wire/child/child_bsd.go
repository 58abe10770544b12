//go:build unix && !linux

package child

import (
	"os"
	"syscall"
)

// Here only the guard ends a child whose parent was killed.
func dieWithParent(*syscall.SysProcAttr) {}

func widen(*os.File) {}

func relaxTimers() (restore func()) { return func() {} }
