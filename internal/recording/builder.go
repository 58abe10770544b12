package recording

import (
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/recording/chunk"
)

// Builder makes a task's chunk from its outputs, which it is given in order of input.
type Builder struct {
	DigestsOnly bool

	nansOf  *number.Format // for digests: if it is set, every NaN of that format is hashed as the same one
	task    engine.Task
	count   uint64
	outputs [4][]uint32
	hashers [4]xxh3.Hasher
	encoder *chunk.Encoder
}

// Begin starts on a task.
func (b *Builder) Begin(t engine.Task) {
	b.task, b.count = t, 0
	for _, m := range t.Modes {
		b.hashers[m].Reset()
		if !b.DigestsOnly {
			b.outputs[m] = slices.Grow(b.outputs[m][:0], int(t.Inputs.Count()))
		}
	}
}

// Add takes the next block's outputs. It makes their NaNs alike, if it hashes them so.
func (b *Builder) Add(out *block.Outputs) {
	for _, m := range b.task.Modes {
		b.count += uint64(len(out.Bits[m]))
		if !b.DigestsOnly {
			b.outputs[m] = append(b.outputs[m], out.Bits[m]...)
			continue
		}
		if b.nansOf != nil {
			kernel.MakeNaNsAlike(b.nansOf, out.Bits[m])
		}
		_, _ = b.hashers[m].Write(block.Bytes(out.Bits[m])) // it cannot fail
	}
}

// Chunk returns the task's chunk.
func (b *Builder) Chunk(sides *engine.Sides) (c chunk.Chunk, err error) {
	if b.count != b.task.Size() {
		return c, fmt.Errorf("%s gave no outputs to keep for %s", sides.Candidate.Side.Source, b.task.Inputs)
	}
	if b.encoder == nil && !b.DigestsOnly {
		if b.encoder, err = chunk.NewEncoder(sides.Suite); err != nil {
			return c, err
		}
	}
	c.Inputs = b.task.Inputs
	for _, m := range b.task.Modes {
		if b.DigestsOnly {
			c.Parts = append(c.Parts, chunk.Part{Predictor: chunk.Digest, Digest: b.hashers[m].Sum64()})
		} else {
			c.Parts = append(c.Parts, b.encoder.Encode(c.Inputs, m, b.outputs[m]))
			sides.Beat()
		}
	}
	return c, nil
}
