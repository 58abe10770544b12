package vectors

import (
	"encoding/csv"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/suites"
)

// table reads a plain list, and the formats that are lists with conventions of their own: CORE-MATH's worst cases,
// which are never bits, NumPy's validation sets, which always are, and TestFloat's lines, which end in flags.
type table struct {
	*parser
	separator rune // a space stands for any run of white space
	header    []string
	roles     []role                   // of the header
	first     []string                 // the first row of cases
	layouts   map[*suites.Suite]layout // of the header
	julia     bool                     // printed the numbers
	evidence
}

const listFormat, coreMathFormat, testFloatFormat, numPyFormat = "list", "CORE-MATH .wc", "TestFloat", "NumPy validation set"

func (p *parser) readTable() error {
	t := &table{parser: p, separator: p.chooseSeparator(), layouts: map[*suites.Suite]layout{}, julia: juliaFloat.MatchString(p.text)}
	if p.format = listFormat; strings.EqualFold(filepath.Ext(p.name), ".wc") || p.marks != nil {
		p.format = coreMathFormat
	}
	err := t.readRows()
	if (err != nil || len(p.cases) == 0) && !t.isList() {
		return t.unknownFormat(err)
	}
	return err
}

func (t *table) readRows() error {
	start, err := t.readHead()
	if err != nil {
		return err
	}
	if t.column(toleranceRole) >= 0 {
		t.format = numPyFormat
	}
	for number, cells := range t.rows {
		c, err := draft{}, error(skipHeading)
		if number >= start && !slices.Equal(cells, t.header) { // files that were joined repeat the header
			t.line = number
			c, err = t.readRow(cells)
		}
		if err := t.take(number, &c, err); err != nil {
			return err
		}
	}
	if line, err := t.doubt(); err != nil {
		return t.locate(line, err)
	}
	t.digitsMayBeDecimal = t.format == listFormat && t.inputs.bits.line+t.results.bits.line == 0
	return nil
}

// chooseSeparator goes by the first lines with numbers. A comma comes last, since it may be a decimal one.
func (p *parser) chooseSeparator() rune {
	// Titles and comments may have any punctuation, so lines of numbers alone count first.
	var numbers, numbersAfterSemicolon, mixed []string
	for _, line := range p.lines() {
		line = strings.TrimSpace(line)
		pieces := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t,;|\"", r) })
		others := slices.DeleteFunc(slices.Clone(pieces), p.isNumber)
		switch {
		case len(others) == len(pieces):
		case len(others) == 0 && isRemark(line):
			numbersAfterSemicolon = append(numbersAfterSemicolon, line)
		case len(others) == 0:
			numbers = append(numbers, line)
		case !isRemark(line):
			mixed = append(mixed, line)
		}
		if len(numbers)+len(numbersAfterSemicolon)+len(mixed) == headLines {
			break
		}
	}
	if len(numbers)+len(numbersAfterSemicolon)+len(mixed) == 0 { // at most a header
		return separatorIn(p.text)
	}
	for _, sample := range [][]string{numbers, mixed[max(0, len(mixed)-1):], numbersAfterSemicolon} {
		if separator := separatorIn(strings.Join(sample, "\n")); separator != ' ' || len(numbers) > 0 {
			return separator
		}
	}
	return ' '
}

func separatorIn(text string) rune {
	text = strings.ReplaceAll(text, ",\t", ",")
	for _, separator := range ";|\t," {
		if strings.ContainsRune(text, separator) {
			return separator
		}
	}
	return ' '
}

// rows yields each line's cells.
func (t *table) rows(yield func(int, []string) bool) {
	for number, line := range t.lines() {
		// Where semicolons separate, one at the start is an empty cell.
		if isRemark(line) && (t.separator != ';' || strings.TrimSpace(line)[0] != ';') {
			continue
		}
		if cells := split(line, t.separator); len(cells) > 0 && !yield(number, cells) {
			return
		}
	}
}

// split returns a line's cells, without the empty ones at its end.
func split(line string, separator rune) (cells []string) {
	switch {
	case strings.Contains(line, `"`):
		r := csv.NewReader(strings.NewReader(line))
		r.Comma, r.LazyQuotes, r.TrimLeadingSpace = separator, true, separator != '\t'
		cells, _ = r.Read() // one line with lazy quotes has no errors
	case separator == ' ':
		cells = strings.Fields(line)
	default:
		cells = strings.Split(line, string(separator))
	}
	for i, cell := range cells {
		// A spreadsheet keeps bits from becoming a number with ' or ="...".
		cells[i] = strings.Trim(strings.TrimPrefix(strings.TrimSpace(cell), `="`), `"' `)
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// readHead finds the header, if there is one, and returns the line at which the cases start.
func (t *table) readHead() (start int, err error) {
	var damaged error
	for number, cells := range t.rows {
		filled := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })
		texts := slices.DeleteFunc(slices.Clone(filled), t.isNumber)
		switch {
		case len(texts) == 0, t.header != nil && len(texts) < len(filled):
			t.first = cells
			return number, damaged
		case len(texts) == len(filled) && isHeader(filled, t.separator):
			t.header, t.roles, damaged = cells, rolesOf(cells), nil
		case damaged == nil && (2*len(texts) <= len(filled) || looksDamaged(filled[0])):
			// A case with a slip of the finger must not pass for a title.
			damaged = t.locate(number, fmt.Errorf("%q is not a number; if the line is a title, start it with #", texts[0]))
		}
	}
	return maxLines + 2, damaged
}

