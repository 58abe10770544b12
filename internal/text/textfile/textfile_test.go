package textfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

var saved = map[string]string{
	"UTF-8":           "x é\ny\n",
	"a mark and CRLF": "\xef\xbb\xbfx é\r\ny\r\n",
	"CR":              "x é\ry\r",
	"^Z":              "x é\r\ny\r\n\x1a",
	"UTF-16LE":        "\xff\xfex\x00 \x00\xe9\x00\r\x00\n\x00y\x00\n\x00",
	"UTF-16BE":        "\xfe\xff\x00x\x00 \x00\xe9\x00\n\x00y\x00\n",
	"joined files":    "\xef\xbb\xbfx é\n\xef\xbb\xbfy\n",
}

func decode(data string) (string, error) { return ReadFrom(strings.NewReader(data), "f", 1) }

func TestEveryWayOfSavingReadsTheSame(t *testing.T) {
	for name, data := range saved {
		if text, err := decode(data); err != nil || text != "x é\ny\n" {
			t.Errorf("%s: got %q, %v", name, text, err)
		}
	}
}

func TestAnOlderEncodingKeepsItsASCII(t *testing.T) {
	for _, data := range []string{"1,caf\xe9,2\r\n", "\xef\xbb\xbf1,caf\xe9,2\r\n"} {
		if text, err := decode(data); err != nil || text != "1,caf\ufffd,2\n" {
			t.Errorf("%q became %q, %v", data, text, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for data, want := range map[string]string{
		"PK\x03\x04\x00\x00":         "f: it is not text",
		"x\x00\n\x00":                "save it as UTF-8",
		strings.Repeat("x", 1<<20+1): "f is larger than the limit of 1 MiB",
	} {
		if _, err := decode(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// endless repeats a byte, and counts how many it gave.
type endless struct {
	fill byte
	read int
}

func (e *endless) Read(into []byte) (int, error) {
	for i := range into {
		into[i] = e.fill
	}
	e.read += len(into)
	return len(into), nil
}

func TestAWrongStreamIsRefusedLongBeforeTheLimit(t *testing.T) {
	for fill, want := range map[byte]error{0: errNotText, 'y': errNotJSON} {
		stream := &endless{fill: fill}
		if _, err := read(stream, "f", 64, fill == 'y'); !errors.Is(err, want) || stream.read > 2<<20 {
			t.Errorf("%q: got %v after %d bytes", fill, err, stream.read)
		}
	}
}

// Reading this file would show first that it is not text.
func TestALargeFileIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	if err := os.WriteFile(path, make([]byte, 1<<20+1), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(path, 1); err == nil || !strings.Contains(err.Error(), "larger than the limit") {
		t.Errorf("got %v", err)
	}
}

func TestALetterMayLieAcrossTwoPieces(t *testing.T) {
	want := "\n{" + strings.Repeat("€", 1<<19)
	if got, err := read(strings.NewReader("\ufeff"+want), "f", 2, true); err != nil || got != want {
		t.Errorf("got %d bytes of %d, %v", len(got), len(want), err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, data := range saved {
		f.Add([]byte(data))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if text, err := decode(string(data)); err == nil && (!utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00")) {
			t.Errorf("%q became %q", data, text)
		}
	})
}
