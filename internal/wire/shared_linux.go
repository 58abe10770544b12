package wire

import (
	"errors"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// sharedSize holds the longest answer: outputs, flags and twins in four modes.
const sharedSize = 4 * (4 + 1 + 4) * MaxCount

// NewShared returns memory to pass to a worker.
func NewShared() (*Shared, error) {
	fd, err := unix.MemfdCreate("everyfloat answers", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	file := os.NewFile(uintptr(fd), "shared memory")
	if err := file.Truncate(sharedSize); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return mapShared(file)
}

func inheritedShared() (*Shared, error) { return mapShared(os.NewFile(3, "shared memory")) }

func mapShared(file *os.File) (*Shared, error) {
	memory, err := unix.Mmap(int(file.Fd()), 0, sharedSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, errors.Join(os.NewSyscallError("mmap", err), file.Close())
	}
	shared := &Shared{file, memory}
	// A call that was abandoned as hung may still read it, so only the collector can tell when it is free.
	runtime.AddCleanup(shared, func(memory []byte) { _ = unix.Munmap(memory) }, memory)
	return shared, nil
}
