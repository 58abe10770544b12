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
	"everyfloat.example/everyfloat/suites"
)

// armFormat is the directed tests of Arm's optimized routines, which are all for nearest:
//
//	func=expf op1=3f800000 result=402df854.58a errno=0
var armFormat = lineFormat{
	name: "Arm .tst", starts: regexp.MustCompile(`^(\+\s*\w+=|(\w+=\S+\s+)*func=)`), read: (*parser).readArm,
	other: func(line string) error {
		if strings.HasPrefix(line, "random=") {
			return skipRandom
		}
		return errors.New("a line of an Arm .tst file needs func=")
	},
}

var (
	armOperands = []string{"op1", "op2", "op3"}
	armIgnored  = []string{"errno_in", "wrongresult", "wrongstatus", "wrongerrno"}
	armKeys     = slices.Concat([]string{"func", "result", "res2", "status", "maybestatus", "errno", "error", "maybeerror"}, armOperands, armIgnored)

	armStatus = map[string]block.Flags{"i": block.Invalid, "z": block.DivideByZero, "o": block.Overflow, "u": block.Underflow, "x": 0}
	armErrors = map[string]block.Flags{
		"0": 0, "edom": block.EDOM, "erange": block.ERANGE,
		"domain": block.Invalid | block.EDOM, "divbyzero": block.DivideByZero | block.ERANGE,
		"overflow": block.Overflow | block.ERANGE, "underflow": block.Underflow | block.ERANGE,
	}
)

func (p *parser) readArm(line string) (c draft, err error) {
	line, _, _ = strings.Cut(line, " ;")
	keys := map[string]string{}
	line, continues := strings.CutPrefix(line, "+")
	if continues {
		maps.Copy(keys, p.previous)
	}
	for _, word := range splitWords(line) {
		key, text, ok := strings.Cut(word, "=")
		if !ok {
			return c, fmt.Errorf("%q is not KEY=VALUE", word)
		}
		keys[key] = text
	}
	p.previous = keys
	if c.suite, err = p.named(keys["func"]); err != nil {
		return c, err
	}
	if name := keys["func"]; name == session.BareName(c.suite.Spec().CName()) && name != c.suite.Spec().CName() { // here exp is the float64 function
		return c, p.lacks(keys["func"] + " in float64")
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if !slices.Contains(armKeys, key) {
			return c, words.Unknown("key", key, armKeys)
		}
	}
	var operands []string
	for i, key := range armOperands {
		if text, ok := keys[key]; ok && len(operands) == i {
			operands = append(operands, text)
		}
	}
	if err := c.setArgs(operands, armValue); err != nil {
		return c, err
	}
	c.hasMode = true
	if result, ok := keys["result"]; ok {
		if err := c.setArmResult(result); err != nil {
			return c, err
		}
	}
	if second, ok := keys["res2"]; ok && len(resultTypes(c.suite)) < 2 {
		return c, fmt.Errorf("%s has one result, so there is no use for res2", c.suite.Name())
	} else if ok {
		if err := c.setSecond(second, armValue); err != nil {
			return c, err
		}
		c.second.anyNaN = true
	}
	return c, c.setArmSignals(keys)
}

// splitWords splits at spaces, and at the separators that a spreadsheet may have put in their place.
func splitWords(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t,;", r) })
}

func armValue(text string, t suites.Type) (number.Reading, error) {
	// Names such as inf are taken too.
	if r, err := bitsOrValue(text, t); err == nil && (r.IsBits || !startsLikeNumber(text)) {
		return r, nil
	}
	return number.Reading{}, fmt.Errorf("%q is not %d hex digits", text, number.Of(t).Bits/4)
}

// setArmResult reads a result that may be cut short toward zero, with three more hex digits after a point.
func (c *draft) setArmResult(text string) error {
	text, extra, hasExtra := strings.Cut(text, ".")
	err := c.setWant(text, armValue)
	if c.anyNaN = true; err != nil || !hasExtra {
		return err
	}
	n, err := strconv.ParseUint(extra, 16, 32)
	if err != nil {
		return fmt.Errorf("the result's extra digits, %q, are not hex", extra)
	}
	if !number.Of(c.suite.Spec().Result).IsFinite(c.want) {
		return nil
	}
	unit := math.Ldexp(1, -4*len(extra))
	beyond, below := float64(n)*unit, c.want
	if beyond >= 0.5 {
		c.want, c.also, c.residual = below+1, below, float32(beyond-1)
	} else {
		c.also, c.residual = below+1, float32(beyond)
	}
	// Digits of exactly one half cannot say which way the true value rounds.
	c.near, c.measured, c.hasAlso = c.want, true, beyond == 0.5
	return nil
}

func (c *testCase) setArmSignals(keys map[string]string) error {
	c.hasSignals, c.optional = c.expected, block.Inexact
	for _, key := range []string{"status", "maybestatus", "errno", "error", "maybeerror"} {
		into, table, names := &c.required, armErrors, strings.Fields(keys[key])
		if strings.HasPrefix(key, "maybe") {
			into = &c.optional
		}
		if strings.HasSuffix(key, "status") {
			table, names = armStatus, strings.Split(keys[key], "")
		}
		for _, name := range names {
			flags, ok := table[name]
			if !ok {
				return words.Unknown(key, name, slices.Sorted(maps.Keys(table)))
			}
			*into |= flags
		}
	}
	return nil
}
