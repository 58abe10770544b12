package efr

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/zstd"

	"everyfloat.example/everyfloat/internal/recording/chunk"
)

// ErrNotRecording is refdata.ErrNotRecording.
var ErrNotRecording = errors.New("not an everyfloat recording")

// File is a stored recording. [File.ReadIndex] fills in all but its name and bytes.
type File struct {
	Name     string
	Bytes    io.ReaderAt
	Checksum string
	Chunks   []Stored
}

// Damaged returns the error for a file that is not as it was written.
func (f *File) Damaged(cause error) error { return fmt.Errorf("%s is damaged: %w", f.Name, cause) }

// ReadIndex checks that none of the file's size bytes has changed, passes its header to readHeader, and lists its chunks.
func (f *File) ReadIndex(size int64, readHeader func([]byte) (Shape, error)) error {
	if err := f.checkPrefix(size); err != nil {
		return err
	}
	index, payloadEnd, err := f.index(size)
	if err != nil {
		return f.Damaged(err)
	}
	fields := indexReader{rest: index}
	shape, err := readHeader(fields.take(int(fields.number(2, maxIndexSize))))
	if err == nil {
		f.Chunks, err = fields.chunks(shape, payloadEnd)
	}
	if err != nil {
		return f.Damaged(err)
	}
	return nil
}

func (f *File) checkPrefix(size int64) error {
	prefix := make([]byte, prefixSize)
	n, err := f.Bytes.ReadAt(prefix, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if !bytes.HasPrefix(prefix, []byte(magic)) {
		return fmt.Errorf("%s: %w", f.Name, ErrNotRecording)
	}
	if n < prefixSize || size < int64(prefixSize+trailerSize) {
		return f.Damaged(errors.New("it is truncated; copy or record it again"))
	}
	if version := binary.LittleEndian.Uint32(prefix[len(magic):]); version > formatVersion {
		return fmt.Errorf("%s has format %d, and this release reads up to %d; upgrade everyfloat", f.Name, version, formatVersion)
	}
	return nil
}

// index checks the whole file, and returns its index unpacked, and where that began.
func (f *File) index(size int64) (index []byte, start uint64, err error) {
	end := size - trailerSize
	trailer := make([]byte, trailerSize)
	if _, err := io.ReadFull(io.NewSectionReader(f.Bytes, end, trailerSize), trailer); err != nil {
		return nil, 0, err
	}
	hash := sha256.New()
	if _, err := io.Copy(hash, io.NewSectionReader(f.Bytes, 0, size-sha256.Size)); err != nil {
		return nil, 0, err
	}
	if !bytes.Equal(hash.Sum(nil), trailer[8:]) {
		return nil, 0, errors.New("its checksum is wrong, so it was truncated or altered; copy or record it again")
	}
	f.Checksum = hex.EncodeToString(trailer[8:])

	if start = binary.LittleEndian.Uint64(trailer); start < uint64(prefixSize) || start > uint64(end) {
		return nil, 0, errIndex
	}
	z, err := zstd.NewReader(io.NewSectionReader(f.Bytes, int64(start), end-int64(start)),
		zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxIndexSize))
	if err != nil {
		return nil, 0, err
	}
	defer z.Close()
	if index, err = io.ReadAll(io.LimitReader(z, maxIndexSize+1)); err != nil || len(index) > maxIndexSize {
		return nil, 0, errIndex
	}
	return index, start, nil
}

// WithPayload returns a part with its payload, read into buffer if that has room.
func (f *File) WithPayload(part *StoredPart, buffer []byte) (chunk.Part, error) {
	whole := part.Part
	if whole.Payload = slices.Grow(buffer[:0], int(part.length))[:part.length]; part.length == 0 {
		return whole, nil
	}
	_, err := f.Bytes.ReadAt(whole.Payload, int64(part.offset))
	return whole, err
}
