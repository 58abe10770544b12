package runner

import (
	"context"
	"fmt"

	"github.com/zeebo/xxh3"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/chunk"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// SweepKeeping is [SweepFrom] that also passes on each task's outputs, or the digests of their exact bits, so that one
// pass over the candidate gives a result and a recording. It does not check symmetry, which would take the inputs out of
// order. It is for this module's own packages.
func SweepKeeping(ctx context.Context, plan Plan, digestsOnly bool, earlier *results.Result, save func(*results.Result, chunk.Chunk) error) (*results.Result, error) {
	if plan.Symmetry, plan.keep = false, record; digestsOnly {
		plan.keep = digest
	}
	return sweepFrom(ctx, plan, earlier, save)
}

// keeper gathers the candidate's outputs while a task is compared.
type keeper struct {
	operation operation // record or digest, or compare to keep nothing
	hashers   [4]xxh3.Hasher
	count     uint64
}

func (e *engine) keepBlock(modes []ranges.Mode, out *block.Outputs) {
	for _, m := range modes {
		switch e.keeper.operation {
		case record:
			e.whole[m] = append(e.whole[m], out.Bits[m]...)
		case digest:
			_, _ = e.keeper.hashers[m].Write(block.Bytes(out.Bits[m])) // it cannot fail
		}
		e.keeper.count += uint64(len(out.Bits[m]))
	}
}

// keeping does a task, and adds the chunk of what was kept.
func (e *engine) keeping(t task, do func(task) (outcome, error)) (outcome, error) {
	if e.keeper.operation == compare {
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
	case e.keeper.operation == record:
		o.Chunk, err = e.encodeWhole(t)
	default:
		o.Chunk.Inputs = t.Inputs
		for _, m := range t.Modes {
			o.Chunk.Parts = append(o.Chunk.Parts, chunk.Part{Predictor: chunk.Digest, Digest: e.keeper.hashers[m].Sum64()})
		}
	}
	return o, err
}
