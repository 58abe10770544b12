package refdata

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/recording/efr"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// ErrNotRecording is the error for a file that does not begin as recordings do.
var ErrNotRecording = efr.ErrNotRecording

// Open opens the recording at path, and checks that no byte of it has changed.
func Open(path string) (*Recording, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := f.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a regular file", path)
	}
	var r *Recording
	if err == nil {
		r, err = Load(path, f, info.Size())
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	r.closer = f
	return r, nil
}

// Load is [Open] for the size bytes of file. Errors call it name.
func Load(name string, file io.ReaderAt, size int64) (*Recording, error) {
	r := new(Recording)
	r.file = sealed.Of(r)
	*r.file = efr.File{Name: name, Bytes: file}
	if err := r.file.ReadIndex(size, r.readHeader); err != nil {
		return nil, err
	}
	var err error
	if r.suite, err = suites.FromSpec(r.header.Suite); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, c := range r.file.Chunks {
		r.coverage = append(r.coverage, c.Inputs...)
	}
	r.coverage = ranges.NewSet(r.coverage...)
	return r, nil
}

func (r *Recording) readHeader(text []byte) (efr.Shape, error) {
	h := &r.header
	if err := json.Unmarshal(text, h); err != nil {
		return efr.Shape{}, fmt.Errorf("its header is malformed: %w", err)
	}
	if len(h.Modes) == 0 || !slices.IsSorted(h.Modes) || len(slices.Compact(slices.Clone(h.Modes))) != len(h.Modes) {
		return efr.Shape{}, errors.New("its modes are missing or out of order")
	}
	return efr.Shape{Inputs: h.Suite.Size, Modes: len(h.Modes), DigestsOnly: h.DigestsOnly}, nil
}
