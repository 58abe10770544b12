package recording

import (
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/judge"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
)

// Backlog is the engine's backlog for jobs whose parts hold every output.
const Backlog = 2

func init() {
	engine.Register(new(chunkJob))
	engine.Register(new(Raw))
}

// Steady returns a side's fill for outputs that are to be stored or relied on.
func Steady(sides *engine.Sides, side *engine.Side) judge.Fill {
	return judge.Steady(sides.Suite, side.Side.Source, judge.NaNsAlike(sides.Plan.Policy, sides.Candidate.Info), side.Fill)
}

// keepable is [Steady] for outputs that are stored, which also cannot be undecided.
func keepable(sides *engine.Sides, side *engine.Side) judge.Fill {
	fill := Steady(sides, side)
	return func(b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
		if err := fill(b, modes, out); err != nil {
			return err
		}
		return session.NeedDecided(sides.Suite, b, modes, out)
	}
}

// Build fills a side on a task, and returns the chunk that b makes of it. If also is set, it sees each block first.
func Build(b *Builder, t engine.Task, sides *engine.Sides, side *engine.Side, also *Builder) (chunk.Chunk, error) {
	if format := number.Of(sides.Plan.Suite.Result); format.IsFloat() && judge.NaNsAlike(sides.Plan.Policy, sides.Candidate.Info) {
		b.nansOf = format
	}
	b.Begin(t)
	fill := keepable(sides, side)
	for inputs := range sides.Blocks(t.Inputs) {
		if err := fill(inputs, t.Modes, side.Out); err != nil {
			return chunk.Chunk{}, err
		}
		if also != nil {
			also.Add(side.Out)
		}
		b.Add(side.Out)
	}
	return b.Chunk(sides)
}

// chunkJob is the job that records the candidate.
type chunkJob struct{ Builder Builder }

func (j *chunkJob) Do(t engine.Task, sides *engine.Sides) (chunk.Chunk, error) {
	return Build(&j.Builder, t, sides, sides.Candidate, nil)
}

// Raw is the job that gives the candidate's outputs as little-endian words, one mode after another.
type Raw struct {
	// Reuse lets each part overwrite the one before, which spares the collector when tasks are done on demand.
	Reuse bool

	last []byte
}

// Do returns a task's outputs.
func (j *Raw) Do(t engine.Task, sides *engine.Sides) ([]byte, error) {
	raw, out := slices.Grow(j.last, int(4*t.Size()))[:4*t.Size()], sides.Candidate.Out
	if j.Reuse {
		j.last = raw[:0]
	}
	fill, at, perMode := Steady(sides, sides.Candidate), 0, len(raw)/len(t.Modes)
	for b := range sides.Blocks(t.Inputs) {
		if err := fill(b, t.Modes, out); err != nil {
			return nil, err
		}
		for i, m := range t.Modes {
			copy(raw[i*perMode+at:], block.Bytes(out.Bits[m]))
		}
		at += 4 * b.N
	}
	return raw, nil
}
