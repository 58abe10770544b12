package vectors

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"everyfloat.example/everyfloat/internal/request"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/suites"
)

// otherNames are TestFloat's and NumPy's names for our functions. TestFloat raises inexact for roundToInt only on request.
var otherNames = map[string]string{
	"f32_roundtoint": "nearbyintf", "arcsin": "asin", "arccos": "acos", "arctan": "atan", "arctan2": "atan2",
	"sincosf_sinf": "sincosf.sin", "sincosf_cosf": "sincosf.cos", // Arm's
	"arcsinh": "asinh", "arccosh": "acosh", "arctanh": "atanh",
}

func (p *parser) lookup(name string) *suites.Suite {
	suite, seen := p.byName[name]
	if !seen {
		suite = p.find(name)
		p.byName[name] = suite
	}
	return suite
}

// testFloatTypes are the prefixes by which TestFloat names a function of float32 in another format, as in f16_add.
var testFloatTypes = map[string]suites.Type{"f16": suites.Float16, "bf16": suites.BFloat16}

func (p *parser) find(name string) *suites.Suite {
	ours := cmp.Or(otherNames[name], name)
	if suite, err := request.Lookup(ours, p.askedType); err == nil {
		return suite
	}
	// A name that says its own format keeps it.
	suite, _ := suites.Lookup(ours)
	prefix, rest, _ := strings.Cut(name, "_")
	if t := testFloatTypes[prefix]; suite == nil && t != "" && !strings.HasPrefix(rest, "to_") {
		if wide := cmp.Or(p.find("f32_"+rest), p.find(rest)); wide != nil {
			suite, _ = wide.In(t)
		}
	}
	return suite
}

// named returns the function that a line names, or the reason to skip the line.
func (p *parser) named(name string) (*suites.Suite, error) {
	if p.asked != nil && strings.EqualFold(name, p.asked.Name()) { // it may be the user's own
		return p.asked, nil
	}
	switch suite := p.lookup(name); {
	case suite == nil && (p.isForeign(name) || !p.isSlip(name)):
		return nil, p.lacks(name)
	case suite == nil && (p.asked == nil || !p.asked.Spec().Own): // beside one own function there may be others
		_, err := suites.Lookup(name)
		return nil, fmt.Errorf("%w (everyfloat list shows the functions; # before a line leaves it out)", err)
	case suite == nil:
		return nil, skipFunction
	case p.asked != nil && p.asked.Name() == suite.Name()+"_r" && !p.asked.Spec().Own: // lgamma's lines often have the sign
		return p.asked, nil
	case p.asked != nil && p.asked.Name() != suite.Name() && !slices.Contains(p.asked.Parts(), suite):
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
	if p.foreignName != "" {
		return nil, p.lacks(p.foreignName)
	}
	parts := p.wordsOfName()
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
		if at := slices.IndexFunc(parts, p.isForeign); at >= 0 && (len(parts) == 1 || p.format != listFormat) {
			p.foreignName = parts[at]
			return p.unnamed()
		}
		return nil, errors.New("neither the line nor the file's name says which function it is for; name one with --function")
	case 1:
		p.function = p.lookup(found[0])
		return p.function, nil
	}
	return nil, fmt.Errorf("the file's name has %s; choose one with --function", words.List(found))
}

func (p *parser) wordsOfName() []string {
	base := strings.ToLower(filepath.Base(p.name))
	return wordsOf(strings.TrimSuffix(base, filepath.Ext(base)))
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// setArgs reads a case's arguments.
func (c *draft) setArgs(texts []string, read reader) error {
	types := c.suite.Spec().Args
	if len(texts) != len(types) {
		return fmt.Errorf("%s takes %s, and the line has %d", c.suite.Name(), words.Plural(uint64(len(types)), "argument"), len(texts))
	}
	for i, t := range types {
		r, err := read(texts[i], t)
		if err != nil {
			return err
		}
		c.args[i] = r.Bits
		c.remarkOn(r, roundedArgument, "the argument")
	}
	return nil
}

// setWant reads a case's expected result.
func (c *draft) setWant(text string, read reader) error {
	t := resultTypes(c.suite)[0]
	r, err := read(text, t)
	if err != nil {
		return err
	}
	if t == suites.Int64 || t == suites.Uint64 {
		c.second = &testCase{expected: true, want: uint32(r.Bits >> 32)}
	}
	c.expected, c.want, c.anyNaN = true, uint32(r.Bits), strings.Contains(text, "nan")
	c.remarkOn(r, roundedResult, "the result")
	return nil
}

func (c *testCase) setMode(name string) error {
	c.hasMode = true
	return c.mode.UnmarshalText([]byte(name))
}
