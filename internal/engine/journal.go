package engine

import (
	"context"
	"errors"
	"fmt"

	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/internal/recording/efr"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/results"
)

// ErrCannotResume is runner.ErrCannotResume.
var ErrCannotResume = errors.New("cannot resume")

// Journal keeps the chunks of a recording as they are made.
type Journal interface {
	// Begin says what is to be recorded, and returns how many chunks of it are kept already, and their inputs.
	Begin(refdata.Header, results.Side) (chunks int, inputs uint64, err error)
	Add(chunk.Chunk) error
}

// RecordChunks adds to a journal the chunks that it lacks.
func RecordChunks(ctx context.Context, plan Plan, digestsOnly bool, journal Journal) error {
	work := Work{Operation: Record}
	if digestsOnly {
		work.Operation = Digest
	}
	r, err := Start(ctx, plan, work)
	if err != nil {
		return err
	}
	defer r.Close()
	// The whole must fit, or its shards could not be merged.
	if err := efr.Fits(plannedInputs(plan.Suite, r.Plan).Count()); err != nil {
		return err
	}
	kept, inputs, err := journal.Begin(r.header(), r.Infos[0].Side)
	if err != nil {
		return err
	}
	left := kept
	for t := range r.tasks {
		if left == 0 {
			break
		}
		left, inputs = left-1, inputs-t.Inputs.Count()
	}
	if left != 0 || inputs != 0 {
		return fmt.Errorf("%w: its count of inputs does not match its tasks", ErrCannotResume)
	}
	return r.Each(ctx, kept, func(_ Task, o Outcome) error { return journal.Add(o.Chunk) })
}
