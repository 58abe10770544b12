package files

import (
	"io"
	"os"
)

const endSize = 64 << 10

// Head returns the first 64 KiB of a file that may be of any size, or endless.
func Head(path string) ([]byte, error) { return readEnd(path, false) }

// Tail returns the last 64 KiB of a file.
func Tail(path string) ([]byte, error) { return readEnd(path, true) }

func readEnd(path string, last bool) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if last {
		_, _ = f.Seek(-endSize, io.SeekEnd) // a shorter file is read from its start
	}
	return io.ReadAll(io.LimitReader(f, endSize))
}
