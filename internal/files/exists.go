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
