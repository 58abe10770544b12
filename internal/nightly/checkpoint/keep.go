package checkpoint

import (
	"context"
	"io"

	"everyfloat.example/everyfloat/internal/recording"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/internal/recording/splice"
	"everyfloat.example/everyfloat/internal/sweep"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
)

// Keep says what a sweep's checkpoint keeps of the candidate's outputs.
type Keep string

// What can be kept.
const (
	KeepNothing Keep = ""
	KeepOutputs Keep = "outputs"
	KeepDigests Keep = "digests"
)

// chunkMark begins each record of a sweep's journal that is a chunk and not a snapshot.
const chunkMark = '+'

// run sweeps, and appends each task's chunk, if any is kept, before it calls save.
func (s *sweepJournal) run(ctx context.Context, plan runner.Plan, earlier *results.Result, save func(*results.Result) error) (*results.Result, error) {
	if s.Keep == KeepNothing {
		return runner.SweepFrom(ctx, plan, earlier, save)
	}
	return sweep.Run(ctx, plan, &recording.Builder{DigestsOnly: s.Keep == KeepDigests}, earlier, func(sofar *results.Result, c chunk.Chunk) error {
		record, err := appendChunk([]byte{chunkMark}, c)
		if err != nil {
			return err
		}
		if err := s.add(record); err != nil {
			return err
		}
		return save(sofar)
	})
}

// OpenKept returns the outputs that were kept in the checkpoint at path, whose finished result is r, and what to close
// when they have been read.
func OpenKept(path string, r *results.Result, keep Keep) (splice.Stream, io.Closer, error) {
	j, err := openJournal(path, false)
	if err != nil {
		return splice.Stream{}, nil, refusal(path, err)
	}
	header := refdata.Header{
		Suite: r.Plan.Suite, Modes: r.Plan.Modes, Environment: r.Plan.Environment, Source: r.Candidate.Source,
		Origin: r.Candidate.Origin, Ranges: r.Plan.Ranges, Depth: r.Plan.Depth, Sampling: r.Plan.Sampling, Shard: r.Shard,
		DigestsOnly: keep == KeepDigests,
	}
	next := func() (chunk.Chunk, error) {
		for {
			record, err := j.next()
			if err != nil {
				return chunk.Chunk{}, err
			}
			if record[0] == chunkMark {
				return decodeChunk(record[1:])
			}
		}
	}
	return splice.Stream{Name: path, Header: header, Next: next}, j, nil
}
