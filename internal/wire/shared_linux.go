package wire

import (
	"crypto/rand"
	"errors"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// sharedSize holds the longest answer, with outputs, flags and twins. Pages that are never written cost nothing.
const sharedSize = (4 + 1 + 4) * MaxBatch

// NewShared returns memory to pass to a worker.
func NewShared() (*Shared, error) {
	fd, err := unix.MemfdCreate("everyfloat answers", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	file := os.NewFile(uintptr(fd), "shared memory")
	var shared *Shared
	if err = file.Truncate(sharedSize); err == nil {
		shared, err = mapShared(fd)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	shared.File, shared.Token = file, rand.Text()
	copy(shared.Memory, shared.Token)
	return shared, nil
}

// inheritedShared returns nil if descriptor 3 is not the memory with this token, as behind ssh.
func inheritedShared(token string) *Shared {
	start := make([]byte, len(token))
	if _, err := unix.Pread(3, start, 0); err != nil || token == "" || string(start) != token {
		return nil
	}
	shared, _ := mapShared(3) // without it the answers go through the pipe
	return shared
}

func mapShared(fd int) (*Shared, error) {
	memory, err := unix.Mmap(fd, 0, sharedSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, os.NewSyscallError("mmap", err)
	}
	shared := &Shared{Memory: memory}
	// A call that was abandoned as hung may still read it, so only the collector can tell when it is free.
	runtime.AddCleanup(shared, func(memory []byte) { _ = unix.Munmap(memory) }, memory)
	return shared, nil
}
