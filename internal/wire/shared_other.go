//go:build !linux

package wire

import "errors"

// NewShared returns nil, since here answers go through the pipe.
func NewShared() (*Shared, error) { return nil, nil }

func inheritedShared() (*Shared, error) { return nil, errors.ErrUnsupported }
