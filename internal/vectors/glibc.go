package vectors

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/suites"
)

// glibcFormat is glibc's auto-libm-test-out files:
//
//	= asin upward binary32 0x8p-4 : 0x8.60a92p-4 : inexact-ok
var glibcFormat = lineFormat{
	name: "glibc auto-libm-test-out", starts: regexp.MustCompile(`^=\s+\w+\s+\w+\s+(binary|intel|m68k|ibm)\d`), read: (*parser).readGlibc,
	other: func(line string) error {
		// Each group of cases follows the line of auto-libm-test-in from which it was made.
		if line[0] >= 'a' && line[0] <= 'z' && !strings.Contains(line, " :") {
			return nil
		}
		return errGlibcShape
	},
}

var errGlibcShape = errors.New("a case of glibc's is = FUNCTION MODE FORMAT INPUTS : RESULT : FLAGS")

var glibcFlags = map[string]block.Flags{
	"inexact": block.Inexact, "underflow": block.Underflow, "overflow": block.Overflow, "divbyzero": block.DivideByZero,
	"invalid": block.Invalid, "errno-edom": block.EDOM, "errno-erange": block.ERANGE,
}

func (p *parser) readGlibc(line string) (c draft, err error) {
	fields := strings.Fields(line)
	if len(fields) < 4 {
		return c, errGlibcShape
	}
	if format, _, _ := strings.Cut(fields[3], ":"); format != "binary32" {
		return c, skipFormat
	}
	if c.suite, err = p.named(fields[1]); err != nil {
		return c, err
	}
	if formatOf(c.suite) != suites.Float32 { // glibc has no cases for these
		return c, notFor(c.suite)
	}
	if err := c.setMode(fields[2]); err != nil {
		return c, err
	}
	inputs, rest, _ := cutAtColon(fields[4:])
	outputs, flags, ok := cutAtColon(rest)
	if !ok || len(outputs) == 0 {
		return c, errGlibcShape
	}
	if err := c.setWant(outputs[0], value); err != nil {
		return c, err
	}
	// For lgamma a second output is the sign that it leaves in signgam.
	if len(resultTypes(c.suite)) > 1 && len(outputs) > 1 && outputs[1] != "ignore" {
		if err := c.setSecond(outputs[1], value); err != nil {
			return c, err
		}
	}
	if err := c.setArgs(inputs, value); err != nil {
		return c, err
	}
	return c, c.setGlibcFlags(flags)
}

func cutAtColon(fields []string) (before, after []string, found bool) {
	if at := slices.Index(fields, ":"); at >= 0 {
		return fields[:at], fields[at+1:], true
	}
	return fields, nil, false
}

func (c *testCase) setGlibcFlags(flags []string) error {
	c.hasSignals = true
	for _, text := range flags {
		// Other conditions name a CPU or a port of glibc. They make a flag optional, and never excuse a result.
		name, condition, _ := strings.Cut(text, ":")
		holds := condition == "" || condition == "binary32"
		name, optional := strings.CutSuffix(name, "-ok")
		flag, known := glibcFlags[name]
		switch {
		case name == "xfail" && holds:
			return skip("marked xfail")
		case name == "xfail", name == "no-test-inline": // the last is for glibc's own headers
		case name == "ignore-zero-inf-sign":
			magnitude := c.want &^ number.SignBit
			c.also, c.hasAlso = c.want^number.SignBit, c.hasAlso || holds && (magnitude == 0 || magnitude == number.Infinity)
		case !known:
			return words.Unknown("flag", name, slices.Sorted(maps.Keys(glibcFlags)))
		case optional || !holds:
			c.optional |= flag
		default:
			c.required |= flag
		}
	}
	return nil
}
