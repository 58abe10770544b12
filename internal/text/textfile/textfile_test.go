package textfile

import (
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

func TestEveryWayOfSavingReadsTheSame(t *testing.T) {
	for name, data := range saved {
		if text, err := Decode([]byte(data)); err != nil || text != "x é\ny\n" {
			t.Errorf("%s: got %q, %v", name, text, err)
		}
	}
}

func TestAnOlderEncodingKeepsItsASCII(t *testing.T) {
	for _, data := range []string{"1,caf\xe9,2\r\n", "\xef\xbb\xbf1,caf\xe9,2\r\n"} {
		if text, err := Decode([]byte(data)); err != nil || text != "1,caf\ufffd,2\n" {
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
		if _, err := ReadFrom(strings.NewReader(data), "f", 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, data := range saved {
		f.Add([]byte(data))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if text, err := Decode(data); err == nil && (!utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00")) {
			t.Errorf("%q became %q", data, text)
		}
	})
}
