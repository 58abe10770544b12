// Package process gives another program as a source: a worker that speaks the protocol of docs/workers.md on its
// standard input and output. It may be in any language, for another CPU under an emulator, or on another machine.
package process

import (
	"context"
	"slices"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/internal/wire/client"
	"everyfloat.example/everyfloat/source"
)

// Command returns the worker that a command starts. It is started once for each job, with no shell, and it is ended
// with all its descendants when the job is.
func Command(name string, args ...string) source.Source {
	return command(slices.Concat([]string{name}, args))
}

type command []string

func (c command) String() string { return "exec:" + child.Join(c) }

func (c command) Traits() session.Traits { return session.Traits{Named: true, Command: c} }

func (c command) Open(ctx context.Context, request *session.Request) (session.Session, error) {
	return client.Open(ctx, c.String(), c, request)
}
