package vectors

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/suites"
)

// A reader gives the number in a cell.
type reader func(text string, t suites.Type) (number.Reading, error)

// bitsOrValue reads a number in any form.
func bitsOrValue(text string, t suites.Type) (number.Reading, error) {
	return readCell(text, t, number.BareBits)
}

// value reads a number as a program has it, where a float is never bits.
func value(text string, t suites.Type) (number.Reading, error) {
	if isShortFloat(t) {
		return readCell(text, t, number.NoBits)
	}
	// C has no literal for the least long long.
	return readCell(strings.Replace(text, "(-9223372036854775807ll-1)", "llong_min", 1), t, number.MarkedBits)
}

// expectedValue is bitsOrValue, except that a decimal may round to zero or an infinity, as a true value would.
func expectedValue(text string, t suites.Type) (number.Reading, error) {
	r, err := bitsOrValue(text, t)
	if errors.Is(err, notA(t)) && r.Fit != number.Held && !strings.Contains(text, "0x") {
		return r, nil
	}
	return r, err
}

// shortBits reads hex bits that may lack their leading zeros, as NumPy's files have them.
func shortBits(text string, t suites.Type) (number.Reading, error) {
	format := number.Of(t)
	bits, ok := number.ParseHex(text)
	if !ok || bits>>format.Bits != 0 {
		return number.Reading{}, fmt.Errorf("%q is not the bits of a %s: write up to %d hex digits", text, t, format.Bits/4)
	}
	return format.Read("0x"+format.Hex(bits), number.MarkedBits)
}

// readCell skips the line where a float is wanted and the number is clearly of a wider type.
func readCell(text string, t suites.Type, notation number.Notation) (number.Reading, error) {
	r, err := readNumber(number.Of(t), text, notation)
	switch {
	case !isShortFloat(t) || err == nil && r.Fit != number.Lost:
		return r, err
	case err == nil || errors.Is(err, number.ErrRange) || isFloat64Bits(text):
		return r, notA(t)
	case errors.Is(err, number.ErrSyntax):
		return r, fmt.Errorf("%q is not a number: write %d hex digits of bits, a hex float or a decimal", text, number.Of(t).Bits/4)
	}
	return r, err
}

func isFloat64Bits(text string) bool {
	_, ok := number.Float64.ParseBits(text)
	return ok
}

func startsLikeNumber(text string) bool {
	text = strings.TrimLeft(text, "+-.")
	return text != "" && '0' <= text[0] && text[0] <= '9'
}

// numbers tells numbers from other cells.
type numbers struct{ smallBits bool }

// isNumber reports whether a cell holds a number of any type and form.
func (n numbers) isNumber(text string) bool {
	if _, isHex := number.ParseHex(text); isHex && n.smallBits && (len(text) == 2 || len(text) == 4) {
		return true
	}
	if _, ok := number.Float32.ParseBits(text); ok {
		return true
	}
	_, err := value(strings.Replace(text, ",", ".", 1), suites.Float32)
	return err == nil || errors.Is(err, skipType)
}

// juliaFloat is a float32 that only Julia prints. In a file that has one, 1.5f32 is Julia's too.
var juliaFloat = regexp.MustCompile(`\.\d+f(-\d+|[12]?\d|3[013-8])\b`)

// asJulia returns a number that ends in f32 with a sign in that exponent, which tells it from Rust's suffix.
func asJulia(text string) string {
	if digits, ok := strings.CutSuffix(text, "f32"); ok && strings.Contains(digits, ".") && !strings.ContainsAny(digits, "_ex") {
		return digits + "f+32"
	}
	return text
}
