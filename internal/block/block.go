// Package block holds the buffers that pass between a suite, a source and the runner.
package block

import (
	"iter"
	"unsafe"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// Size is the most inputs in a block: enough to hide the cost of crossing into C, and few enough that both sides'
// outputs in four modes stay in the second-level cache.
const Size = 4096

// Args is the bits of a function's arguments, each in the low end of a word. Unused ones are 0.
type Args = [3]uint64

// Block is from 1 to [Size] inputs, in rising order of index.
type Block struct {
	First   uint64
	N       int
	Indexes []uint64 // nil for a run of N indexes from First
	Args    []Args   // nil for a run whose one argument is its index
	// Mixed says that Args are unlike values in lanes chosen for them. They have no indexes or order. If a source gives
	// Moved for them, that is each vector run without its last lane, which meets the code for the end of a slice.
	Mixed bool
	// Ignored is flags that no call of the block needs to raise, and any may. A source need not report them.
	Ignored Flags
}

// Index returns the index of the i'th input.
func (b *Block) Index(i int) uint64 {
	if b.Indexes != nil {
		return b.Indexes[i]
	}
	return b.First + uint64(i)
}

// ArgsAt returns the arguments of the i'th input.
func (b *Block) ArgsAt(i int) Args {
	if b.Args != nil {
		return b.Args[i]
	}
	return Args{b.First + uint64(i)}
}

// shortestRun is the length from which an interval is worth a block of its own.
const shortestRun = 64

// Cut yields the blocks that cover set, without their arguments. Runs end at multiples of [Size], and short intervals
// are gathered into lists. A block is valid until the next is yielded.
func Cut(set ranges.Set) iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		var b Block
		var list []uint64
		flush := func() bool {
			if len(list) == 0 {
				return true
			}
			b, list = Block{First: list[0], N: len(list), Indexes: list}, list[:0]
			return yield(&b)
		}
		for _, v := range set {
			if (v.Count() >= shortestRun || len(list)+shortestRun > Size) && !flush() {
				return
			}
			for at := v.Lo; at < v.Hi; {
				if v.Count() < shortestRun {
					list = append(list, at)
					at++
					continue
				}
				n := min(v.Hi-at, Size-at%Size)
				if b = (Block{First: at, N: int(n)}); !yield(&b) {
					return
				}
				at += n
			}
		}
		flush()
	}
}

// Unwritten is stored where a function will write a result, before each call. As a float32 it is 7296735.5, which is no
// sine and no integer, and as an integer it is no exponent and no sign.
const Unwritten = 0x4adeadbf

// UnwrittenSmall is the same for a result of 16 bits. In either format it lies between 1 and 2.
const UnwrittenSmall = 0x3fc1

// UnwrittenIn returns the one of those that suits a result's format.
func UnwrittenIn(f *number.Format) uint32 {
	if f.IsSmall() {
		return UnwrittenSmall
	}
	return Unwritten
}

// Trim clears all but the low bits of each word, and reports whether any of the others was set.
func Trim(words []uint32, bits int) bool {
	if bits >= 32 {
		return false
	}
	mask := uint64(1<<bits-1) * 0x1_00000001
	var all uint64
	for ; len(words) >= 8; words = words[8:] {
		w := (*[4]uint64)(unsafe.Pointer(&words[0]))
		all |= w[0] | w[1] | w[2] | w[3]
		w[0], w[1], w[2], w[3] = w[0]&mask, w[1]&mask, w[2]&mask, w[3]&mask
	}
	for i, w := range words {
		all, words[i] = all|uint64(w), w&uint32(mask)
	}
	return all&^mask != 0
}

// Flags is what one call signalled. The five exceptions have Berkeley TestFloat's values.
type Flags = uint8

// The IEEE 754 exceptions, and the two values that C's math library gives errno.
const (
	Inexact Flags = 1 << iota
	Underflow
	Overflow
	DivideByZero
	Invalid
	EDOM
	ERANGE
)

// Outputs is what a source gives for a block. The caller owns the buffers, and each has the block's length.
// The arrays are indexed by mode; a source fills only the modes asked for.
type Outputs struct {
	Bits [4][]uint32

	// Residual is (|true value| - |Bits[Nearest]|) in ULP. A source that sets HasResidual has filled both, whichever
	// modes were asked for.
	Residual    []float32
	HasResidual bool

	// Moved is the answers with each input at another place in the slice or vector. Only sources that take many
	// inputs at once set HasMoved.
	Moved    [4][]uint32
	HasMoved bool

	Flags [4][]Flags // filled when the request asks for flags

	// Upper is nil unless the oracle left an input undecided. Then each true value lies from the one here to the one in
	// Upper, which is the same for the other inputs. Where only the one here is NaN, nothing is known.
	Upper *Outputs

	ownMoved [4][]uint32
	ownUpper *Outputs
}

// NewOutputs returns buffers for the largest block.
func NewOutputs() *Outputs { return NewOutputsFor(Size) }

// NewOutputsFor returns buffers for n inputs, which only a source that takes longer blocks needs.
func NewOutputsFor(n int) *Outputs {
	out := &Outputs{Residual: make([]float32, n)}
	for m := range out.Bits {
		out.Bits[m] = make([]uint32, n)
		out.Moved[m] = make([]uint32, n)
		out.Flags[m] = make([]Flags, n)
	}
	out.ownMoved = out.Moved
	return out
}

// Reset readies the buffers for a block of n inputs.
func (o *Outputs) Reset(n int) {
	o.Residual, o.HasResidual, o.HasMoved, o.Upper = o.Residual[:n], false, false, nil
	for m := range o.Bits {
		o.Bits[m], o.Moved[m], o.Flags[m] = o.Bits[m][:n], o.ownMoved[m][:n], o.Flags[m][:n]
	}
}

// BeginUpper makes Upper a copy of the nearest results and their residuals.
func (o *Outputs) BeginUpper() {
	if o.ownUpper == nil {
		o.ownUpper = NewOutputsFor(cap(o.Residual))
	}
	o.Upper = o.ownUpper
	o.Upper.Reset(len(o.Residual))
	copy(o.Upper.Bits[ranges.Nearest], o.Bits[ranges.Nearest])
	copy(o.Upper.Residual, o.Residual)
}

// Undecided reports whether the oracle left the i'th result undecided in a mode that was asked for.
func (o *Outputs) Undecided(m ranges.Mode, i int) bool {
	return o.Upper != nil && o.Upper.Bits[m][i] != o.Bits[m][i]
}

// NoneMoved makes Moved the same as Bits in a mode, without a copy, until the next reset.
func (o *Outputs) NoneMoved(m ranges.Mode) { o.Moved[m] = o.Bits[m] }

// Bytes returns the memory of words, which is little-endian on every supported CPU.
func Bytes[T Flags | uint32 | float32 | Args](words []T) []byte {
	var one T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), len(words)*int(unsafe.Sizeof(one)))
}
