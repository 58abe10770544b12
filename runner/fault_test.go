package runner_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// slowToOpen calls wait when the second worker opens it.
type slowToOpen struct {
	source.Source
	opened atomic.Int32
	wait   func(context.Context)
}

func (s *slowToOpen) Open(ctx context.Context, request *session.Request) (session.Session, error) {
	if s.opened.Add(1) == 2 {
		s.wait(ctx)
	}
	return s.Source.Open(ctx, request)
}

func TestAFaultIsNotBlamedOnAWorkerThatIsStillStarting(t *testing.T) {
	// There are two tasks. The first panics at once, and the second has one input. Either worker may take either, so
	// the test is repeated.
	for range 20 {
		opening, swapped := make(chan struct{}), make(chan struct{})
		candidate := &slowToOpen{
			Source: source.Func(func(x float32) float32 {
				if <-opening; x == 1 {
					panic("planted")
				}
				close(swapped)
				return x
			}),
			wait: func(ctx context.Context) {
				close(opening)
				select {
				case <-ctx.Done():
				case <-swapped:
				}
			},
		}
		_, err := runner.Sweep(t.Context(), runner.Plan{
			Suite: suites.Fabs, Candidate: candidate, Modes: []ranges.Mode{ranges.Nearest}, Jobs: 2,
			Ranges: ranges.Span(0x3f800000, 0x3f801000).Union(ranges.Span(0x7f000000, 0x7f000001)),
		})
		if fault, ok := errors.AsType[*results.Fault](err); !ok || fault.Input != "3f800000" {
			t.Fatalf("a panic at 1 gave: %v", err)
		}
	}
}
