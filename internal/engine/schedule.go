package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	defaultBacklog = 64
	// Tasks quicker than quickTask go to a child up to mostAhead at a time, so that it need not sleep between them.
	quickTask = 8 * time.Millisecond
	mostAhead = 16
)

// ErrCannotResume is runner.ErrCannotResume.
var ErrCannotResume = errors.New("cannot resume")

// ErrOutOfTime ends a run whose budget is spent.
var ErrOutOfTime = errors.New("the time is up")

// Run does a job on every task of a plan, as [Each] does. It returns the closed pool, to say what ran.
func Run[P any](ctx context.Context, plan Plan, job Job[P], fold func(Task, P) error) (*Pool, error) {
	p, err := Start(ctx, plan, Options{})
	if err != nil {
		return nil, err
	}
	defer p.Close()
	return p, Each(ctx, p, job, 0, fold)
}

// OnDemand returns a function that does a job on the pool's first worker, for a caller that chooses each task from what
// the ones before gave. [Pool.Locate] finds the input of a fault.
func OnDemand[P any](ctx context.Context, p *Pool, job Job[P]) func(Task) (P, error) {
	a, unassigned := assign(p.Plan, job)
	return func(t Task) (none P, err error) {
		if unassigned != nil {
			return none, unassigned
		}
		part, err := p.first.do(ctx, a, t)
		if err != nil {
			return none, err
		}
		return *part.(*P), nil
	}
}

// A slot is a task on its way through a worker.
type slot struct {
	Task
	part any
	err  error
	done chan struct{}
}

// Each does a job on the tasks after the first skip, in parallel, and folds their parts in order. It stops at the first
// task that fails, with every task before it folded. It locates a fault, unless the pool has further sources.
func Each[P any](ctx context.Context, p *Pool, job Job[P], skip int, fold func(Task, P) error) error {
	a, err := assign(p.Plan, job)
	if err != nil {
		return err
	}
	failed, err := p.schedule(ctx, a, skip, func(s *slot) error { return fold(s.Task, *s.part.(*P)) })
	switch {
	case err != nil && ctx.Err() != nil:
		return context.Cause(ctx)
	case failed != nil && len(p.Others) == 0:
		p.first.close() // so that nothing is left of the tasks before
		return p.Locate(ctx, failed.Task, err)
	}
	return err
}

func (p *Pool) schedule(ctx context.Context, a *assignment, skip int, fold func(*slot) error) (failed *slot, err error) {
	backlog := cmp.Or(p.options.Backlog, defaultBacklog) * p.plan.Jobs
	inOrder, waiting := make(chan *slot, backlog), make(chan *slot, backlog)
	group, working := errgroup.WithContext(ctx)
	var done uint64 // written by the first goroutine only before its first send

	group.Go(func() error {
		defer close(inOrder)
		defer close(waiting)
		for t := range p.Tasks {
			if skip--; skip >= 0 {
				done += t.Size()
				continue
			}
			s := &slot{Task: t, done: make(chan struct{})}
			for _, queue := range []chan *slot{inOrder, waiting} {
				select {
				case queue <- s:
				case <-working.Done():
					return context.Cause(working)
				}
			}
		}
		return nil
	})
	for n := range p.plan.Jobs {
		w := p.first
		if n > len(p.kept) {
			w = &worker{pool: p}
		} else if n > 0 {
			w = p.kept[n-1]
		}
		group.Go(func() error {
			if n > len(p.kept) { // the others stay open for the pool's next job
				defer w.close()
			}
			w.serve(working, a, waiting)
			return nil
		})
	}
	group.Go(func() error {
		for s := range inOrder {
			select {
			case <-s.done:
			case <-working.Done():
				return context.Cause(working)
			}
			if s.err != nil {
				failed = s
				// The other workers get this as their context's cause, and would take a fault for their own.
				return context.Canceled
			}
			if err := fold(s); err != nil {
				return err
			}
			if done += s.Size(); p.plan.Progress != nil {
				p.plan.Progress(done, p.Planned)
			}
		}
		return nil
	})
	if err = group.Wait(); failed != nil {
		return failed, failed.err
	}
	return nil, err
}

// serve does waiting tasks until there are no more, or one fails.
func (w *worker) serve(ctx context.Context, a *assignment, waiting <-chan *slot) {
	quick := false
	for first := range waiting {
		slots, tasks := []*slot{first}, []Task{first.Task}
		// Most are left for the other workers.
		for more := min(mostAhead-1, len(waiting)/(4*w.pool.plan.Jobs)); quick && more > 0; more-- {
			select {
			case s, open := <-waiting:
				if open {
					slots, tasks = append(slots, s), append(tasks, s.Task)
				}
			default:
			}
		}
		began := time.Now()
		for i, s := range slots {
			s.part, s.err = w.do(ctx, a, tasks[i:]...)
			if close(s.done); s.err != nil {
				return
			}
		}
		quick = time.Since(began) < quickTask*time.Duration(len(slots))
	}
}
