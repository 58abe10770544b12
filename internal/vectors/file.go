// Package vectors reads files of test vectors, and runs them on a source.
package vectors

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// MaxFileMiB and maxLines leave room for TestFloat's 6 million cases of fma.
const MaxFileMiB, maxLines, maxLineBytes = 256, 1 << 23, 4096

// File is the cases of one file.
type File struct {
	name, format string
	cases        []testCase
	skipped      skips
}

// A testCase is one call, and what the file says of it.
type testCase struct {
	suite *suites.Suite
	args  block.Args
	line  int32

	mode    ranges.Mode
	hasMode bool

	// Without an expected result, the oracle gives one.
	expected bool
	want     uint32
	also     uint32 // a second result that passes, if hasAlso
	hasAlso  bool
	anyNaN   bool // want stands for every NaN

	// If measured, the true value lies residual ULP beyond the magnitude of near.
	measured bool
	near     uint32
	residual float32

	hasSignals         bool
	required, optional block.Flags
}

const errnoFlags = block.EDOM | block.ERANGE

// Skip counts the lines that were not run for one reason.
type Skip struct {
	Reason    string `json:"reason"`
	Lines     uint64 `json:"lines"`
	FirstLine int    `json:"first_line"`
}

type skips []Skip

func (s *skips) add(line int, reason skip) {
	at := slices.IndexFunc(*s, func(old Skip) bool { return old.Reason == string(reason) })
	if at < 0 {
		at, *s = len(*s), append(*s, Skip{Reason: string(reason), FirstLine: line})
	}
	(*s)[at].Lines++
}

func (s Skip) String() string {
	if s.Lines == 1 {
		return fmt.Sprintf("line %d: %s", s.FirstLine, s.Reason)
	}
	return fmt.Sprintf("%s from line %d: %s", words.Plural(s.Lines, "line"), s.FirstLine, s.Reason)
}

func (s skips) noUsableCase(name string) error {
	text := name + " has no usable case"
	for _, reason := range s {
		text += "; skipped " + reason.String()
	}
	return errors.New(text)
}

// A skip is the error of a line that is sound, and holds no case to run.
type skip string

func (s skip) Error() string { return string(s) }

const (
	skipHeading  skip = "a title or header"
	skipType     skip = "a value that is not a float32"
	skipUnknown  skip = "not a float32 function that everyfloat has"
	skipFunction skip = "another function than --function names"
)

// A lineFormat is known by the start of its cases, and reads each alone.
type lineFormat struct {
	name   string
	starts *regexp.Regexp
	read   func(p *parser, line string) (testCase, error)
	other  func(line string) error // returns nil for another line that belongs to the format
}

var lineFormats = []lineFormat{armFormat, glibcFormat, libcTestFormat}

type parser struct {
	File
	text     string                   // in lower case, without comments
	asked    *suites.Suite            // by the user; may be nil
	function *suites.Suite            // of the cases that name none
	byName   map[string]*suites.Suite // nil for a name that was not found
	previous map[string]string        // the keys of the last line of an Arm file
}

// Parse reads the decoded text of a file. If function is nil, the file or its name must give one.
func Parse(name, text string, function *suites.Suite) (*File, error) {
	if strings.Count(text, "\n") > maxLines {
		return nil, fmt.Errorf("%s has more than the limit of %s lines", name, words.Count(maxLines))
	}
	p := &parser{File: File{name: name}, asked: function, function: function, byName: map[string]*suites.Suite{}}
	if err := p.load(text); err != nil {
		return nil, err
	}
	read := p.readTable
	if format, found := p.detect(); found {
		read = func() error { return p.readLines(format) }
	}
	if err := read(); err != nil {
		return nil, err
	}
	if len(p.cases) == 0 {
		return nil, p.skipped.noUsableCase(name)
	}
	file := p.File // a copy, so that the text can be freed
	return &file, nil
}

// headLines is how far into a file, in lines that are not comments, its first case must come.
const headLines = 200

func (p *parser) detect() (lineFormat, bool) {
	seen := 0
	for _, line := range p.lines() {
		for _, format := range lineFormats {
			if format.starts.MatchString(strings.TrimSpace(line)) {
				return format, true
			}
		}
		if !isRemark(line) {
			if seen++; seen == headLines {
				break
			}
		}
	}
	return lineFormat{}, false
}

// isRemark reports whether a line is a comment in Arm's style, which a list may have too.
func isRemark(line string) bool { return strings.ContainsAny(strings.TrimSpace(line)[:1], ";!>") }

func (p *parser) readLines(format lineFormat) error {
	p.format = format.name
	started := false
	for number, line := range p.lines() {
		var c testCase
		var err error
		switch line = strings.TrimSpace(line); {
		case isRemark(line):
			continue
		case format.starts.MatchString(line):
			started = true
			c, err = format.read(p, line)
		default:
			if err = format.other(line); err == nil {
				continue
			} else if !started && !strings.Contains(line, "0x") && !strings.Contains(line, "op1") { // else it is a damaged case
				err = skipHeading
			}
		}
		if err := p.take(number, c, err); err != nil {
			return err
		}
	}
	return nil
}

// take keeps a line's case, counts the line as skipped, or returns its error with its place.
func (p *parser) take(line int, c testCase, err error) error {
	if err == nil {
		c.line = int32(line)
		p.cases = append(p.cases, c)
	} else if reason, ok := errors.AsType[skip](err); ok {
		p.skipped.add(line, reason)
	} else {
		return p.locate(line, err)
	}
	return nil
}

func (p *parser) locate(line int, err error) error {
	return fmt.Errorf("%s, line %d: %w", p.name, line, err)
}
