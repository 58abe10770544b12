package vectors

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/number"
)

// CoreMathMark starts a comment that names the function of the lines below it. It makes a file a .wc whatever it is called.
const CoreMathMark = "# everyfloat .wc of"

// noteMark keeps the function that a line names, if it is such a comment. A spreadsheet may have padded it.
func (p *parser) noteMark(number int, line string) {
	if rest, ok := strings.CutPrefix(line, CoreMathMark); ok {
		p.marks = append(p.marks, sighting{number, strings.TrimFunc(rest, isFiller)})
	}
}

// markAbove returns the function that the nearest mark above a line names.
func (p *parser) markAbove(line int) (name string, ok bool) {
	for len(p.marks) > 1 && p.marks[1].line < line { // lines are read in order
		p.marks = p.marks[1:]
	}
	if len(p.marks) == 0 || p.marks[0].line > line {
		return "", false
	}
	return p.marks[0].text, true
}

// payloadNaN is how a file of values gives a NaN's bits, as in C's nan(0x12).
var payloadNaN = regexp.MustCompile(`^([-+]?s?nan)\((0x[0-9a-f]+)\)$`)

// readNumber is the format's Read, and also takes a NaN with a payload.
func readNumber(f *number.Format, text string, notation number.Notation) (number.Reading, error) {
	var parts []string
	if strings.HasSuffix(text, ")") {
		parts = payloadNaN.FindStringSubmatch(text)
	}
	if parts == nil || !f.IsFloat() {
		return f.Read(text, notation)
	}
	r, err := f.Read(parts[1], notation)
	quiet := uint64(1) << (f.Precision - 2)
	switch payload, tooLong := strconv.ParseUint(parts[2], 0, 64); {
	case tooLong != nil || payload >= quiet:
		return r, fmt.Errorf("%s %w %s", text, number.ErrRange, f.Name)
	case payload > 0: // without one, snan needs the payload that it has
		r.Bits = r.Bits&^(quiet-1) | payload
	}
	if err == nil && !math.IsNaN(f.Value(r.Bits)) { // E4M3 has only one payload
		return r, fmt.Errorf("%s %w %s", text, number.ErrRange, f.Name)
	}
	return r, err
}
