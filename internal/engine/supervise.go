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

// A child is a copy of the same program, so its messages need no version. It gets an order and then tasks, and sends a
// reply to each. While it is making progress it also sends pulses.
type reply struct {
	Pulse   bool
	Setup   setup
	Outcome Outcome
	Fault   *results.Fault
	Error   string
	Lacks   bool // the error is session.ErrLacks
}

const pulseEvery = 100 * time.Millisecond

// childError is an error that crossed from a child.
type childError struct {
	text  string
	lacks bool
}

func (e childError) Error() string        { return e.text }
func (e childError) Is(target error) bool { return e.lacks && target == session.ErrLacks }

// supervised is a worker in a child process.
type supervised struct {
	*child.Process
	encoder *gob.Encoder
	decoder *gob.Decoder
	pulse   *atomic.Uint64
}

func startChild(ctx context.Context, argv []string, o order, pulse *atomic.Uint64) (worker, setup, error) {
	p, err := child.Start(ctx, argv, nil)
	if err != nil {
		return nil, setup{}, err
	}
	s := &supervised{p, gob.NewEncoder(p), gob.NewDecoder(bufio.NewReaderSize(p, 1<<16)), pulse}
	r, err := s.ask(o)
	if err != nil {
		return nil, setup{}, errors.Join(err, s.Close())
	}
	return s, r.Setup, nil
}

func (s *supervised) do(t Task) (Outcome, error) {
	r, err := s.ask(t)
	return r.Outcome, err
}

func (s *supervised) ask(message any) (reply, error) {
	for err := s.encoder.Encode(message); err == nil; {
		var r reply
		switch err = s.decoder.Decode(&r); {
		case err != nil:
		case r.Pulse:
			s.pulse.Add(1)
		case r.Fault != nil:
			return r, r.Fault
		case r.Error != "":
			return r, childError{r.Error, r.Lacks}
		default:
			return r, nil
		}
	}
	return reply{}, &results.Fault{Kind: results.Crash, Detail: s.Explain()}
}

// Serve is runner.Serve.
func Serve(parse func(string) (source.Source, error)) error {
	runtime.GOMAXPROCS(2) // there is a child for each core
	in, out, err := child.PrivateStreams()
	if err == nil {
		in, err = child.Polled(in)
	}
	if err != nil {
		return err
	}
	s := &server{encoder: gob.NewEncoder(out)}
	decoder := gob.NewDecoder(in)
	var o order
	if err := decoder.Decode(&o); err != nil {
		return fmt.Errorf("this command serves only everyfloat itself: %w", err)
	}
	// The work has a goroutine of its own, so that the end of the input is seen even if a library hangs.
	tasks, closed := make(chan Task, 1), make(chan struct{})
	go func() {
		defer close(closed)
		s.work(o, parse, tasks)
	}()
	go s.sendPulses()
	for {
		var t Task
		if decoder.Decode(&t) != nil {
			break
		}
		tasks <- t
	}
	close(tasks)
	select {
	case <-closed:
	case <-time.After(lastWords):
	}
	return nil
}

type server struct {
	sending sync.Mutex
	encoder *gob.Encoder
	pulse   atomic.Uint64
}

func (s *server) send(r reply, err error) {
	if fault, ok := errors.AsType[*results.Fault](err); ok {
		r = reply{Fault: fault}
	} else if err != nil {
		r = reply{Error: err.Error(), Lacks: errors.Is(err, session.ErrLacks)}
	}
	s.sending.Lock()
	defer s.sending.Unlock()
	if err := s.encoder.Encode(r); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

func (s *server) sendPulses() {
	var last uint64
	for range time.Tick(pulseEvery) {
		if now := s.pulse.Load(); now != last {
			last = now
			s.send(reply{Pulse: true}, nil)
		}
	}
}

func (s *server) work(o order, parse func(string) (source.Source, error), tasks <-chan Task) {
	e, err := s.open(o, parse)
	if err != nil {
		s.send(reply{}, err)
		return
	}
	defer e.Close()
	s.send(reply{Setup: e.setup}, nil)
	for t := range tasks {
		result, err := e.do(t)
		s.send(reply{Outcome: result}, err)
	}
}

func (s *server) open(o order, parse func(string) (source.Source, error)) (*engine, error) {
	suite, err := suites.FromSpec(o.Plan.Suite)
	if err != nil {
		return nil, err
	}
	sources := make([]source.Source, len(o.Sources))
	for i, name := range o.Sources {
		if sources[i], err = parse(name); err != nil {
			return nil, err
		}
	}
	return openEngine(context.Background(), o, suite, sources, &s.pulse)
}
