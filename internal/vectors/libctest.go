package vectors

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// libcTestFormat is the headers of musl's libc-test:
//
//	T(RN, 0x1p+0, 0x1.921fb6p+0, 0x1.777a5cp-2, INEXACT)
var libcTestFormat = lineFormat{
	name: libcTestName, starts: regexp.MustCompile(`^t\s*\(\s*r\w\b`), read: (*parser).readLibcTest,
	other: func(string) error { return errLibcTestShape },
}

const libcTestName = "libc-test"

var errLibcTestShape = errors.New("a case of libc-test is T(MODE, INPUTS, RESULT, ERROR, FLAGS), one to a line")

var libcTestFlags = map[string]block.Flags{
	"0": 0, "inexact": block.Inexact, "underflow": block.Underflow, "overflow": block.Overflow,
	"divbyzero": block.DivideByZero, "invalid": block.Invalid,
}

func (p *parser) readLibcTest(line string) (c draft, err error) {
	_, line, _ = strings.Cut(line, "(")
	line, after, closed := strings.Cut(line, ")")
	if !closed || len(splitWords(after)) > 0 {
		return c, errLibcTestShape
	}
	if c.suite, err = p.unnamed(); err != nil {
		return c, err
	}
	fields := strings.Split(strings.ReplaceAll(line, ";", ","), ",")
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	// Each result of a function in parts has a field, and a float has another for its error.
	arity, types := len(c.suite.Spec().Args), resultTypes(c.suite)
	hasError := func(t suites.Type) bool { return isShortFloat(t) || len(c.suite.Parts()) == 1 }
	count := arity + 2
	for _, t := range types {
		if count++; hasError(t) {
			count++
		}
	}
	if hasSign := session.BareName(c.suite.Spec().CName()) == "lgamma" && len(fields) == count+1; len(fields) != count && !hasSign {
		return c, fmt.Errorf("%w; that is %d fields for %s, and the line has %d", errLibcTestShape, count, c.suite.Name(), len(fields))
	}
	if err := c.setMode(fields[0]); err != nil {
		return c, err
	}
	if err := c.setArgs(fields[1:1+arity], value); err != nil {
		return c, err
	}
	if err := c.setWant(fields[1+arity], value); err != nil {
		return c, err
	}
	if hasError(types[0]) {
		err = c.setResidual(fields[2+arity], types[0])
	}
	if err == nil && len(types) > 1 {
		if err = c.setSecond(fields[3+arity], value); err == nil && hasError(types[1]) {
			err = c.second.setResidual(fields[4+arity], types[1])
		}
	}
	if err != nil {
		return c, err
	}
	return c, c.setLibcTestFlags(fields[len(fields)-1])
}

// skipFloat64Header skips all of a file such as asin.h if any of its values is too wide. A header has one type, and the
// results and flags of a float64's do not hold for a float32 even where the values fit.
func (p *parser) skipFloat64Header() {
	if p.format != libcTestName || len(p.cases) == 0 || strings.Contains("_"+strings.Join(p.wordsOfName(), "_")+"_", "_"+p.function.Name()+"_") {
		return
	}
	wide := slices.ContainsFunc(p.skipped, func(s Skip) bool { return strings.HasPrefix(s.Reason, valueIsNot) })
	if wide || p.remarks[roundedArgument].lines+p.remarks[roundedResult].lines > 0 {
		for _, c := range slices.CompactFunc(p.cases, func(a, b testCase) bool { return a.line == b.line }) {
			p.skipped.add(int(c.line), notFor(p.function))
		}
		p.cases, p.remarks = nil, remarks{}
	}
}

// setResidual takes how far the expected result lies above the true value, in the result's own ULP.
func (c *testCase) setResidual(text string, t suites.Type) error {
	above, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return fmt.Errorf("the error in ULP, %q, is not a number", text)
	}
	format := number.Float32
	if isShortFloat(t) {
		format = number.Of(t)
	}
	beyond, magnitude := -above, c.want&^format.SignBit()
	if c.want != magnitude {
		beyond = above
	}
	leastNormal := format.LeastNormal()
	if beyond < 0 && magnitude%leastNormal == 0 && magnitude > leastNormal {
		beyond *= 2 // the true value is in the binade below
	}
	c.near, c.residual = c.want, float32(beyond)
	c.measured = format.IsFinite(magnitude) && math.Abs(beyond) <= 1 && (magnitude > 0 || beyond >= 0)
	return nil
}

// setLibcTestFlags is as lenient as libc-test's own harness, which does not look at errno.
func (c *testCase) setLibcTestFlags(list string) error {
	c.hasSignals, c.optional = true, block.Inexact|errnoFlags
	if c.mode != ranges.Nearest {
		c.optional |= block.Underflow
	}
	for name := range strings.SplitSeq(list, "|") {
		flag, ok := libcTestFlags[strings.TrimSpace(name)]
		if !ok {
			return words.Unknown("flag", strings.TrimSpace(name), slices.Sorted(maps.Keys(libcTestFlags)))
		}
		c.required |= flag
	}
	return nil
}
