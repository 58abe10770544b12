package wire

import (
	"encoding/binary"
	"math/bits"
	"os"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

var le = binary.LittleEndian

// requestHead is the bytes of a request's modes, count and first index.
const requestHead = 16

// Modes is a set of rounding modes, a bit for each.
type Modes uint32

// ModesOf returns the set of the listed modes.
func ModesOf(list []ranges.Mode) (set Modes) {
	for _, m := range list {
		set |= 1 << m
	}
	return set
}

func (set Modes) list() (list []ranges.Mode) {
	for _, m := range ranges.AllModes() {
		if set>>m&1 != 0 {
			list = append(list, m)
		}
	}
	return list
}

// MaxCount returns the most inputs in a request for these modes, of a worker with this batch. It is a power of two.
func (m Modes) MaxCount(batch int) int {
	return 1 << (bits.Len(uint(max(MaxCount, batch/max(bits.OnesCount32(uint32(m)), 1)))) - 1)
}

// AppendRequest appends the frame that asks for a prepared block, which may be as long as [Modes.MaxCount].
func AppendRequest(dst []byte, b *block.Block, modes Modes, types []suites.Type, indexes bool) []byte {
	tag := List
	if b.Args == nil {
		tag = Span
	}
	wide := wideAmong(types)
	return AppendFrame(dst, tag, func(dst []byte) []byte {
		dst = le.AppendUint64(le.AppendUint32(le.AppendUint32(dst, uint32(modes)), uint32(b.N)), b.First)
		for i := range b.Args {
			for j := range types {
				if wide[j] {
					dst = le.AppendUint64(dst, b.Args[i][j])
				} else {
					dst = le.AppendUint32(dst, uint32(b.Args[i][j]))
				}
			}
		}
		for i := 0; indexes && i < len(b.Args); i++ {
			dst = le.AppendUint64(dst, b.Index(i))
		}
		return dst
	})
}

// request is a [Span] or [List] frame as a worker reads it.
type request struct {
	batch int
	block.Block
	modes Modes

	args    []block.Args
	indexes []uint64
}

func (r *request) parse(tag Tag, payload []byte, spec suites.Spec, indexes bool) error {
	if len(payload) < requestHead {
		return Violation("a request has only %d bytes", len(payload))
	}
	count := le.Uint32(payload[4:])
	r.modes, r.Block = Modes(le.Uint32(payload)), block.Block{N: int(count), First: le.Uint64(payload[8:])}
	if payload = payload[requestHead:]; count < 1 || count > uint32(r.modes.MaxCount(r.batch)) || r.modes < 1 || r.modes > 15 || r.First >= spec.Size {
		return Violation("a request's modes, count or first input is out of range")
	}
	if tag == Span {
		if !spec.IndexIsArgument() && !isOfPairs(spec) || r.First+uint64(count) > spec.Size {
			return Violation("%s has no such run of inputs", spec)
		}
		return nil
	}
	each := 0
	for _, t := range spec.Args {
		each += width(t)
	}
	if indexes {
		each += 8
	}
	if len(payload) != each*r.N {
		return Violation("a list of %d inputs has %d bytes, not %d", r.N, len(payload), each*r.N)
	}
	r.args, r.indexes = r.args[:0], r.indexes[:0]
	wide := wideAmong(spec.Args)
	for range r.N {
		var args block.Args
		for j := range spec.Args {
			if wide[j] {
				args[j], payload = le.Uint64(payload), payload[8:]
			} else {
				args[j], payload = uint64(le.Uint32(payload)), payload[4:]
			}
		}
		r.args = append(r.args, args)
	}
	for r.Args = r.args; len(payload) > 0; payload = payload[8:] {
		r.indexes = append(r.indexes, le.Uint64(payload))
	}
	for i := len(r.indexes); i < r.N && spec.IndexIsArgument(); i++ {
		r.indexes = append(r.indexes, r.args[i][0])
	}
	for i := len(r.indexes); i < r.N && isOfPairs(spec); i++ {
		r.indexes = append(r.indexes, pairIndex(&r.args[i]))
	}
	if n := len(r.indexes); n > 0 && r.indexes[n-1]-r.First != uint64(n-1) {
		r.Indexes = r.indexes
	}
	return nil
}

func width(t suites.Type) int { return max(number.Of(t).Bits/8, 4) }

// isOfPairs reports whether each index is two arguments of 16 bits.
func isOfPairs(spec suites.Spec) bool { return spec.Mapping == block.Pairs }

func pairIndex(args *block.Args) uint64 { return args[0]<<16 | args[1] }

// AsSpan returns a block without its arguments if a [Span] can stand for them, and otherwise the block itself.
func AsSpan(b *block.Block, spec suites.Spec) *block.Block {
	if b.Mixed || !isOfPairs(spec) {
		return b
	}
	for i := range b.Args {
		if pairIndex(&b.Args[i]) != b.First+uint64(i) {
			return b
		}
	}
	return &block.Block{First: b.First, N: b.N}
}

// wideAmong reports which arguments take 8 bytes.
func wideAmong(types []suites.Type) (wide [3]bool) {
	for j, t := range types {
		wide[j] = width(t) == 8
	}
	return wide
}

// part returns the block of up to size inputs that starts at the request's at'th.
func (r *request) part(at, size int) *block.Block {
	b := &block.Block{First: r.Index(at), N: min(size, r.N-at)}
	if r.Args != nil {
		b.Args = r.Args[at : at+b.N]
	}
	if r.Indexes != nil {
		b.Indexes = r.Indexes[at : at+b.N]
	}
	return b
}

// Answer is the payload of an [Outputs] or [Twins] frame.
type Answer struct {
	Modes        Modes
	Count        int
	Flags, Twins bool
	Payload      []byte
}

// Shared is memory that holds the payloads of a worker's answers, since a pipe costs as much as a fast function.
type Shared struct {
	File   *os.File
	Memory []byte
	// Token is the text at its start, by which a worker knows that its descriptor 3 is this memory.
	Token string
}

func (a *Answer) bytesPerMode() int {
	each := 4
	if a.Flags {
		each++
	}
	if a.Twins {
		each += 4
	}
	return each * a.Count
}

// Size returns the length that the payload must have.
func (a *Answer) Size() int { return a.bytesPerMode() * bits.OnesCount32(uint32(a.Modes)) }

// Take copies into out the answers from the at'th on, as many as out holds.
func (a *Answer) Take(at int, out *block.Outputs) {
	a.eachColumn(at, out, func(payload, column []byte) { copy(column, payload) })
	out.HasMoved = a.Twins
}

func (a *Answer) put(at int, out *block.Outputs) {
	a.eachColumn(at, out, func(payload, column []byte) { copy(payload, column) })
}

func (a *Answer) eachColumn(at int, out *block.Outputs, move func(payload, column []byte)) {
	rest := a.Payload
	next := func(size int, column []byte) {
		move(rest[size*at:size*a.Count], column)
		rest = rest[size*a.Count:]
	}
	for m := range out.Bits {
		if a.Modes>>m&1 == 0 {
			continue
		}
		if next(4, block.Bytes(out.Bits[m])); a.Flags {
			next(1, out.Flags[m])
		}
		if a.Twins {
			next(4, block.Bytes(out.Moved[m]))
		}
	}
}
