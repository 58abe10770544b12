// Package vectors reads files of test vectors, and runs them on a source.
package vectors

import (
	"cmp"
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
	notes        []string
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

	// If hasTolerance, the file allows a result so many steps from want.
	hasTolerance bool
	tolerance    float32

	hasSignals         bool
	required, optional block.Flags
}

const errnoFlags = block.EDOM | block.ERANGE

// A lineFormat is known by the start of its cases, and reads each alone.
type lineFormat struct {
	name   string
	starts *regexp.Regexp
	read   func(p *parser, line string) (draft, error)
	other  func(line string) error // returns nil for another line that belongs to the format
}

var lineFormats = []lineFormat{armFormat, glibcFormat, libcTestFormat}

type parser struct {
	File
	numbers
	askedType suites.Type              // of the names that give none; may be empty
	text      string                   // in lower case, without comments
	asked     *suites.Suite            // by the user; may be nil
	function  *suites.Suite            // of the cases that name none
	byName    map[string]*suites.Suite // nil for a name that was not found
	previous  map[string]string        // the keys of the last line of an Arm file
	marks     []sighting               // the comments that name a function, as CoreMathMark does

	remarks            remarks
	digitsMayBeDecimal bool // since neither the format nor another cell says that they are bits

	foreign     map[string]bool // whether a name that was not found is a real function's
	slips       map[string]bool
	foreignName string   // such a name in the file's own
	lacked      []string // those that were skipped
}

// Parse reads the decoded text of a file. If function is nil, the file or its name must give one. A file
// has no cases only if they are all for other types or functions. A name such as asin is in the type t, unless that is empty.
func Parse(name, text string, function *suites.Suite, t suites.Type) (*File, error) {
	if strings.Count(text, "\n") > maxLines {
		return nil, fmt.Errorf("%s has more than the limit of %s lines", name, words.Count(maxLines))
	}
	p := &parser{File: File{name: name}, asked: function, function: function, byName: map[string]*suites.Suite{}, foreign: map[string]bool{}, slips: map[string]bool{}}
	p.askedType = t
	p.smallBits = p.mayBeSmall(text)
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
	p.skipFloat64Header()
	slices.SortStableFunc(p.skipped, func(a, b Skip) int { return cmp.Compare(a.FirstLine, b.FirstLine) })
	if len(p.cases) == 0 && !p.skipped.areForOthers() {
		return nil, p.skipped.noUsableCase(name)
	}
	if !p.digitsMayBeDecimal {
		p.remarks[alsoDecimal].lines = 0
	}
	if p.notes = p.remarks.notes(); p.lacked != nil {
		p.notes = append(p.notes, "everyfloat lacks "+words.List(p.lacked))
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
		var c draft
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
			} else if !started && !errors.Is(err, skipRandom) && !strings.Contains(line, "0x") && !strings.Contains(line, "op1") { // else it is a damaged case
				err = skipHeading
			}
		}
		if err := p.take(number, &c, err); err != nil {
			return err
		}
	}
	return nil
}

// take keeps a line's case, counts the line as skipped, or returns its error with its place.
func (p *parser) take(line int, c *draft, err error) error {
	if err == nil {
		c.line = int32(line)
		p.cases = append(p.cases, c.cases()...)
		p.remarks.add(line, c)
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
