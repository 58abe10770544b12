// Package wire is the protocol between everyfloat and a worker, with its serving end. docs/workers.md defines it.
package wire

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
)

// Version is the protocol's version, which a worker gives in its greeting.
const Version = 1

const (
	greetingPrefix = "everyfloat worker "

	// MaxCount is the most inputs in one request, unless the worker asks for larger batches.
	MaxCount = 1 << 16
	// MaxBatch is the largest batch that it may ask for, which is a whole task.
	MaxBatch = 1 << 20
	// MaxText is the largest frame that is not outputs. An Open may list a million inputs.
	MaxText = 64 << 20
)

// Tag says what a frame holds.
type Tag string

// The frames that everyfloat sends.
const (
	Open Tag = "OPEN" // the function and its settings
	Span Tag = "SPAN" // a run of inputs
	List Tag = "LIST" // explicit arguments
)

// The frames that a worker sends.
const (
	Info    Tag = "INFO" // what it opened
	Outputs Tag = "OUTS"
	Twins   Tag = "TWIN" // outputs, and the outputs with each input in another lane
	Lacks   Tag = "LACK" // it has no such function
	Failed  Tag = "FAIL"
	Control Tag = "CTRL" // the function changed the control register
	Aborted Tag = "ABRT" // the function panicked, threw or trapped
)

// ViolationError says that the other end does not keep to the protocol.
type ViolationError string

func (e ViolationError) Error() string { return string(e) }

// Violation returns a [ViolationError].
func Violation(format string, args ...any) error { return ViolationError(fmt.Sprintf(format, args...)) }

// Greet writes a worker's first line.
func Greet(w io.Writer) error {
	_, err := fmt.Fprintf(w, "%s%d\n", greetingPrefix, Version)
	return err
}

// AppendFrame appends a frame to dst. Payload appends the frame's contents.
func AppendFrame(dst []byte, tag Tag, payload func([]byte) []byte) []byte {
	dst = append(append(dst, tag...), 0, 0, 0, 0)
	start := len(dst)
	dst = payload(dst)
	binary.LittleEndian.PutUint32(dst[start-4:], uint32(len(dst)-start))
	return append(dst, tag...)
}

// TextFrame returns a frame that holds text.
func TextFrame(tag Tag, text string) []byte {
	return AppendFrame(nil, tag, func(dst []byte) []byte { return append(dst, text...) })
}

// Reader reads frames. It tells text that strayed into the stream from a stream that ended.
type Reader struct{ in *bufio.Reader }

// NewReader returns a reader of r. Large payloads bypass its small buffer.
func NewReader(r io.Reader) *Reader { return &Reader{bufio.NewReaderSize(r, 512)} }

// Greeting reads a worker's first line.
func (r *Reader) Greeting() error {
	var line []byte
	for len(line) < len(greetingPrefix)+10 {
		c, err := r.in.ReadByte()
		if err != nil {
			return err
		}
		if c == '\n' && len(line) > len(greetingPrefix) {
			break
		}
		if line = append(line, c); len(line) <= len(greetingPrefix) && c != greetingPrefix[len(line)-1] {
			return r.stray(line, "its greeting")
		}
	}
	switch version := string(line[len(greetingPrefix):]); {
	case strings.HasSuffix(version, "\r"):
		return Violation("its greeting ends in CR LF, so its standard output is a terminal or in text mode; it must be binary")
	case version != fmt.Sprint(Version):
		return Violation("it speaks version %q of the protocol, and this everyfloat speaks version %d", version, Version)
	}
	return nil
}

// SkipToGreeting passes over whatever a program printed before it became a worker.
func (r *Reader) SkipToGreeting() {
	for {
		if next, err := r.in.Peek(len(greetingPrefix)); err != nil || string(next) == greetingPrefix {
			return
		}
		_, _ = r.in.Discard(1) // it cannot fail on what is buffered
	}
}

// stray describes bytes that do not belong, with what has arrived after them.
func (r *Reader) stray(read []byte, expected string) error {
	more, _ := r.in.Peek(min(r.in.Buffered(), 60)) // it cannot fail on what is buffered
	text := string(read) + string(more)
	if line, _, ended := strings.Cut(text, "\n"); ended && line != "" {
		text = line
	}
	return Violation("it wrote %q on standard output in place of %s; text must go to standard error", text, expected)
}

// Header reads the start of a frame, which must have one of the given tags.
func (r *Reader) Header(allowed ...Tag) (Tag, int64, error) {
	var header [8]byte
	var found Tag
	// Each byte is judged as it comes, or a stray line of three characters would be waited on for ever.
	for n := 1; n <= 4; n++ {
		var err error
		if header[n-1], err = r.in.ReadByte(); err != nil {
			return "", 0, err
		}
		found = ""
		for _, tag := range allowed {
			if string(tag[:n]) == string(header[:n]) {
				found = tag
			}
		}
		if found == "" {
			return "", 0, r.stray(header[:n], "the frame "+string(allowed[0]))
		}
	}
	_, err := io.ReadFull(r.in, header[4:])
	return found, int64(binary.LittleEndian.Uint32(header[4:])), err
}

// Payload fills dst with the rest of a frame, and checks that the frame ends there.
func (r *Reader) Payload(tag Tag, dst []byte) error {
	var end [4]byte
	for _, part := range [][]byte{dst, end[:]} {
		if _, err := io.ReadFull(r.in, part); err != nil {
			return err
		}
	}
	if string(end[:]) != string(tag) {
		return Violation("its frame %s does not end where its length says: it is short, or text on standard output got into it", tag)
	}
	return nil
}

// Bytes reads the rest of a frame that is not outputs.
func (r *Reader) Bytes(tag Tag, length int64) ([]byte, error) {
	if length > MaxText {
		return nil, Violation("its frame %s claims %d bytes, and the limit is %d", tag, length, MaxText)
	}
	payload := make([]byte, length)
	return payload, r.Payload(tag, payload)
}
