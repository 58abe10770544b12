// Package textfile reads text as editors, shells and spreadsheets save it.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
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

// Decode turns UTF-8, UTF-16 or Windows-1252, with any line ends, into UTF-8 whose lines end in \n.
func Decode(data []byte) (string, error) {
	unmarked := unicode.UTF8
	switch {
	case len(data) >= 2 && data[0] != 0 && data[1] == 0:
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case len(data) >= 2 && data[0] == 0 && data[1] != 0:
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case !utf8.Valid(data):
		unmarked = charmap.Windows1252
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unmarked.NewDecoder()), data)
	if err != nil || bytes.IndexByte(decoded, 0) >= 0 {
		return "", errors.New("it is not text in UTF-8 or UTF-16")
	}
	// What follows the mark of UTF-8 is passed on unchecked.
	return tidy.Replace(strings.ToValidUTF8(string(decoded), "\ufffd")), nil
}
