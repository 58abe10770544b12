package refdata

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/klauspost/compress/zstd"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// ErrNotRecording is the error for a file that does not begin as recordings do.
var ErrNotRecording = errors.New("not an everyfloat recording")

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
	r := &Recording{name: name, file: file}
	prefix := make([]byte, prefixSize)
	n, err := file.ReadAt(prefix, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if !bytes.HasPrefix(prefix, []byte(magic)) {
		return nil, fmt.Errorf("%s: %w", name, ErrNotRecording)
	}
	if n < prefixSize || size < int64(prefixSize+trailerSize) {
		return nil, r.damaged(errors.New("it is truncated"))
	}
	if version := binary.LittleEndian.Uint32(prefix[len(magic):]); version > formatVersion {
		return nil, fmt.Errorf("%s has format %d, and this release reads up to %d; upgrade everyfloat", name, version, formatVersion)
	}
	if err := r.readIndex(size); err != nil {
		return nil, r.damaged(err)
	}
	if r.suite, err = suites.FromSpec(r.header.Suite); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return r, nil
}

func (r *Recording) damaged(cause error) error { return fmt.Errorf("%s is damaged: %w", r.name, cause) }

func (r *Recording) readIndex(size int64) error {
	indexEnd := size - trailerSize
	trailer := make([]byte, trailerSize)
	if _, err := io.ReadFull(io.NewSectionReader(r.file, indexEnd, trailerSize), trailer); err != nil {
		return err
	}
	hash := sha256.New()
	if _, err := io.Copy(hash, io.NewSectionReader(r.file, 0, size-sha256.Size)); err != nil {
		return err
	}
	if !bytes.Equal(hash.Sum(nil), trailer[8:]) {
		return errors.New("its checksum is wrong, so it was truncated or altered")
	}
	r.checksum = hex.EncodeToString(trailer[8:])

	indexStart := binary.LittleEndian.Uint64(trailer)
	if indexStart < uint64(prefixSize) || indexStart > uint64(indexEnd) {
		return errIndex
	}
	z, err := zstd.NewReader(io.NewSectionReader(r.file, int64(indexStart), indexEnd-int64(indexStart)),
		zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxIndexSize))
	if err != nil {
		return err
	}
	defer z.Close()
	index, err := io.ReadAll(io.LimitReader(z, maxIndexSize+1))
	if err != nil || len(index) > maxIndexSize {
		return errIndex
	}
	fields := indexReader{rest: index}
	if err := json.Unmarshal(fields.take(int(fields.number(2, maxIndexSize))), &r.header); err != nil {
		return fmt.Errorf("its header is malformed: %w", err)
	}
	if modes := r.header.Modes; len(modes) == 0 || !slices.IsSorted(modes) || len(slices.Compact(slices.Clone(modes))) != len(modes) {
		return errors.New("its modes are missing or out of order")
	}
	if r.chunks, err = fields.chunks(r.header, indexStart); err != nil {
		return err
	}
	for _, c := range r.chunks {
		r.coverage = append(r.coverage, c.inputs...)
	}
	r.coverage = ranges.NewSet(r.coverage...)
	return nil
}
