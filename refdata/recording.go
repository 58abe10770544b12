package refdata

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"

	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/internal/recording/efr"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// Recording is an open recording. It serves one goroutine.
type Recording struct {
	stored
	file     *efr.File // what stored holds
	closer   io.Closer
	header   Header
	suite    *suites.Suite
	coverage ranges.Set

	// A sweep goes back and forth between x and -x, so each mode has a decoder for either sign.
	readers [4][2]reader
	payload []byte
}

type stored = sealed.Box[efr.File]

type reader struct {
	decoder *chunk.Decoder
	loaded  *efr.Stored
	// The interval of the chunk that was last read, and how many inputs come before it.
	interval int
	before   uint64
}

// Header says what the recording holds.
func (r *Recording) Header() Header { return r.header }

// Coverage returns the inputs that were recorded.
func (r *Recording) Coverage() ranges.Set { return r.coverage }

// Checksum returns the SHA-256 at the end of the file, in hex.
func (r *Recording) Checksum() string { return r.file.Checksum }

// Blocks returns the bounds of the chunks, each of which has one digest in a file of digests.
func (r *Recording) Blocks() []ranges.Interval {
	blocks := make([]ranges.Interval, len(r.file.Chunks))
	for i, c := range r.file.Chunks {
		blocks[i] = c.Inputs.Bounds()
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

func (r *Recording) find(index uint64, mode ranges.Mode) (*efr.Stored, *efr.StoredPart, error) {
	at := sort.Search(len(r.file.Chunks), func(i int) bool { return r.file.Chunks[i].Inputs.Bounds().Hi > index })
	column := slices.Index(r.header.Modes, mode)
	if at == len(r.file.Chunks) || column < 0 || !r.file.Chunks[at].Inputs.Contains(index) {
		return nil, nil, fmt.Errorf("%s has no output for input %08x in mode %s", r.file.Name, index, mode)
	}
	return &r.file.Chunks[at], &r.file.Chunks[at].Parts[column], nil
}

// Read fills dst with the outputs for the indexes from first on. Every output has been checked against its checksum.
func (r *Recording) Read(dst []uint32, first uint64, mode ranges.Mode) error {
	if r.header.DigestsOnly {
		return fmt.Errorf("%s holds only digests, not outputs", r.file.Name)
	}
	for len(dst) > 0 {
		c, part, err := r.find(first, mode)
		if err != nil {
			return err
		}
		reader := &r.readers[mode][first>>31&1]
		if err := r.load(reader, c, part, mode); err != nil {
			return r.file.Damaged(fmt.Errorf("the chunk of %s: %w", c.Inputs.Bounds(), err))
		}
		v := reader.seek(first)
		n := min(uint64(len(dst)), v.Hi-first)
		if err := reader.decoder.Read(dst[:n], int(reader.before+first-v.Lo)); err != nil {
			return r.file.Damaged(fmt.Errorf("the chunk of %s: %w", c.Inputs.Bounds(), err))
		}
		dst, first = dst[n:], first+n
	}
	return nil
}

// seek moves to the interval that holds index.
func (r *reader) seek(index uint64) ranges.Interval {
	inputs := r.loaded.Inputs
	if index < inputs[r.interval].Lo {
		r.interval, r.before = 0, 0
	}
	for ; index >= inputs[r.interval].Hi; r.interval++ {
		r.before += inputs[r.interval].Count()
	}
	return inputs[r.interval]
}

func (r *Recording) load(into *reader, c *efr.Stored, part *efr.StoredPart, mode ranges.Mode) error {
	if into.loaded == c {
		return nil
	}
	if *into = (reader{decoder: into.decoder}); into.decoder == nil {
		into.decoder = chunk.NewDecoder(r.suite)
	}
	whole, err := r.file.WithPayload(part, r.payload)
	if err != nil {
		return err
	}
	r.payload = whole.Payload
	if err := into.decoder.Load(whole, c.Inputs, mode); err != nil {
		return err
	}
	into.loaded = c
	return nil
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
	if !slices.Equal(c.Inputs, inputs) {
		return 0, fmt.Errorf("%s has a digest for the whole block %s, and none for %s", r.file.Name, c.Inputs.Bounds(), inputs)
	}
	return part.Digest, nil
}
