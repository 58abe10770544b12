// Package opencl is the source opencl:.
package opencl

import (
	"errors"

	"everyfloat.example/everyfloat/internal/session/settings"
	"everyfloat.example/everyfloat/source"
)

// Parse reads what follows the prefix.
func Parse(settings.List, string) (source.Source, error) { return nil, errors.ErrUnsupported }
