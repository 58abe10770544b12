package efr

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"

	"github.com/klauspost/compress/zstd"

	"everyfloat.example/everyfloat/internal/recording/chunk"
)

// Writer writes a recording from its chunks.
type Writer struct {
	to      io.Writer
	hash    hash.Hash
	written uint64
	modes   int

	index             []byte
	payloads          map[[sha256.Size]byte]uint64 // where each is, so that none is stored twice
	end               uint64
	chunks, intervals int
}

// NewWriter starts a recording on to. The header is a refdata.Header, which has so many modes.
func NewWriter(to io.Writer, h any, modes int) (*Writer, error) {
	header, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
	w := &Writer{to: to, hash: sha256.New(), modes: modes, payloads: map[[sha256.Size]byte]uint64{}}
	w.index = append(binary.AppendUvarint(nil, uint64(len(header))), header...)
	return w, w.write(binary.LittleEndian.AppendUint32([]byte(magic), formatVersion))
}

// Fits returns an error if a recording cannot hold so many inputs in each mode.
func Fits(inputs uint64) error {
	if most := uint64(maxChunks) * chunk.MaxInputs / 2; inputs > most {
		return fmt.Errorf("a recording holds at most %d inputs a mode, not %d; record fewer", most, inputs)
	}
	return nil
}

func (w *Writer) write(data []byte) error {
	w.hash.Write(data)
	w.written += uint64(len(data))
	_, err := w.to.Write(data)
	return err
}

// Add appends a chunk, whose inputs must lie above all before it.
func (w *Writer) Add(c chunk.Chunk) error {
	if len(c.Inputs) == 0 || c.Inputs[0].Lo < w.end || len(c.Parts) != w.modes {
		return fmt.Errorf("the chunk of %s is empty, out of order or in other modes", c.Inputs)
	}
	s := Stored{Inputs: c.Inputs}
	for _, part := range c.Parts {
		p := StoredPart{Part: part, length: uint64(len(part.Payload))}
		if p.length > 0 {
			key := sha256.Sum256(part.Payload)
			if p.offset = w.payloads[key]; p.offset == 0 {
				p.offset, w.payloads[key] = w.written, w.written
				if err := w.write(part.Payload); err != nil {
					return err
				}
			}
		}
		s.Parts = append(s.Parts, p)
	}
	w.index, w.end = s.appendTo(w.index, w.end), c.Inputs.Bounds().Hi
	w.chunks, w.intervals = w.chunks+1, w.intervals+len(c.Inputs)
	if w.chunks > maxChunks || w.intervals > maxIntervals || len(w.index) > maxIndexSize {
		return errors.New("the inputs are too many or too scattered for one recording; record fewer ranges")
	}
	return nil
}

// Close ends the recording. Without it the file cannot be read.
func (w *Writer) Close() error {
	z, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedBetterCompression))
	if err != nil {
		return err
	}
	if err := w.write(binary.LittleEndian.AppendUint64(z.EncodeAll(w.index, nil), w.written)); err != nil {
		return err
	}
	return w.write(w.hash.Sum(nil))
}
