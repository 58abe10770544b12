//go:build (darwin || windows) && (amd64 || arm64)

package library

import (
	"errors"

	"everyfloat.example/everyfloat/internal/wire/client"
)

// loader is another glibc's, which only Linux has.
type loader struct{}

func ownLoader(string) (*loader, error) { return nil, nil }

func (*loader) command() ([]string, client.Own, error) {
	return nil, client.Own{}, errors.ErrUnsupported
}
