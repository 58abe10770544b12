// Package textfile reads text as editors, shells and spreadsheets save it.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	errNotText = errors.New("it is not text in UTF-8, or in UTF-16 with a byte order mark; save it as UTF-8")
	errNotJSON = errors.New("not an everyfloat result: it is not a JSON object; write one with --format json")
)

// Read returns the decoded text of the file at path, which may have at most limit MiB.
func Read(path string, limit int) (string, error) { return readFile(path, limit, false) }

// ReadResult is Read for JSON that everyfloat wrote. Its limits are high, so other text is refused by how it starts.
func ReadResult(path string, limit int) (string, error) { return readFile(path, limit, true) }

// ReadFrom is Read for a stream, which errors call by the given name.
func ReadFrom(r io.Reader, name string, limit int) (string, error) {
	return read(r, name, limit, false)
}

func tooLarge(name string, limit int) error {
	return fmt.Errorf("%s is larger than the limit of %d MiB", name, limit)
}

func readFile(path string, limit int, isJSON bool) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() > int64(limit)<<20 {
		return "", tooLarge(path, limit)
	}
	return read(f, path, limit, isJSON)
}

// A mark in the middle is left by joining files, and ^Z by DOS.
var tidy = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "", "\x1a", "")

// read turns UTF-8, or UTF-16 with a byte order mark, into UTF-8 whose lines end in \n. Any other byte becomes U+FFFD,
// so a file in an older encoding reads if only its comments and notes go beyond ASCII. It stops at the first piece that
// shows the stream to be something else.
func read(r io.Reader, name string, limit int, isJSON bool) (string, error) {
	limited := &io.LimitedReader{R: r, N: int64(limit)<<20 + 1}
	decoded := transform.NewReader(limited, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	var pieces [][]byte
	for {
		piece, err := io.ReadAll(io.LimitReader(decoded, 1<<20))
		start := bytes.TrimLeft(piece, " \t\r\n\ufeff")
		switch {
		case err != nil:
			return "", err
		case bytes.IndexByte(piece, 0) >= 0:
			return "", fmt.Errorf("%s: %w", name, errNotText)
		case isJSON && pieces == nil && !bytes.HasPrefix(start, []byte("{")):
			return "", fmt.Errorf("%s: %w", name, errNotJSON)
		case limited.N == 0:
			return "", tooLarge(name, limit)
		case len(piece) == 0:
			// What follows the mark of UTF-8 is passed on unchecked.
			return tidy.Replace(strings.ToValidUTF8(string(bytes.Join(pieces, nil)), "\ufffd")), nil
		}
		pieces = append(pieces, piece)
	}
}
