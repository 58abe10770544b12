package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
)

// A hang is counted in ticks, not by the clock, so that a suspended process is not taken for one.
const ticksOfPatience = 8

// An executor has the sources open, in this process or in a child, and does one task at a time.
type executor interface {
	// do returns a pointer to the first task's part. It may go on to the others, so unless it fails they must be asked
	// for next, in order.
	do(*assignment, []Task) (any, error)
	Close() error
}

// A worker keeps an executor open, watches it for hangs, and replaces it after a fault.
type worker struct {
	pool      *Pool
	life      context.Context // if set, what it opens outlasts the job that opened it
	executor  executor        // nil until needed, and after a fault
	abort     context.CancelFunc
	heartbeat *atomic.Uint64
	calls     chan func() // for a goroutine that lasts as long as the executor, and so grows its stack only once
}

// needsChild reports whether the sources are worth a child process, and can be opened in one. Where they are not, a
// library still gets a process of its own.
func needsChild(sources []source.Source) bool {
	return slices.ContainsFunc(sources, func(s source.Source) bool { return session.TraitsOf(s).Native }) &&
		!slices.ContainsFunc(sources, func(s source.Source) bool { return !session.TraitsOf(s).Named })
}

func (w *worker) open(ctx context.Context) ([]session.Info, error) {
	life, end := context.WithCancel(cmp.Or(w.life, ctx))
	p, heartbeat := w.pool, new(atomic.Uint64)
	calls := make(chan func(), 1)
	w.heartbeat, w.calls = heartbeat, calls
	w.abort = sync.OnceFunc(func() {
		end()
		close(calls)
	})
	go func() {
		for call := range calls {
			call()
		}
	}()
	type opened struct {
		executor
		infos []session.Info
	}
	o, err := watch(ctx, w, func() (opened, error) {
		if p.plan.Supervisor != nil && needsChild(p.sources) {
			e, infos, err := startChild(life, p.plan.Supervisor, p.opening, heartbeat)
			// A program under a user-mode emulator cannot start a copy of itself.
			if !errors.Is(err, syscall.ENOEXEC) {
				return opened{e, infos}, err
			}
		}
		sides, infos, err := openSides(life, p.opening, p.plan.Suite, p.sources, heartbeat, false)
		return opened{&local{sides: sides}, infos}, err
	})
	if err != nil {
		w.abort()
		if fault, ok := errors.AsType[*results.Fault](err); ok && fault.Source == "" {
			fault.Source = "while starting, " + strings.Join(p.opening.Sources, " or ")
			if session.SmallType(p.opening.Plan.Suite) != "" && session.TraitsOf(p.plan.Candidate).Native {
				fault.Detail += "; /bits or /float after a library's symbol spares it the calls that find how it passes small floats"
			}
		}
		return nil, err
	}
	w.executor = o.executor
	return o.infos, nil
}

// reopen opens a further executor, and checks that it runs the same code as the first.
func (w *worker) reopen(ctx context.Context) error {
	infos, err := w.open(ctx)
	for i, info := range infos {
		if changes := w.pool.infos[i].Side.CodeChanges(info.Side); len(changes) > 0 {
			w.close()
			return fmt.Errorf("%s changed during the run: %s", info.Side.Source, strings.Join(changes, "; "))
		}
	}
	return err
}

func (w *worker) close() {
	if w.executor != nil {
		_ = w.executor.Close() // all that it gave has been checked already
		w.abort()
		w.executor = nil
	}
}

func (w *worker) do(ctx context.Context, a *assignment, tasks ...Task) (part any, err error) {
	if w.executor == nil {
		err = w.reopen(ctx)
	}
	if err == nil {
		part, err = w.doWatched(ctx, a, tasks)
	}
	// Callers skip a function that a source lacks, which would discard what has been found.
	if errors.Is(err, session.ErrLacks) {
		err = fmt.Errorf("a source had %s when the run began, and then answered: %s", w.pool.plan.Suite.Name(), err.Error())
	}
	return part, err
}

func (w *worker) doWatched(ctx context.Context, a *assignment, tasks []Task) (any, error) {
	e := w.executor
	part, err := watch(ctx, w, func() (any, error) {
		succeeded := false
		defer func() {
			if !succeeded {
				_ = e.Close() // the error that matters is the task's
			}
		}()
		part, err := e.do(a, tasks)
		succeeded = err == nil
		return part, err
	})
	if err != nil {
		w.abort()
		w.executor = nil
	}
	return part, err
}

// watch runs work in the worker's goroutine, which it abandons if the heartbeat stops or ctx ends.
func watch[T any](ctx context.Context, w *worker, work func() (T, error)) (T, error) {
	var none, value T
	done := make(chan error, 1)
	w.calls <- func() {
		var err error = &results.Fault{Kind: results.Panic, Detail: "it ended its goroutine, as t.Fatal does"}
		defer func() { done <- err }()
		value, err = work()
	}
	ticker := time.NewTicker(max(w.pool.plan.Patience/ticksOfPatience, time.Millisecond))
	defer ticker.Stop()
	var cause error
	for last, still := w.heartbeat.Load(), 0; cause == nil; {
		select {
		case err := <-done:
			return value, err
		case <-ctx.Done():
			cause = context.Cause(ctx)
		case <-ticker.C:
			if now := w.heartbeat.Load(); now != last {
				last, still = now, 0
			} else if still++; still >= ticksOfPatience {
				cause = &results.Fault{Kind: results.Hang, Detail: fmt.Sprintf("no answer in %s", w.pool.plan.Patience)}
			}
		}
	}
	w.abort()
	select {
	case err := <-done:
		unready, ok := errors.AsType[*session.UnreadyError](err)
		if hang, hung := errors.AsType[*results.Fault](cause); ok && hung {
			hang.Source, hang.Detail = "while starting, "+unready.Source, hang.Detail+"; "+unready.Detail
		}
	case <-time.After(child.ShutdownGrace):
	}
	return none, cause
}
