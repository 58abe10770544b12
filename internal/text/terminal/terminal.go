// Package terminal keeps control characters in paths, names and other programs' text from acting on a terminal.
package terminal

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/kballard/go-shellquote"
)

// first returns the length of the first character of text, and whether it must be escaped. Newlines and tabs lay text out.
func first(text string) (size int, harmful bool) {
	c, size := utf8.DecodeRuneInString(text)
	return size, c == utf8.RuneError && size == 1 || unicode.IsControl(c) && c != '\n' && c != '\t'
}

// Escape shows a control character as \u001b, which leaves the meaning of JSON as it is, and a byte that is not UTF-8 as \x9b.
func Escape(text string) string {
	var shown strings.Builder
	for text != "" {
		size, harmful := first(text)
		switch c, _ := utf8.DecodeRuneInString(text); {
		case !harmful:
			shown.WriteString(text[:size])
		case c == utf8.RuneError:
			fmt.Fprintf(&shown, `\x%02x`, text[0])
		default:
			fmt.Fprintf(&shown, `\u%04x`, c)
		}
		text = text[size:]
	}
	return shown.String()
}

// Command joins words into a command line that needs no escaping. A word with control characters is written as
// $'a\033b', which bash, zsh and ksh read.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = shellquote.Join(word); Escape(word) == word {
			continue
		}
		text := []byte("$'")
		for _, c := range []byte(word) {
			if c < ' ' || c > '~' || c == '\'' || c == '\\' {
				text = fmt.Appendf(text, `\%03o`, c)
			} else {
				text = append(text, c)
			}
		}
		quoted[i] = string(text) + "'"
	}
	return strings.Join(quoted, " ")
}

type writer struct {
	sync.Mutex // since a file may be written from several goroutines
	to         io.Writer
	held       string // the start of a character that a write ended in
}

// Escaping returns a writer that passes on text as Escape shows it. The text should end in a newline.
func Escaping(to io.Writer) io.Writer { return &writer{to: to} }

// Raw returns the writer under one that Escaping made, for what is not text.
func Raw(w io.Writer) io.Writer {
	if escaping, ok := w.(*writer); ok {
		return escaping.to
	}
	return w
}

func (w *writer) Write(data []byte) (int, error) {
	w.Lock()
	defer w.Unlock()
	text := w.held + string(data)
	end := 0
	for end < len(text) && utf8.FullRuneInString(text[end:]) {
		size, _ := first(text[end:])
		end += size
	}
	w.held = text[end:]
	if _, err := io.WriteString(w.to, Escape(text[:end])); err != nil {
		return 0, err
	}
	return len(data), nil
}
