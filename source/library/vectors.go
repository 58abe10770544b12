//go:build (linux || darwin || windows) && (amd64 || arm64)

package library

import (
	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/fenv"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
)

// vectors runs each block twice: in order, and shuffled so that the lanes of a vector hold unlike values.
type vectors struct {
	lanes             int
	ordered, shuffled [][]uint32
	results           []uint32
}

func newVectors(lanes, arity int) *vectors {
	v := &vectors{lanes: lanes, results: make([]uint32, block.Size)}
	for range arity {
		v.ordered, v.shuffled = append(v.ordered, make([]uint32, block.Size)), append(v.shuffled, make([]uint32, block.Size))
	}
	return v
}

func (v *vectors) fill(f *fenv.Foreign, request *session.Request, b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	padded := (b.N + v.lanes - 1) / v.lanes * v.lanes
	whole := b.Args == nil && b.N == block.Size
	if !whole {
		v.load(b, padded)
	}
	for _, m := range modes {
		ordered, shuffled, first, second := v.ordered, v.shuffled, out.Bits[m][:padded], v.results[:padded]
		// The inputs of a whole run are quicker to make than to fetch. Results overwrite them, and so stay in the cache.
		if whole {
			ordered, shuffled = [][]uint32{first}, [][]uint32{second}
			kernel.Steps(first, uint32(b.First), 1)
		}
		if err := f.CallVector(request.State(m), v.lanes, ordered, first); err != nil {
			return err
		}
		if b.Mixed {
			continue
		}
		if whole {
			kernel.ShuffledRun((*[block.Size]uint32)(second), uint32(b.First))
		}
		if err := f.CallVector(request.State(m), v.lanes, shuffled, second); err != nil {
			return err
		}
		if whole && kernel.IsShuffled((*[block.Size]uint32)(second), (*[block.Size]uint32)(first)) {
			out.NoneMoved(m)
		} else {
			block.Unshuffle(out.Moved[m][:padded], second)
		}
	}
	out.HasMoved = !b.Mixed
	return nil
}

// load puts a block's arguments in columns, with the last input repeated to fill its vector.
func (v *vectors) load(b *block.Block, padded int) {
	for k, column := range v.ordered {
		kernel.Column(column[:b.N], b, k)
		for i := b.N; i < padded; i++ {
			column[i] = column[b.N-1]
		}
		if !b.Mixed {
			block.Shuffle(v.shuffled[k][:padded], column)
		}
	}
}
