// Package recording holds the jobs that keep a source's outputs. Its subpackages hold the bytes of a recording.
package recording

import (
	"context"
	"fmt"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/judge"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/internal/recording/efr"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/results"
)

// Journal keeps the chunks of a recording as they are made.
type Journal interface {
	// Begin says what is to be recorded, and returns how many chunks of it are kept already, and their inputs.
	Begin(refdata.Header, results.Side) (chunks int, inputs uint64, err error)
	Add(chunk.Chunk) error
}

// Record adds to a journal the chunks that it lacks.
func Record(ctx context.Context, plan engine.Plan, digestsOnly bool, journal Journal) error {
	options := engine.Options{Backlog: Backlog}
	if digestsOnly {
		options = engine.Options{}
	}
	pool, err := engine.Start(ctx, engine.Alone(plan), options)
	if err != nil {
		return err
	}
	defer pool.Close()
	// The whole must fit, or its shards could not be merged.
	if err := efr.Fits(pool.Inputs.Count()); err != nil {
		return err
	}
	side := pool.Candidate.Side
	kept, inputs, err := journal.Begin(refdata.Header{
		Suite: pool.Plan.Suite, Modes: pool.Plan.Modes, Environment: pool.Plan.Environment, Source: side.Source, Origin: side.Origin,
		Ranges: pool.Plan.Ranges, Depth: pool.Plan.Depth, Sampling: pool.Plan.Sampling, Shard: plan.Shard,
		DigestsOnly: digestsOnly, NaNsAlike: digestsOnly && judge.NaNsAlike(plan.Policy, pool.Candidate),
	}, side)
	if err != nil {
		return err
	}
	left := kept
	for t := range pool.Tasks {
		if left == 0 {
			break
		}
		left, inputs = left-1, inputs-t.Inputs.Count()
	}
	if left != 0 || inputs != 0 {
		return fmt.Errorf("%w: its count of inputs does not match its tasks", engine.ErrCannotResume)
	}
	return engine.Each(ctx, pool, &chunkJob{Builder{DigestsOnly: digestsOnly}}, kept, func(_ engine.Task, c chunk.Chunk) error {
		return journal.Add(c)
	})
}
