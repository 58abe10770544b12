package source

import (
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/session"
)

const (
	// unwritten fills dst before a call, so that a lane left alone cannot pass for a NaN, or for an earlier result.
	unwritten = 0x5eadbeef
	maxOffset = 16
)

var allUnwritten = slices.Repeat([]uint32{unwritten}, block.Size)

// sliceLengths are taken in turn. They lie on both sides of the usual vector widths and unrollings.
var sliceLengths = []int{1, 33, 2, 7, 3, 64, 4, 15, 5, 129, 8, 6, 9, 31, 16, 257, 17, 32, 63, 65}

// sliceRunner runs each block through a slice function twice: whole and in order, then shuffled and in short pieces at
// varied offsets. Most inputs meet both the vector body and the scalar tail that way.
type sliceRunner struct {
	call     func(dst []float32, args *[3][]float32)
	arity    int
	columns  [3][]uint32
	shuffled [3][]uint32
	results  []uint32
	turn     int
	mixed    bool

	dst  []float32
	args [3][]float32
	cut  [3][]float32
}

func newSliceRunner(f any, arity int) *sliceRunner {
	r := &sliceRunner{arity: arity, dst: make([]float32, block.Size+maxOffset), results: make([]uint32, block.Size)}
	for j := range arity {
		r.columns[j], r.shuffled[j] = make([]uint32, block.Size), make([]uint32, block.Size)
		r.args[j] = make([]float32, block.Size+maxOffset)
	}
	switch f := f.(type) {
	case func(dst, x []float32):
		r.call = func(dst []float32, a *[3][]float32) { f(dst, a[0]) }
	case func(dst, x, y []float32):
		r.call = func(dst []float32, a *[3][]float32) { f(dst, a[0], a[1]) }
	case func(dst, x, y, z []float32):
		r.call = func(dst []float32, a *[3][]float32) { f(dst, a[0], a[1], a[2]) }
	}
	return r
}

// load takes in a block. How it is cut depends on the block alone, so every run gives the same result.
func (r *sliceRunner) load(b *block.Block) {
	r.mixed = b.Mixed
	for j, column := range r.columns[:r.arity] {
		if kernel.Column(column[:b.N], b, j); !r.mixed {
			block.Shuffle(r.shuffled[j][:b.N], column)
		}
	}
	r.turn = int(b.First / block.Size % 997)
}

func (r *sliceRunner) run(out, moved []uint32) {
	// A short block is padded with copies of itself, or it would never meet the vector body.
	whole := min(block.Size, (len(out)+63)&^63)
	for j := range r.arity {
		for at := 0; at < whole; at += len(out) {
			copy(block.Bytes(r.args[j][at:whole]), block.Bytes(r.columns[j][:len(out)]))
		}
	}
	copy(block.Bytes(out), block.Bytes(r.callOn(0, whole)))

	if r.mixed {
		r.runEnds(moved)
		return
	}
	for at, turn := 0, r.turn; at < len(out); turn++ {
		n, offset := min(len(out)-at, sliceLengths[turn%len(sliceLengths)]), turn*7%maxOffset
		for j := range r.arity {
			copy(block.Bytes(r.args[j][offset:]), block.Bytes(r.shuffled[j][at:at+n]))
		}
		copy(block.Bytes(r.results[at:]), block.Bytes(r.callOn(offset, n)))
		at += n
	}
	block.Unshuffle(moved, r.results[:len(out)])
}

// runEnds runs each vector of a mixed block alone, one element short.
func (r *sliceRunner) runEnds(moved []uint32) {
	for at := 0; at < len(moved); at += session.UsualLanes {
		n := min(session.UsualLanes-1, len(moved)-at)
		for j := range r.arity {
			copy(block.Bytes(r.args[j][:n]), block.Bytes(r.columns[j][at:at+n]))
		}
		copy(block.Bytes(moved[at:at+n]), block.Bytes(r.callOn(0, n)))
	}
}

func (r *sliceRunner) callOn(offset, n int) []float32 {
	dst := r.dst[offset : offset+n : offset+n]
	copy(block.Bytes(dst), block.Bytes(allUnwritten))
	for j := range r.arity {
		r.cut[j] = r.args[j][offset : offset+n : offset+n]
	}
	r.call(dst, &r.cut)
	return dst
}
