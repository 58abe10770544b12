package nightly

import (
	_ "embed"
	"fmt"

	"everyfloat.example/everyfloat/internal/files"
)

//go:embed starter.toml
var starter []byte

// Init writes a commented plan to path, unless a file is there.
func Init(path string) error {
	if files.Exists(path) {
		return fmt.Errorf("%s exists already, and was left as it is; edit it, or name another with --plan", path)
	}
	return writeBytes(path, starter)
}
