package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
)

const (
	// A hang is counted in ticks, not by the clock, so that a suspended process is not taken for one.
	ticksOfPatience = 8
	// lastWords is how long an abandoned call gets to end and clean up.
	lastWords = 500 * time.Millisecond
)

// A station is one job: it keeps a worker open, watches it for hangs, and replaces it after a fault.
type station struct {
	*Run
	visitor Visitor
	worker  worker // nil until needed, and after a fault
	abort   context.CancelFunc
	pulse   *atomic.Uint64
}

func mayCrash(s source.Source) bool {
	foreign, ok := s.(interface{ MayCrash() bool })
	return ok && foreign.MayCrash()
}

func (s *station) open(ctx context.Context) (setup, error) {
	life, abort := context.WithCancel(ctx)
	pulse := new(atomic.Uint64)
	s.abort, s.pulse = abort, pulse
	type opened struct {
		worker
		setup
	}
	sources := s.plan.sources(s.work)
	o, err := watch(ctx, s, func() (opened, error) {
		if s.plan.Supervisor != nil && s.order.Operation != visit && slices.ContainsFunc(sources, mayCrash) {
			w, settled, err := startChild(life, s.plan.Supervisor, s.order, pulse)
			// A program under a user-mode emulator cannot start a copy of itself.
			if !errors.Is(err, syscall.ENOEXEC) {
				return opened{w, settled}, err
			}
		}
		e, err := openEngine(life, s.order, s.plan.Suite, sources, pulse)
		if err != nil {
			return opened{}, err
		}
		e.visitor = s.visitor
		return opened{e, e.setup}, nil
	})
	if err != nil {
		abort()
		if fault, ok := errors.AsType[*results.Fault](err); ok && fault.Source == "" {
			fault.Source = "while starting, " + strings.Join(s.order.Sources, " or ")
		}
		return setup{}, err
	}
	s.worker = o.worker
	return o.setup, nil
}

// reopen opens a further worker, and checks that it runs the same code as the first.
func (s *station) reopen(ctx context.Context) error {
	opened, err := s.open(ctx)
	if err != nil {
		return err
	}
	for i, info := range opened.Infos {
		if changes := s.Infos[i].Side.CodeChanges(info.Side); len(changes) > 0 {
			s.close()
			return fmt.Errorf("%s changed during the run: %s", info.Side.Source, strings.Join(changes, "; "))
		}
	}
	return nil
}

func (s *station) close() {
	if s.worker != nil {
		_ = s.worker.Close() // all that it gave has been checked already
		s.abort()
		s.worker = nil
	}
}

func (s *station) try(ctx context.Context, t Task) (Outcome, error) {
	if s.worker == nil {
		if err := s.reopen(ctx); err != nil {
			return Outcome{}, err
		}
	}
	w := s.worker
	o, err := watch(ctx, s, func() (Outcome, error) {
		returned := false
		defer func() {
			if !returned {
				_ = w.Close() // the error that matters is the task's
			}
		}()
		o, err := w.do(t)
		returned = err == nil
		return o, err
	})
	if err != nil {
		s.abort()
		s.worker = nil
	}
	return o, err
}

// watch runs work in a goroutine that it abandons if the station's pulse stops or ctx ends.
func watch[T any](ctx context.Context, s *station, work func() (T, error)) (T, error) {
	var none, value T
	done := make(chan error, 1)
	go func() {
		var err error = &results.Fault{Kind: results.Panic, Detail: "it ended its goroutine, as t.Fatal does"}
		defer func() { done <- err }()
		value, err = work()
	}()
	ticker := time.NewTicker(max(s.plan.Patience/ticksOfPatience, time.Millisecond))
	defer ticker.Stop()
	var cause error
	for last, still := s.pulse.Load(), 0; cause == nil; {
		select {
		case err := <-done:
			return value, err
		case <-ctx.Done():
			cause = context.Cause(ctx)
		case <-ticker.C:
			if now := s.pulse.Load(); now != last {
				last, still = now, 0
			} else if still++; still >= ticksOfPatience {
				cause = &results.Fault{Kind: results.Hang, Detail: fmt.Sprintf("no answer in %s", s.plan.Patience)}
			}
		}
	}
	s.abort()
	select {
	case err := <-done:
		unready, ok := errors.AsType[*session.UnreadyError](err)
		if hang, hung := errors.AsType[*results.Fault](cause); ok && hung {
			hang.Source, hang.Detail = "while starting, "+unready.Source, hang.Detail+"; "+unready.Detail
		}
	case <-time.After(lastWords):
	}
	return none, cause
}

// narrow runs a task that faulted again, a side, a mode and a piece at a time, to find the input to blame. Going
// forward in pieces meets the fault only three times, which matters when each meeting is a wait for a hang.
func (s *station) narrow(ctx context.Context, t Task, fault *results.Fault) *results.Fault {
	faults := func(side int, mode ranges.Mode, inputs ranges.Set) bool {
		_, err := s.try(ctx, Task{Inputs: inputs, Modes: []ranges.Mode{mode}, Probe: true, Side: side})
		again, ok := errors.AsType[*results.Fault](err)
		if ok {
			again.Source, again.Within = s.order.Sources[side], inputs.Bounds()
			fault = again
		}
		return ok
	}
	firstFaulty := func(side int, mode ranges.Mode, inputs ranges.Set, step uint64) ranges.Set {
		for skip := uint64(0); skip < inputs.Count() && ctx.Err() == nil; skip += step {
			if piece := chunk.Slice(inputs, skip, step); faults(side, mode, piece) {
				return piece
			}
		}
		return nil
	}
	fault.Source, fault.Within = s.order.Sources[0], t.Inputs.Bounds()
	inputs := t.Inputs.Union(s.partners(s.plan.Suite, t.Inputs))
	for side, info := range s.Infos {
		for _, mode := range t.Modes {
			if !info.Live {
				continue
			}
			if piece := firstFaulty(side, mode, inputs, 1024); piece != nil {
				if one := firstFaulty(side, mode, piece, 1); one != nil {
					fault.Input, _ = s.plan.Suite.Input(one[0].Lo)
				}
				fault.Mode = mode.String()
				return fault
			}
		}
	}
	return fault
}
