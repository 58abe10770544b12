package engine

import (
	"fmt"

	"github.com/zeebo/xxh3"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/ranges"
)

// keeper gathers the candidate's outputs while a task is compared.
type keeper struct {
	operation Operation // record or digest, or compare to keep nothing
	hashers   [4]xxh3.Hasher
	count     uint64
}

func (e *engine) keepBlock(modes []ranges.Mode, out *block.Outputs) {
	for _, m := range modes {
		switch e.keeper.operation {
		case Record:
			e.whole[m] = append(e.whole[m], out.Bits[m]...)
		case Digest:
			_, _ = e.keeper.hashers[m].Write(block.Bytes(out.Bits[m])) // it cannot fail
		}
		e.keeper.count += uint64(len(out.Bits[m]))
	}
}

// keeping does a task, and adds the chunk of what was kept.
func (e *engine) keeping(t Task, do func(Task) (Outcome, error)) (Outcome, error) {
	if e.keeper.operation == Compare {
		return do(t)
	}
	e.keeper.count = 0
	for _, m := range t.Modes {
		e.whole[m] = e.whole[m][:0]
		e.keeper.hashers[m].Reset()
	}
	o, err := do(t)
	switch {
	case err != nil:
	case e.keeper.count != t.size():
		err = fmt.Errorf("%s gave no outputs to keep for %s", e.Infos[0].Side.Source, t.Inputs)
	case e.keeper.operation == Record:
		o.Chunk, err = e.encodeWhole(t)
	default:
		o.Chunk.Inputs = t.Inputs
		for _, m := range t.Modes {
			o.Chunk.Parts = append(o.Chunk.Parts, chunk.Part{Predictor: chunk.Digest, Digest: e.keeper.hashers[m].Sum64()})
		}
	}
	return o, err
}
