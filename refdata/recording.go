package refdata

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"

	"everyfloat.example/everyfloat/internal/chunk"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// Recording is an open recording. It serves one goroutine.
type Recording struct {
	name     string
	file     io.ReaderAt
	closer   io.Closer
	header   Header
	suite    *suites.Suite
	checksum string
	chunks   []stored
	coverage ranges.Set

	// A sweep goes back and forth between x and -x, so each mode has a decoder for either sign.
	readers [4][2]reader
	payload []byte
}

type reader struct {
	decoder *chunk.Decoder
	loaded  *stored
	// The interval of the chunk that was last read, and how many inputs come before it.
	interval int
	before   uint64
}

// Header says what the recording holds.
func (r *Recording) Header() Header { return r.header }

// Coverage returns the inputs that were recorded.
func (r *Recording) Coverage() ranges.Set { return r.coverage }

// Checksum returns the SHA-256 at the end of the file, in hex.
func (r *Recording) Checksum() string { return r.checksum }

// Blocks returns the bounds of the chunks, each of which has one digest in a file of digests.
func (r *Recording) Blocks() []ranges.Interval {
	blocks := make([]ranges.Interval, len(r.chunks))
	for i, c := range r.chunks {
		blocks[i] = c.inputs.Bounds()
	}
	return blocks
}

// Close closes the file, if Open opened it.
func (r *Recording) Close() error {
	if r.closer == nil {
		return nil
	}
	return r.closer.Close()
}

func (r *Recording) find(index uint64, mode ranges.Mode) (*stored, *storedPart, error) {
	at := sort.Search(len(r.chunks), func(i int) bool { return r.chunks[i].inputs.Bounds().Hi > index })
	column := slices.Index(r.header.Modes, mode)
	if at == len(r.chunks) || column < 0 || !r.chunks[at].inputs.Contains(index) {
		return nil, nil, fmt.Errorf("%s has no output for input %08x in mode %s", r.name, index, mode)
	}
	return &r.chunks[at], &r.chunks[at].parts[column], nil
}

// Read fills dst with the outputs for the indexes from first on. Every output has been checked against its checksum.
func (r *Recording) Read(dst []uint32, first uint64, mode ranges.Mode) error {
	if r.header.DigestsOnly {
		return fmt.Errorf("%s holds only digests, not outputs", r.name)
	}
	for len(dst) > 0 {
		c, part, err := r.find(first, mode)
		if err != nil {
			return err
		}
		reader := &r.readers[mode][first>>31&1]
		if err := r.load(reader, c, part, mode); err != nil {
			return r.damaged(fmt.Errorf("the chunk of %s: %w", c.inputs.Bounds(), err))
		}
		v := reader.seek(first)
		n := min(uint64(len(dst)), v.Hi-first)
		if err := reader.decoder.Read(dst[:n], int(reader.before+first-v.Lo)); err != nil {
			return r.damaged(fmt.Errorf("the chunk of %s: %w", c.inputs.Bounds(), err))
		}
		dst, first = dst[n:], first+n
	}
	return nil
}

// seek moves to the interval that holds index.
func (r *reader) seek(index uint64) ranges.Interval {
	inputs := r.loaded.inputs
	if index < inputs[r.interval].Lo {
		r.interval, r.before = 0, 0
	}
	for ; index >= inputs[r.interval].Hi; r.interval++ {
		r.before += inputs[r.interval].Count()
	}
	return inputs[r.interval]
}

func (r *Recording) load(into *reader, c *stored, part *storedPart, mode ranges.Mode) error {
	if into.loaded == c {
		return nil
	}
	if *into = (reader{decoder: into.decoder}); into.decoder == nil {
		into.decoder = chunk.NewDecoder(r.suite)
	}
	whole, err := r.withPayload(part, r.payload)
	if err != nil {
		return err
	}
	r.payload = whole.Payload
	if err := into.decoder.Load(whole, c.inputs, mode); err != nil {
		return err
	}
	into.loaded = c
	return nil
}

func (r *Recording) withPayload(part *storedPart, buffer []byte) (chunk.Part, error) {
	whole := part.Part
	if whole.Payload = slices.Grow(buffer[:0], int(part.length))[:part.length]; part.length == 0 {
		return whole, nil
	}
	_, err := r.file.ReadAt(whole.Payload, int64(part.offset))
	return whole, err
}

// Digest returns the XXH3 hash of the little-endian outputs of one whole block, from a file of digests.
func (r *Recording) Digest(inputs ranges.Set, mode ranges.Mode) (uint64, error) {
	if !r.header.DigestsOnly || len(inputs) == 0 {
		return 0, errors.New("only a file of digests has digests, and only for inputs")
	}
	c, part, err := r.find(inputs[0].Lo, mode)
	if err != nil {
		return 0, err
	}
	if !slices.Equal(c.inputs, inputs) {
		return 0, fmt.Errorf("%s has a digest for the whole block %s, and none for %s", r.name, c.inputs.Bounds(), inputs)
	}
	return part.Digest, nil
}
