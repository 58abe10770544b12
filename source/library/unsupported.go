//go:build !((linux || darwin || windows) && (amd64 || arm64))

package library

import (
	"context"
	"fmt"
	"runtime"

	"everyfloat.example/everyfloat/internal/session"
)

func (l library) Open(context.Context, *session.Request) (session.Session, error) {
	return nil, fmt.Errorf("%s: C libraries cannot be loaded on %s/%s; use the C worker", l, runtime.GOOS, runtime.GOARCH)
}
