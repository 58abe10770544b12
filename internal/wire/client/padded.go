package client

import (
	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/wire"
)

// A list of vectorBody inputs meets the code for whole vectors, however that is unrolled.
const vectorBody = 128

// padding is the memory for a short list that is asked for after copies of itself. The ties and poles of a small format come
// one at a time, and would otherwise meet only the code for the end of an array.
type padding struct {
	list   block.Block
	copies *block.Outputs
}

// fillPadded gives the answers of the first copy as the moved ones.
func (w *worker) fillPadded(b *block.Block, modes wire.Modes, out *block.Outputs) error {
	p, s := w.padding, &w.streams[2]
	p.list = block.Block{First: b.First, N: vectorBody + b.N, Args: p.list.Args[:0], Indexes: p.list.Indexes[:0]}
	for at := range p.list.N {
		i := at % vectorBody % b.N
		p.list.Args, p.list.Indexes = append(p.list.Args, b.Args[i]), append(p.list.Indexes, b.Index(i))
	}
	if err := w.fetch(&p.list, modes, s); err != nil {
		*s = stream{}
		return err
	}
	p.copies.Reset(b.N)
	s.Take(0, p.copies)
	s.Take(vectorBody, out)
	for m := range out.Moved {
		copy(out.Moved[m], p.copies.Bits[m])
	}
	s.used, out.HasMoved = s.Count, true
	return nil
}
