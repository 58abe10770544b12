//go:build !linux

package wire

// NewShared returns nil, since here answers go through the pipe.
func NewShared() (*Shared, error) { return nil, nil }

func inheritedShared(string) *Shared { return nil }
