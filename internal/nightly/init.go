package nightly

import (
	_ "embed"
	"fmt"
)

//go:embed starter.toml
var starter []byte

// Init writes a commented plan to path, unless a file is there.
func Init(path string) error {
	if exists(path) {
		return fmt.Errorf("%s exists already, and was left as it is", path)
	}
	return writeBytes(path, starter)
}
