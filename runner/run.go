package runner

import (
	"context"
	"errors"
	"iter"

	"golang.org/x/sync/errgroup"

	"everyfloat.example/everyfloat/results"
)

// run is a plan whose first worker is open, so that what the sources can do is known.
type run struct {
	setup
	plan    Plan
	order   order
	first   *station
	tasks   iter.Seq[task]
	planned uint64 // one for each input and mode

	newVisitor func() Visitor
}

// start opens a run. The caller closes it.
func start(ctx context.Context, plan Plan, op operation, newVisitor func() Visitor) (*run, error) {
	o, err := plan.order(op)
	if err != nil {
		return nil, err
	}
	r := &run{plan: plan, order: o, newVisitor: newVisitor}
	r.first = r.newStation()
	if r.setup, err = r.first.open(ctx); err != nil {
		return nil, err
	}
	r.tasks = r.setup.tasks(plan.Suite, plan.Shard)
	for t := range r.tasks {
		r.planned += t.size()
	}
	return r, nil
}

func (r *run) close() { r.first.close() }

func (r *run) newStation() *station {
	s := &station{run: r}
	if r.newVisitor != nil {
		s.visitor = r.newVisitor()
	}
	return s
}

// A slot is a task on its way through a station.
type slot struct {
	task
	outcome
	err  error
	done chan struct{}
}

// each does the tasks after the first skip in parallel, and folds their outcomes in order. It stops at the first task
// that fails, with every task before it folded.
func (r *run) each(ctx context.Context, skip int, fold func(task, outcome) error) error {
	// The window keeps memory flat, and is wide enough that a costly task seldom stalls the others.
	window := 64 * r.plan.Jobs
	if r.order.Operation == dump || r.order.Operation == record {
		window = 2 * r.plan.Jobs
	} else if r.order.Keep == record {
		window = 16 * r.plan.Jobs
	}
	inOrder, waiting := make(chan *slot, window), make(chan *slot, window)
	group, working := errgroup.WithContext(ctx)
	var done uint64 // written by the first goroutine only before its first send

	group.Go(func() error {
		defer close(inOrder)
		defer close(waiting)
		for t := range r.tasks {
			if skip--; skip >= 0 {
				done += t.size()
				continue
			}
			s := &slot{task: t, done: make(chan struct{})}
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
	for job := range r.plan.Jobs {
		station := r.first
		if job > 0 {
			station = r.newStation()
		}
		group.Go(func() error {
			defer station.close()
			for s := range waiting {
				s.outcome, s.err = station.try(working, s.task)
				if close(s.done); s.err != nil {
					break
				}
			}
			return nil
		})
	}
	var failed *slot
	group.Go(func() error {
		for s := range inOrder {
			select {
			case <-s.done:
			case <-working.Done():
				return context.Cause(working)
			}
			if s.err != nil {
				failed = s
				return s.err
			}
			if err := fold(s.task, s.outcome); err != nil {
				return err
			}
			if done += s.size(); r.plan.Progress != nil {
				r.plan.Progress(done, r.planned)
			}
		}
		return nil
	})
	err := group.Wait()
	if fault, ok := errors.AsType[*results.Fault](err); ok && failed != nil && fault.Source == "" && r.plan.others == nil {
		return r.first.narrow(ctx, failed.task, fault)
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