func looksDamaged(cell string) bool {
	return startsLikeNumber(cell) && !strings.Contains(cell, " ") || spreadsheetError.MatchString(cell)
}

func (t *table) readRow(cells []string) (c draft, err error) {
	cell := func(column int) string {
		if column < 0 || column >= len(cells) {
			return ""
		}
		return cells[column]
	}
	if column := t.column(functionRole); column >= 0 {
		c.suite, err = t.named(cell(column))
	} else if name, ok := t.markAbove(t.line); ok {
		c.suite, err = t.named(name)
	} else {
		c.suite, err = t.unnamed()
	}
	if err != nil {
		return c, err
	}
	if kind := cell(t.column(typeRole)); isOtherType(kind, c.suite.Spec()) &&
		// Under another heading "half" and "double" may be kinds of case.
		(strings.ContainsAny(kind, ".0123456789") || t.header[t.column(typeRole)] == "dtype") {
		return c, notFor(c.suite)
	}
	l, err := t.layoutOf(c.suite, cells)
	if err != nil {
		return c, err
	}
	var inputs []string
	for _, column := range l.inputs {
		if inputs = append(inputs, cell(column)); cell(column) == "" {
			return c, fmt.Errorf("column %d, which holds an argument of %s, is empty", column+1, c.suite.Name())
		}
	}
	t.noteRow(t.separator == ',' && t.header == nil && len(inputs) == 1, cells)
	readInput, readWant := bitsOrValue, expectedValue
	switch t.format {
	case coreMathFormat:
		readInput, readWant = value, value
	case numPyFormat:
		readInput, readWant = shortBits, shortBits
	}
	if err := c.setArgs(inputs, t.noting(&t.inputs, readInput)); err != nil {
		return c, err
	}
	if text := cell(l.expected); text != "" {
		if err := c.setWant(text, t.noting(&t.results, readWant)); err != nil {
			return c, err
		}
		if parts := c.suite.Parts(); len(resultTypes(c.suite)) > 1 && (t.header != nil || cell(l.expected+1) == "") {
			return c, fmt.Errorf("%s has two results: give both in a file with no header, or name the one that is meant, as %s or %s",
				c.suite.Name(), parts[0].Name(), parts[1].Name())
		} else if len(resultTypes(c.suite)) > 1 {
			if err := c.setSecond(cell(l.expected+1), t.noting(&t.results, readWant)); err != nil {
				return c, err
			}
		}
	} else if t.header != nil && l.expected >= 0 {
		c.remarks[noResult] = "there is no result, so exact gives it"
	}
	if t.format == numPyFormat {
		if err := c.setTolerance(cell(t.column(toleranceRole))); err != nil {
			return c, err
		}
	}
	if name := cell(l.mode); name != "" {
		if err := c.setMode(name); err != nil {
			return c, err
		}
	}
	if text := cell(l.flags); text != "" {
		flags, err := strconv.ParseUint(strings.TrimPrefix(text, "0x"), 16, 5)
		if err != nil {
			return c, fmt.Errorf("%q is not TestFloat's flags, which are hex from 00 to 1f", text)
		}
		// TestFloat's own NaN depends on how it was built.
		c.hasSignals, c.required, c.optional, c.anyNaN = true, block.Flags(flags), errnoFlags, true
	}
	return c, nil
}

// setTolerance reads how many steps NumPy allows. It takes any NaN for a NaN.
func (c *testCase) setTolerance(text string) error {
	steps, err := strconv.ParseUint(text, 10, 24)
	if err != nil {
		return fmt.Errorf("the tolerance, %q, is not a whole number of ULP", text)
	}
	c.hasTolerance, c.tolerance, c.anyNaN = true, float32(steps), true
	return nil
}

// byPosition lays out a row that has no header: arguments, then perhaps the result, and then TestFloat's flags.
func (t *table) byPosition(suite *suites.Suite, cells []string) (layout, error) {
	margin, arity := slices.IndexFunc(t.first, func(cell string) bool { return cell != "" }), len(suite.Spec().Args)
	l := layout{expected: margin + arity, mode: -1, flags: -1}
	for i := range arity {
		l.inputs = append(l.inputs, margin+i)
	}
	if len(cells) <= margin || strings.Join(cells[:margin], "") != "" {
		return l, errors.New("its values do not start in the column where those of the first case do")
	}
	results := len(resultTypes(suite))
	if first := t.first[margin:]; results == 1 && len(first) == arity+2 && len(first[arity+1]) <= 2 && isTestFloat(suite, first) {
		t.format, l.flags = testFloatFormat, margin+arity+1
		if len(cells) != len(t.first) || !isTestFloat(suite, cells[margin:]) {
			return l, fmt.Errorf("a TestFloat line for %s is %d words of hex bits, and then the flags", suite.Name(), arity+1)
		}
	} else if len(first) == arity+2 && len(cells) == len(t.first) && isFloat64Bits(cells[margin]) && isFloat64Bits(cells[margin+arity]) {
		t.format = testFloatFormat
		return l, notFor(suite)
	} else if n := len(cells) - margin; n < arity || n > arity+results {
		return l, fmt.Errorf("%s takes %s and perhaps an expected result, and the line has %s; a header row can name other columns",
			suite.Name(), words.Plural(uint64(arity), "argument"), words.Plural(uint64(n), "value"))
	}
	return l, nil
}

func isTestFloat(suite *suites.Suite, cells []string) bool {
	spec := suite.Spec()
	for i, t := range slices.Concat(spec.Args, resultTypes(suite)) {
		if _, ok := number.Of(t).ParseBits(cells[i]); !ok {
			return false
		}
	}
	return true
}
