// Package efr lays out the bytes of a recording: a prefix, payloads, an index and a trailer. Package refdata gives them
// their meaning.
package efr

import (
	"encoding/binary"
	"errors"

	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/ranges"
)

const (
	magic         = "\x89EFR\r\n\x1a\n" // spoilt by any transfer in text mode
	formatVersion = 1
	prefixSize    = len(magic) + 4
	trailerSize   = 8 + 32 // the index's offset, and the SHA-256 of all before it

	// These bound what a file can make a reader allocate.
	maxIndexSize = 32 << 20
	maxChunks    = 1 << 16
	maxIntervals = 1 << 20

	sparseFlag = 0x80
)

// Stored is a chunk as the index has it.
type Stored struct {
	Inputs ranges.Set
	Parts  []StoredPart
}

// StoredPart is a part without its payload.
type StoredPart struct {
	chunk.Part
	offset, length uint64 // of the payload in the file
}

func (s Stored) appendTo(index []byte, previousEnd uint64) []byte {
	index = binary.AppendUvarint(index, uint64(len(s.Inputs)))
	for _, v := range s.Inputs {
		index = binary.AppendUvarint(binary.AppendUvarint(index, v.Lo-previousEnd), v.Count())
		previousEnd = v.Hi
	}
	for _, p := range s.Parts {
		tag := byte(p.Predictor)
		if p.Sparse {
			tag |= sparseFlag
		}
		switch index = append(index, tag); p.Predictor {
		case chunk.Digest:
			index = binary.LittleEndian.AppendUint64(index, p.Digest)
		case chunk.Ramp:
			index = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(index, p.First), p.Step)
		default:
			index = binary.LittleEndian.AppendUint32(index, p.First)
			index = binary.AppendUvarint(binary.AppendUvarint(index, p.offset), p.length)
			for _, sum := range p.Checksums {
				index = binary.LittleEndian.AppendUint32(index, sum)
			}
		}
	}
	return index
}

var errIndex = errors.New("its index is malformed")

// indexReader reads fields until one is missing or out of bounds, and zeros from then on.
type indexReader struct {
	rest []byte
	bad  bool
}

func (r *indexReader) take(n int) []byte {
	if r.bad = r.bad || n > len(r.rest); r.bad {
		return make([]byte, 8)
	}
	field := r.rest[:n]
	r.rest = r.rest[n:]
	return field
}

func (r *indexReader) word() uint32 { return binary.LittleEndian.Uint32(r.take(4)) }

func (r *indexReader) number(least, most uint64) uint64 {
	n, used := binary.Uvarint(r.rest)
	if r.bad = r.bad || used <= 0 || n < least || n > most; r.bad {
		return 0
	}
	r.rest = r.rest[used:]
	return n
}

// Shape is what a header says of the chunks that follow it.
type Shape struct {
	Inputs      uint64 // of the suite
	Modes       int
	DigestsOnly bool
}

// chunks reads the rest of the index. Payloads lie before payloadEnd.
func (r *indexReader) chunks(h Shape, payloadEnd uint64) ([]Stored, error) {
	var all []Stored
	var end, intervals uint64
	for len(r.rest) > 0 && !r.bad {
		var s Stored
		for i := range r.number(1, maxIntervals-intervals) {
			lo := end + r.number(min(i, 1), h.Inputs-end)
			if end = lo + r.number(1, min(chunk.MaxInputs, h.Inputs-lo)); r.bad {
				break
			}
			s.Inputs = append(s.Inputs, ranges.Interval{Lo: lo, Hi: end})
		}
		intervals += uint64(len(s.Inputs))
		if s.Inputs.Count() > chunk.MaxInputs || len(all) == maxChunks {
			return nil, errIndex
		}
		s.Parts = make([]StoredPart, h.Modes)
		for i := range s.Parts {
			s.Parts[i] = r.part(int(s.Inputs.Count()), payloadEnd)
			r.bad = r.bad || (s.Parts[i].Predictor == chunk.Digest) != h.DigestsOnly
		}
		all = append(all, s)
	}
	if r.bad {
		return nil, errIndex
	}
	return all, nil
}

func (r *indexReader) part(inputs int, payloadEnd uint64) (p StoredPart) {
	tag := r.take(1)[0]
	switch p.Predictor, p.Sparse = chunk.Predictor(tag&^sparseFlag), tag&sparseFlag != 0; p.Predictor {
	case chunk.Digest:
		p.Digest = binary.LittleEndian.Uint64(r.take(8))
	case chunk.Ramp:
		p.First, p.Step = r.word(), r.word()
	case chunk.Previous, chunk.Slope, chunk.Oracle:
		p.First, p.offset = r.word(), r.number(uint64(prefixSize), payloadEnd)
		p.length = r.number(1, min(chunk.MaxPayload, payloadEnd-p.offset))
		for range chunk.Pages(inputs) {
			p.Checksums = append(p.Checksums, r.word())
		}
	default:
		r.bad = true
	}
	return p
}
