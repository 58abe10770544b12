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

// Read returns the decoded text of the file at path, which may have at most limit MiB.
func Read(path string, limit int) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return ReadFrom(f, path, limit)
}

// ReadFrom is Read for a stream, which errors call by the given name.
func ReadFrom(r io.Reader, name string, limit int) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)<<20+1))
	if err != nil {
		return "", err
	}
	if len(data) > limit<<20 {
		return "", fmt.Errorf("%s is larger than the limit of %d MiB", name, limit)
	}
	text, err := Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return text, nil
}

// A mark in the middle is left by joining files, and ^Z by DOS.
var tidy = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "", "\x1a", "")

// Decode turns UTF-8, or UTF-16 with a byte order mark, into UTF-8 whose lines end in \n. Any other byte becomes U+FFFD,
// so a file in an older encoding reads if only its comments and notes go beyond ASCII.
func Decode(data []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil || bytes.IndexByte(decoded, 0) >= 0 {
		return "", errors.New("it is not text in UTF-8, or in UTF-16 with a byte order mark; save it as UTF-8")
	}
	// What follows the mark of UTF-8 is passed on unchecked.
	return tidy.Replace(strings.ToValidUTF8(string(decoded), "\ufffd")), nil
}
