package files

import (
	"errors"
	"io/fs"
	"os"
)

// Exists is also true of a file that cannot be read, such as a broken link, so that it is reported and not passed over.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// IsRegular reports whether a path leads to a regular file.
func IsRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
