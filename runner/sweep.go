package runner

import (
	"context"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/internal/sweep"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
)

// ErrCannotResume marks the refusal of earlier work that was done under another plan or on other code.
var ErrCannotResume = engine.ErrCannotResume

// Sweep compares the candidate with the reference. If it stops early, because ctx ended or a source failed, it returns
// the error with an incomplete result of what was finished. If it cannot start, the result is nil.
func Sweep(ctx context.Context, plan Plan) (*results.Result, error) {
	return SweepFrom(ctx, plan, nil, nil)
}

// SweepFrom is [Sweep] going on from an earlier result of the same plan on the same code, if that is not nil. It passes
// the result so far to save after each task, if that is not nil; save must not keep it.
func SweepFrom(ctx context.Context, plan Plan, earlier *results.Result, save func(*results.Result) error) (*results.Result, error) {
	return sweep.Run(ctx, plan, nil, earlier, func(sofar *results.Result, _ chunk.Chunk) error {
		if save == nil {
			return nil
		}
		return save(sofar)
	})
}

// SweepEach returns what [Sweep] would for each of several candidates, in place of the plan's own. The reference is
// computed once for all those that run in the same modes under the same policy. One that fails does not stop the others.
func SweepEach(ctx context.Context, plan Plan, candidates ...source.Source) ([]*results.Result, []error) {
	return sweep.Each(ctx, plan, candidates...)
}
