// Package files writes a file whole or not at all, and hashes one.
package files

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Write replaces the file at path with what fill writes. If fill or the disk fails, any earlier file is left intact.
// A device or a pipe cannot be replaced, so it is written to directly.
func Write(path string, fill func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	earlier, err := os.Stat(path)
	if err == nil && !earlier.Mode().IsRegular() {
		return writeTo(path, os.O_WRONLY, path, fill)
	}
	partial := path + "." + rand.Text()[:8] + ".partial"
	defer os.Remove(partial)
	if err := writeTo(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, path, fill); err != nil {
		return err
	}
	if earlier != nil {
		if err := os.Chmod(partial, earlier.Mode().Perm()); err != nil {
			return named(path, err)
		}
	}
	return named(path, atomic.ReplaceFile(partial, path))
}

// WriteBytes replaces the file at path with data.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func writeTo(path string, flag int, shownAs string, fill func(io.Writer) error) error {
	f, err := os.OpenFile(path, flag, 0o666)
	if err != nil {
		return named(shownAs, err)
	}
	defer f.Close()
	w := bufio.NewWriterSize(f, 1<<16)
	fillErr := fill(w)
	if err := w.Flush(); err != nil {
		return named(shownAs, err)
	}
	if fillErr != nil {
		return fillErr
	}
	if flag&os.O_CREATE != 0 {
		if err := f.Sync(); err != nil {
			return named(shownAs, err)
		}
	}
	return named(shownAs, f.Close())
}

// named blames the file that the user asked for, not the temporary one.
func named(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: %w; make its folder first", path, err)
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
