package vectors

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/suites"
)

// evidence is how a list writes its numbers. Some can be read in two ways, and only the rest of the file says which.
type evidence struct {
	line            int // being read
	inputs, results forms

	point, comma sighting // as a decimal mark
	maybeGrouped sighting // "1,234"
	splitDecimal sighting // 0,5 read as an argument and a result
	otherRows    bool     // rows that cannot be one number with a decimal comma
}

// forms is the first sighting of each way to write a value.
type forms struct {
	bits, decimal sighting
	either        sighting // "16777216"
	whole         sighting // "1", which is also what a spreadsheet leaves of 00000001
	scientific    sighting // "3.00E+10", which it leaves of 3e000010
	bare          sighting // bits with no 0x before them
}

type sighting struct {
	line int
	text string
}

func (e *evidence) see(s *sighting, text string) {
	if s.line == 0 {
		*s = sighting{e.line, text}
	}
}

var (
	grouped      = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)
	commaDecimal = regexp.MustCompile(`^[-+]?\d{1,7}(,\d+)?(e[-+]?\d+)?$`)
)

func (e *evidence) noteRow(mayBeOneNumber bool, cells []string) {
	if e.otherRows {
		return
	}
	text := strings.Join(cells, ",")
	if e.otherRows = !mayBeOneNumber || !commaDecimal.MatchString(text); len(cells) == 2 {
		e.see(&e.splitDecimal, text)
	}
}

// noting wraps a reader of numbers, so that it takes decimal commas and notes the forms that it meets.
func (t *table) noting(f *forms, read reader) reader {
	return func(text string, kind suites.Type) (number.Reading, error) {
		_, isBits := number.Of(kind).ParseBits(text)
		switch unsigned := strings.TrimLeft(text, "+-"); {
		case t.format != listFormat:
		case isBits:
			if x, err := strconv.ParseFloat(text, 32); err == nil && x != 0 && text[0] != '0' {
				t.see(&f.either, text)
			} else if strings.Trim(text, "0") != "" {
				t.see(&f.bits, text)
			}
			if !strings.HasPrefix(text, "0x") && strings.Trim(text, "0") != "" {
				t.see(&f.bare, text)
			}
		case !startsLikeNumber(text) && !strings.Contains(text, "float") || strings.Trim(text, "0") == "":
		case strings.Trim(text, "0123456789") == "":
			t.see(&f.whole, text)
		default:
			form := &f.decimal
			if number.IsSpreadsheetScientific(text) {
				form = &f.scientific
			}
			if t.see(form, text); strings.Contains(text, ".") && startsLikeNumber(text) && !strings.HasPrefix(unsigned, "0x") {
				t.see(&t.point, text)
			}
		}
		if strings.Count(text, ",") == 1 && !strings.Contains(text, ".") {
			if grouped.MatchString(text) {
				t.see(&t.maybeGrouped, text)
			} else {
				t.see(&t.comma, text)
			}
			text = strings.Replace(text, ",", ".", 1)
		}
		if t.julia {
			text = asJulia(text)
		}
		return read(text, kind)
	}
}

// doubt returns the line of a number that the file leaves open.
func (e *evidence) doubt() (int, error) {
	switch {
	case e.splitDecimal.line > 0 && !e.otherRows:
		return e.splitDecimal.line, fmt.Errorf(
			"%q could be an argument and its result, or one number with a decimal comma; add the header x,expected or use decimal points",
			e.splitDecimal.text)
	case e.maybeGrouped.line > 0 && e.comma.line == 0:
		return e.maybeGrouped.line, fmt.Errorf("the comma in %q could mark decimals or thousands; write a point, or no mark", e.maybeGrouped.text)
	case e.comma.line > 0 && e.point.line > 0:
		return e.point.line, fmt.Errorf("%q has a point and %q on line %d has a comma; use one decimal mark", e.point.text, e.comma.text, e.comma.line)
	}
	for _, f := range []forms{e.inputs, e.results} {
		switch {
		case f.either.line > 0 && f.bits.line == 0 && f.decimal.line+f.whole.line+f.scientific.line > 0:
			return f.either.line, fmt.Errorf("%q could be hex bits or a decimal; put 0x before bits, or a point in a decimal", f.either.text)
		case f.scientific.line > 0 && f.bare.line > 0 && f.decimal.line == 0:
			return f.scientific.line, fmt.Errorf(
				"%q among hex bits could be a decimal, or bits that a spreadsheet took for one; put 0x before bits", f.scientific.text)
		case f.whole.line > 0 && f.bits.line > 0 && f.decimal.line+f.scientific.line == 0:
			return f.whole.line, fmt.Errorf(
				"%q among hex bits could be a decimal, or bits that lost their zeros; write all their digits, or a point in a decimal", f.whole.text)
		}
	}
	return 0, nil
}
