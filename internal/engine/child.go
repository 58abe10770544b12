package engine

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"sync/atomic"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/results"
)

// A child is a copy of the same program, so its messages need no version. It gets an opening and then instructions, and
// sends a reply to the opening and to each task. A task's part follows its reply. While it is making progress it also sends heartbeats.
type instruction struct {
	Assignment *assignment // nil if it is the one before
	Tasks      []Task
}

type reply struct {
	Heartbeat bool
	Infos     []session.Info
	Fault     *results.Fault
	Error     string
	Lacks     bool // the error is session.ErrLacks
}

// childError is an error that crossed from a child.
type childError struct {
	text  string
	lacks bool
}

func (e childError) Error() string        { return e.text }
func (e childError) Is(target error) bool { return e.lacks && target == session.ErrLacks }

// supervised is the executor that does tasks in a child process.
type supervised struct {
	*child.Process
	encoder    *gob.Encoder
	decoder    *gob.Decoder
	heartbeat  *atomic.Uint64
	assigned   *assignment
	unanswered int // tasks that were sent ahead
}

func startChild(ctx context.Context, argv []string, o opening, heartbeat *atomic.Uint64) (executor, []session.Info, error) {
	p, err := child.StartCopy(ctx, argv, nil)
	if err != nil {
		return nil, nil, err
	}
	s := &supervised{Process: p, encoder: gob.NewEncoder(p), decoder: gob.NewDecoder(bufio.NewReaderSize(p, 1<<16)), heartbeat: heartbeat}
	r, err := s.ask(o)
	if err != nil {
		return nil, nil, errors.Join(err, s.Close())
	}
	return s, r.Infos, nil
}

func (s *supervised) do(a *assignment, tasks []Task) (any, error) {
	var message any
	if s.unanswered == 0 {
		next := instruction{Tasks: tasks}
		if a != s.assigned {
			next.Assignment, s.assigned = a, a
		}
		message, s.unanswered = next, len(tasks)
	}
	s.unanswered--
	if _, err := s.ask(message); err != nil {
		return nil, err
	}
	part := a.newPart()
	if s.decoder.Decode(part) != nil {
		return nil, s.crash()
	}
	return part, nil
}

// ask sends a message, unless it is nil, and waits for the next reply.
func (s *supervised) ask(message any) (_ reply, err error) {
	if message != nil {
		err = s.encoder.Encode(message)
	}
	for err == nil {
		var r reply
		switch err = s.decoder.Decode(&r); {
		case err != nil:
		case r.Heartbeat:
			s.heartbeat.Add(1)
		case r.Fault != nil:
			return r, r.Fault
		case r.Error != "":
			return r, childError{r.Error, r.Lacks}
		default:
			return r, nil
		}
	}
	return reply{}, s.crash()
}

func (s *supervised) crash() error { return &results.Fault{Kind: results.Crash, Detail: s.Explain()} }
