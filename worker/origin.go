package worker

import (
	"context"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/session/features"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/source"
)

// hashed is a Go function whose origin names this program and its hash, so that a rebuilt worker counts as other code.
type hashed struct{ source.Source }

type hashedSession struct {
	session.Session
	features.Switch
	info session.Info
}

func (h hashed) Open(ctx context.Context, request *session.Request) (session.Session, error) {
	program, err := child.Program()
	if err != nil {
		return nil, err
	}
	hash, err := files.Hash(program)
	if err != nil {
		return nil, err
	}
	s, err := h.Source.Open(ctx, request)
	if err != nil {
		return nil, err
	}
	info := s.Info()
	info.Side.Origin.Library, info.Side.Origin.SHA256 = program, hash
	return hashedSession{s, s.(features.Switch), info}, nil
}

func (s hashedSession) Info() session.Info { return s.info }
