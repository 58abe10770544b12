package checkpoint

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"everyfloat.example/everyfloat/runner"
)

const (
	magic     = "everyfloat checkpoint "
	firstLine = magic + "1\n"
	frameSize = 4 + 8 // a record's length and its XXH3
	maxRecord = 256 << 20

	// A kill loses nothing that was appended; a power cut loses about this much.
	syncEvery = 5 * time.Second
)

// A journal is a file of records that only grows at its end, so a torn or failed write cannot harm earlier ones.
type journal struct {
	file   *os.File
	size   int64 // of the file
	end    int64 // of the last good record that was read or written
	synced time.Time
}

func openJournal(path string, writable bool) (*journal, error) {
	flag := os.O_RDONLY
	if writable {
		flag = os.O_RDWR | os.O_CREATE
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return nil, storage(err)
		}
	}
	file, err := os.OpenFile(path, flag, 0o666)
	if err != nil {
		return nil, storage(err)
	}
	j := &journal{file: file, synced: time.Now()}
	if err := j.readFirstLine(); err != nil {
		file.Close()
		return nil, err
	}
	return j, nil
}

func (j *journal) readFirstLine() error {
	info, err := j.file.Stat()
	if err != nil {
		return storage(err)
	}
	line := make([]byte, len(firstLine))
	if _, err := j.file.ReadAt(line, 0); err != nil && !errors.Is(err, io.EOF) {
		return storage(err)
	}
	j.size = info.Size()
	switch text := string(bytes.TrimRight(line, "\x00")); {
	case text == firstLine:
		j.end = int64(len(firstLine))
	case strings.HasPrefix(firstLine, text): // torn before its first record
	case strings.HasPrefix(text, magic):
		return fmt.Errorf("%w: it is in the format of another release", runner.ErrCannotResume)
	default:
		return fmt.Errorf("%w: it is not a checkpoint", runner.ErrCannotResume)
	}
	return nil
}

// next returns the next record, or io.EOF at the end or at one that is torn.
func (j *journal) next() ([]byte, error) {
	var frame [frameSize]byte
	if j.end == 0 || j.end+frameSize > j.size {
		return nil, io.EOF
	}
	if _, err := j.file.ReadAt(frame[:], j.end); err != nil {
		return nil, storage(err)
	}
	length := int64(binary.LittleEndian.Uint32(frame[:]))
	if length == 0 || length > min(maxRecord, j.size-j.end-frameSize) {
		return nil, io.EOF
	}
	record := make([]byte, length)
	if _, err := j.file.ReadAt(record, j.end+frameSize); err != nil {
		return nil, storage(err)
	}
	if xxh3.Hash(record) != binary.LittleEndian.Uint64(frame[4:]) {
		return nil, io.EOF
	}
	j.end += frameSize + length
	return record, nil
}

func appendFramed(to, record []byte) []byte {
	to = binary.LittleEndian.AppendUint32(to, uint32(len(record)))
	return append(binary.LittleEndian.AppendUint64(to, xxh3.Hash(record)), record...)
}

// add appends a record after the last good one. All records must have been read.
func (j *journal) add(record []byte) error {
	if j.size > j.end {
		if err := j.file.Truncate(j.end); err != nil {
			return storage(err)
		}
	}
	var data []byte
	if j.end == 0 {
		data = []byte(firstLine)
	}
	data = appendFramed(data, record)
	j.size = j.end + int64(len(data))
	if _, err := j.file.WriteAt(data, j.end); err != nil {
		return storage(err)
	}
	if j.end = j.size; time.Since(j.synced) < syncEvery {
		return nil
	}
	return j.sync()
}

func (j *journal) sync() error {
	err := j.file.Sync()
	j.synced = time.Now()
	return storage(err)
}

func (j *journal) Close() error { return j.file.Close() }

// refusal names the checkpoint in an error that refuses it.
func refusal(path string, err error) error {
	if errors.Is(err, runner.ErrCannotResume) {
		return fmt.Errorf("checkpoint %s: %w", path, err)
	}
	return err
}
