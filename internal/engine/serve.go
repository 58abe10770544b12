package engine

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

const heartbeatEvery = 100 * time.Millisecond

// Serve is runner.Serve: the child's end of a supervised worker.
func Serve(parse func(string) (source.Source, error)) error {
	runtime.GOMAXPROCS(2) // there is a child for each core
	in, out, err := child.PrivateStreams()
	if err == nil {
		in, err = child.Polled(in)
	}
	if err != nil {
		return err
	}
	s := &server{out: bufio.NewWriter(out)}
	s.encoder = gob.NewEncoder(s.out)
	decoder := gob.NewDecoder(in)
	var o opening
	if err := decoder.Decode(&o); err != nil {
		return fmt.Errorf("this command serves only everyfloat itself: %w", err)
	}
	// The work has a goroutine of its own, so that the end of the input is seen even if a library hangs.
	instructions, closed := make(chan instruction, 1), make(chan struct{})
	go func() {
		defer close(closed)
		s.work(o, parse, instructions)
	}()
	go s.sendHeartbeats()
	for {
		var next instruction
		if decoder.Decode(&next) != nil {
			break
		}
		instructions <- next
	}
	close(instructions)
	select {
	case <-closed:
	case <-time.After(child.ShutdownGrace):
	}
	return nil
}

type server struct {
	sending   sync.Mutex
	out       *bufio.Writer // so that a reply and its part wake the parent once
	encoder   *gob.Encoder
	heartbeat atomic.Uint64
}

func (s *server) send(messages ...any) {
	s.sending.Lock()
	defer s.sending.Unlock()
	var err error
	for _, message := range messages {
		err = errors.Join(err, s.encoder.Encode(message))
	}
	if err = errors.Join(err, s.out.Flush()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

func failure(err error) reply {
	if fault, ok := errors.AsType[*results.Fault](err); ok {
		return reply{Fault: fault}
	}
	return reply{Error: err.Error(), Lacks: errors.Is(err, session.ErrLacks)}
}

func (s *server) sendHeartbeats() {
	var last uint64
	for range time.Tick(heartbeatEvery) {
		if now := s.heartbeat.Load(); now != last {
			last = now
			s.send(reply{Heartbeat: true})
		}
	}
}

func (s *server) work(o opening, parse func(string) (source.Source, error), instructions <-chan instruction) {
	sides, infos, err := s.open(o, parse)
	if err != nil {
		s.send(failure(err))
		return
	}
	e := &local{sides: sides}
	defer e.Close()
	s.send(reply{Infos: infos})
	var assigned *assignment
	for next := range instructions {
		if next.Assignment != nil {
			assigned = next.Assignment
		}
		for i := range next.Tasks {
			part, err := e.do(assigned, next.Tasks[i:])
			if err != nil {
				s.send(failure(err))
				break
			}
			s.send(reply{}, part)
		}
	}
}

func (s *server) open(o opening, parse func(string) (source.Source, error)) (*Sides, []session.Info, error) {
	suite, err := suites.FromSpec(o.Plan.Suite)
	if err != nil {
		return nil, nil, err
	}
	sources := make([]source.Source, len(o.Sources))
	for i, name := range o.Sources {
		if sources[i], err = parse(name); err != nil {
			return nil, nil, err
		}
	}
	return openSides(context.Background(), o, suite, sources, &s.heartbeat, true)
}
