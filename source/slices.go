package source

import (
	"slices"
	"unsafe"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/session"
)

const (
	// unwritten fills dst before a call, so that a lane left alone cannot pass for a NaN, or for an earlier result. Its low
	// bits are no NaN of a small format either.
	unwritten = 0x5eadbeef
	maxOffset = 16
)

// sliceLengths are taken in turn. They lie on both sides of the usual vector widths and unrollings.
var sliceLengths = []int{1, 33, 2, 7, 3, 64, 4, 15, 5, 129, 8, 6, 9, 31, 16, 257, 17, 32, 63, 65}

// sliceRunner runs each block through a slice function twice: whole and in order, then shuffled and in short pieces at
// varied offsets. Most inputs meet both the vector body and the scalar tail that way.
type sliceRunner struct {
	function sliceFunc
	arity    int
	columns  [3][]uint32
	shuffled [3][]uint32
	results  []uint32
	turn     int
	mixed    bool
}

// newSliceRunner returns nil unless f takes slices of floats.
func newSliceRunner(f any, arity int) *sliceRunner {
	for _, try := range []func(any) sliceFunc{
		typedSlices[float32, float32], typedSlices[uint16, uint16], typedSlices[uint8, uint8],
		typedSlices[float32, uint16], typedSlices[float32, uint8], typedSlices[uint16, float32], typedSlices[uint8, float32],
	} {
		if function := try(f); function != nil {
			r := &sliceRunner{function: function, arity: arity, results: make([]uint32, block.Size)}
			for j := range arity {
				r.columns[j], r.shuffled[j] = make([]uint32, block.Size), make([]uint32, block.Size)
			}
			return r
		}
	}
	return nil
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
			r.function.put(j, at, r.columns[j][:min(len(out), whole-at)])
		}
	}
	r.function.call(out, 0, whole)

	if r.mixed {
		r.runEnds(moved)
		return
	}
	for at, turn := 0, r.turn; at < len(out); turn++ {
		n, offset := min(len(out)-at, sliceLengths[turn%len(sliceLengths)]), turn*7%maxOffset
		for j := range r.arity {
			r.function.put(j, offset, r.shuffled[j][at:at+n])
		}
		r.function.call(r.results[at:at+n], offset, n)
		at += n
	}
	block.Unshuffle(moved, r.results[:len(out)])
}

// runEnds runs each vector of a mixed block alone, one element short.
func (r *sliceRunner) runEnds(moved []uint32) {
	for at := 0; at < len(moved); at += session.UsualLanes {
		n := min(session.UsualLanes-1, len(moved)-at)
		for j := range r.arity {
			r.function.put(j, 0, r.columns[j][at:at+n])
		}
		r.function.call(moved[at:at+n], 0, n)
	}
}

// A sliceFunc is a user's function with the memory that it is called on.
type sliceFunc interface {
	// put stores values of the j'th argument from an offset on.
	put(j, offset int, values []uint32)
	// call runs the function on n elements from an offset on, and gives as many results as out holds.
	call(out []uint32, offset, n int)
}

type slicesOf[A, R result] struct {
	f              func(dst []R, x, y, z []A)
	args           [3][]A
	dst, unwritten []R
}

func typedSlices[A, R result](f any) sliceFunc {
	var call func(dst []R, x, y, z []A)
	switch f := f.(type) {
	case func([]R, []A):
		call = func(dst []R, x, _, _ []A) { f(dst, x) }
	case func([]R, []A, []A):
		call = func(dst []R, x, y, _ []A) { f(dst, x, y) }
	case func([]R, []A, []A, []A):
		call = f
	default:
		return nil
	}
	s := &slicesOf[A, R]{f: call, dst: make([]R, block.Size+maxOffset), unwritten: make([]R, block.Size)}
	for j := range s.args {
		s.args[j] = make([]A, block.Size+maxOffset)
	}
	fromWords(s.unwritten, slices.Repeat([]uint32{unwritten}, block.Size))
	return s
}

func (s *slicesOf[A, R]) put(j, offset int, values []uint32) { fromWords(s.args[j][offset:], values) }

func (s *slicesOf[A, R]) call(out []uint32, offset, n int) {
	end := offset + n
	dst := s.dst[offset:end:end]
	copy(dst, s.unwritten)
	s.f(dst, s.args[0][offset:end:end], s.args[1][offset:end:end], s.args[2][offset:end:end])
	if unsafe.Sizeof(dst[0]) == 4 {
		copy(out, asWords(dst))
		return
	}
	for i, value := range dst[:len(out)] {
		out[i] = uint32(value)
	}
}

func fromWords[T result](dst []T, words []uint32) {
	if dst = dst[:len(words)]; unsafe.Sizeof(dst[0]) == 4 {
		copy(asWords(dst), words)
		return
	}
	for i, word := range words {
		dst[i] = T(word)
	}
}

// asWords returns the memory of values of 32 bits.
func asWords[T result](values []T) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}
