package vectors

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// testFloatNames are the names of TestFloat's that no suite has. It raises inexact for roundToInt only on request.
var testFloatNames = map[string]string{"f32_roundtoint": "nearbyintf"}

func (p *parser) lookup(name string) *suites.Suite {
	suite, seen := p.byName[name]
	if !seen {
		suite, _ = suites.Lookup(cmp.Or(testFloatNames[name], name))
		p.byName[name] = suite
	}
	return suite
}

// named returns the function that a line names, or the reason to skip the line.
func (p *parser) named(name string) (*suites.Suite, error) {
	if p.asked != nil && strings.EqualFold(name, p.asked.Name()) { // it may be the user's own
		return p.asked, nil
	}
	switch suite := p.lookup(name); {
	case suite == nil:
		return nil, skipUnknown
	case p.asked != nil && p.asked.Name() != suite.Name():
		return nil, skipFunction
	default:
		return suite, nil
	}
}

// unnamed returns the function of the cases that name none: the user's, or else the one in the file's name.
func (p *parser) unnamed() (*suites.Suite, error) {
	if p.function != nil {
		return p.function, nil
	}
	base := strings.ToLower(filepath.Base(p.name))
	parts := wordsOf(strings.TrimSuffix(base, filepath.Ext(base)))
	const longestName = 4 // in words, as in f32_to_i32_x86
	var found []string
	for at := 0; at < len(parts); at++ {
		for n := min(longestName, len(parts)-at); n > 0; n-- {
			if suite := p.lookup(strings.Join(parts[at:at+n], "_")); suite != nil {
				found, at = append(found, suite.Name()), at+n-1
				break
			}
		}
	}
	switch found = slices.Compact(found); len(found) {
	case 0:
		return nil, errors.New("neither the line nor the file's name says which function it is for; name one with --function")
	case 1:
		p.function = p.lookup(found[0])
		return p.function, nil
	}
	return nil, fmt.Errorf("the file's name has %s; choose one with --function", words.List(found))
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// setArgs reads a case's arguments.
func (c *testCase) setArgs(texts []string, read func(text string, t suites.Type) (uint64, error)) (err error) {
	types := c.suite.Spec().Args
	if len(texts) != len(types) {
		return fmt.Errorf("%s takes %s, and the line has %d", c.suite.Name(), words.Plural(uint64(len(types)), "argument"), len(texts))
	}
	for i, t := range types {
		if c.args[i], err = read(texts[i], t); err != nil {
			return err
		}
	}
	return nil
}

// setWant reads a case's expected result.
func (c *testCase) setWant(text string, read func(text string, t suites.Type) (uint64, error)) error {
	bits, err := read(text, c.suite.Spec().Result)
	c.expected, c.want, c.anyNaN = true, uint32(bits), strings.Contains(text, "nan")
	return err
}

// modeNames are what glibc, libc-test, C and TestFloat call the modes.
var modeNames = map[string]ranges.Mode{
	"tonearest": ranges.Nearest, "rn": ranges.Nearest, "near_even": ranges.Nearest,
	"towardzero": ranges.Zero, "rz": ranges.Zero, "minmag": ranges.Zero,
	"upward": ranges.Up, "ru": ranges.Up,
	"downward": ranges.Down, "rd": ranges.Down,
}

func (c *testCase) setMode(name string) error {
	if c.mode, c.hasMode = modeNames[strings.TrimPrefix(name, "fe_")]; c.hasMode {
		return nil
	}
	c.hasMode = true
	return c.mode.UnmarshalText([]byte(name))
}
