// Package observed reads files of inputs and the outputs that were seen for them.
package observed

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/textfile"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/rounding"
	"everyfloat.example/everyfloat/suites"
)

const maxMiB = 64

// Read returns the observations of a function in the file at path. Their rows are its line numbers.
func Read(path string, spec suites.Spec) ([]rounding.Observation, error) {
	text, err := textfile.Read(path, maxMiB)
	if err != nil {
		return nil, err
	}
	seen, err := parse(text, spec)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return seen, nil
}

// parse reads rows of arguments, an output and perhaps an ambient mode. Headings may come before them.
func parse(text string, spec suites.Spec) (seen []rounding.Observation, err error) {
	row, types := 0, append(slices.Clone(spec.Args), spec.Result)
	columns := make([]column, len(types))
	isValue := func(field string) bool { return looksLikeValue(field, types) }
	for line := range strings.Lines(text) {
		row++
		fields := split(line)
		if len(fields) == 0 || len(seen) == 0 && !slices.ContainsFunc(fields, isValue) {
			if len(fields) > 1 && outputHeading().MatchString(fields[0]) && inputHeading().MatchString(fields[1]) {
				return nil, fmt.Errorf("row %d: the first column is headed %s; put the arguments first, and then the output", row, fields[0])
			}
			continue
		}
		o, err := parseRow(fields, spec)
		if err != nil {
			return nil, fmt.Errorf("row %d: %w", row, err)
		}
		o.Row = row
		seen = append(seen, o)
		for i := range columns {
			columns[i].note(row, fields[i], len(types[i].Hex(0)))
		}
	}
	for i, c := range columns {
		if c.isAmbiguous(types[i]) {
			return nil, fmt.Errorf("row %d: %s may be hex or decimal: write 0x%[2]s or %[2]s.0", c.row, c.digits)
		}
		if c.mayBeSpoiltBits(types[i]) {
			return nil, fmt.Errorf("row %d: %s among hex bits may be a decimal, or bits that a spreadsheet took for one: put 0x before bits", c.shortRow, c.short)
		}
	}
	if len(seen) == 0 {
		return nil, errors.New("it has no observations: write an input and its output on each line")
	}
	return seen, nil
}

var (
	outputHeading = words.Pattern(`(?i)^(out(put)?|result|got|observed)s?$`)
	inputHeading  = words.Pattern(`(?i)^(input|in|x|arg(ument)?)s?$`)
)

// A comment is not a spreadsheet's #N/A, or the 1.#INF of an old C runtime.
var comment = regexp.MustCompile(`(?s)(^|\s)#($|[^A-Z¡¿]|[A-Z][a-z]).*`)

func split(line string) []string {
	if strings.Contains(line, "#") {
		line = comment.ReplaceAllString(line, "")
	}
	line = strings.ReplaceAll(line, "−", "-")
	// Where semicolons part the columns, a comma is a decimal point.
	if strings.Contains(line, ";") {
		line = strings.ReplaceAll(line, ",", ".")
	}
	return strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;"`, r) })
}

// looksLikeValue keeps a first row with a slip in it from being skipped as a heading.
func looksLikeValue(field string, types []suites.Type) bool {
	reads := func(t suites.Type) bool { _, err := t.Parse(field); return err == nil }
	return reads(suites.Float32) || reads(suites.Float64) || slices.ContainsFunc(types, reads) || strings.ContainsAny(field[:1], "0123456789")
}

func parseRow(fields []string, spec suites.Spec) (o rounding.Observation, err error) {
	arity := len(spec.Args)
	if len(fields) != arity+1 && len(fields) != arity+2 {
		return o, fmt.Errorf("it has %s, but %s needs %s, the output and optionally the CPU's mode",
			words.Plural(uint64(len(fields)), "column"), spec.Function, words.Plural(uint64(arity), "argument"))
	}
	for i, t := range spec.Args {
		if o.Args[i], err = t.Parse(fields[i]); err != nil {
			return o, err
		}
	}
	output, err := spec.Result.Parse(fields[arity])
	if o.Output = uint32(output); err == nil && len(fields) > arity+1 {
		o.Ambient = new(ranges.Mode)
		err = o.Ambient.UnmarshalText([]byte(fields[arity+1]))
	}
	return o, err
}

// column is how one column is written. Plain digits are read as bits if they are as many, but a column of decimals reaches so many
// without its writer meaning anything by it.
type column struct {
	row              int    // of the first field that could be either
	digits           string // that field
	shortRow         int    // of the first field that a spreadsheet may have made of bits, as 1 of 0001
	short            string
	hasHex, hasOther bool
	hasDecimal       bool
}

func (c *column) note(row int, field string, digits int) {
	switch {
	case len(field) != digits || strings.Trim(field, "0123456789abcdefABCDEF") != "":
		c.hasOther = true
		if (len(field) > digits || strings.Trim(field, "0123456789") != "") && !number.IsSpreadsheetScientific(field) {
			c.hasDecimal = true
		} else if c.shortRow == 0 && strings.Trim(field, "0") != "" {
			c.shortRow, c.short = row, field
		}
	case field[0] == '0' || strings.Trim(field, "0123456789") != "":
		c.hasHex = true
	case c.row == 0:
		c.row, c.digits = row, field
	}
}

func (c column) mayBeSpoiltBits(t suites.Type) bool {
	return c.shortRow > 0 && c.hasHex && !c.hasDecimal && number.Of(t).IsFloat()
}

func (c column) isAmbiguous(t suites.Type) bool {
	switch t {
	case suites.Float32, suites.Float16, suites.BFloat16, suites.E4M3, suites.E5M2:
		return c.row > 0 && c.hasOther
	case suites.Int32, suites.Uint32:
		return c.row > 0 && (c.hasOther || !c.hasHex)
	}
	return false // a float64's bits have 16 digits, and no 16.16 value has eight
}
