// Package source gives the things that can stand on either side of a sweep: a Go function, the oracle, and recordings.
// Its subpackages give C libraries and other processes.
package source

import (
	"context"

	"everyfloat.example/everyfloat/internal/session"
)

// Source gives a function's outputs. Only this module implements it.
type Source interface {
	// String names the source as the command line would.
	String() string
	// Open starts a session, which ends by force if ctx does. It is for this module's own packages.
	Open(ctx context.Context, request *session.Request) (session.Session, error)
}
