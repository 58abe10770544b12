package runner

import (
	"context"
	"errors"
	"fmt"

	"everyfloat.example/everyfloat/internal/chunk"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/results"
)

// ErrCannotResume marks the refusal of earlier work that was done under another plan or on other code.
var ErrCannotResume = errors.New("cannot resume")

// Check returns what is wrong with the plan, as far as that can be told without opening its sources.
func (p Plan) Check() error {
	_, err := p.order(compare)
	return err
}

// Journal keeps the chunks of a recording as they are made. It is for this module's own packages.
type Journal interface {
	// Begin says what is to be recorded, and returns how many chunks of it are kept already, and their inputs.
	Begin(refdata.Header, results.Side) (chunks int, inputs uint64, err error)
	Add(chunk.Chunk) error
}

// RecordChunks adds to a journal the chunks that it lacks. It is for this module's own packages; others call [Record].
func RecordChunks(ctx context.Context, plan Plan, digestsOnly bool, journal Journal) error {
	op := record
	if plan.Reference = nil; digestsOnly {
		op = digest
	}
	r, err := start(ctx, plan, op, nil)
	if err != nil {
		return err
	}
	defer r.close()
	// The whole must fit, or its shards could not be merged.
	if err := refdata.Fits(plannedInputs(plan.Suite, r.Plan).Count()); err != nil {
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
	return r.each(ctx, kept, func(_ task, o outcome) error { return journal.Add(o.Chunk) })
}
