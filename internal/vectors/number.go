package vectors

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/suites"
)

var namedValues = map[string]uint64{
	"inf": number.Infinity, "infinity": number.Infinity, "∞": number.Infinity, "plus_infty": number.Infinity, "minus_infty": number.SignBit | number.Infinity,
	"nan": number.QuietNaN, "qnan": number.QuietNaN, "snan": 0x7fa00000,
}

// bitsOrValue reads a number in any form.
func bitsOrValue(text string, t suites.Type) (uint64, error) {
	if bits, ok := number.Of(t).ParseBits(text); ok {
		return bits, nil
	}
	if t == suites.Float32 && strings.Contains(text, "0x") && !strings.ContainsAny(text, ".p") {
		return 0, fmt.Errorf("%q could be bits or a number: write 8 hex digits for bits, or a hex float such as 0x1p0", text)
	}
	return value(text, t)
}

// expectedValue is bitsOrValue, except that a decimal may round to zero or an infinity, as a true value would.
func expectedValue(text string, t suites.Type) (uint64, error) {
	bits, err := bitsOrValue(text, t)
	if errors.Is(err, skipType) && !strings.Contains(text, "0x") {
		return bits, nil
	}
	return bits, err
}

// value reads a number as C writes it, and never as bits. A decimal is rounded to nearest. It returns skipType for a hex
// float that is not a float32, and with the rounded bits for a decimal beyond the range of float32.
func value(text string, t suites.Type) (uint64, error) {
	if t != suites.Float32 {
		if _, isBits := number.Of(t).ParseBits(text); isBits && !strings.HasPrefix(text, "0x") {
			text += ".0"
		}
		return t.Parse(text)
	}
	var sign uint64
	magnitude, negative := strings.CutPrefix(text, "-")
	if negative {
		sign = number.SignBit
	} else {
		magnitude = strings.TrimPrefix(text, "+")
	}
	if bits, ok := namedValues[magnitude]; ok {
		return bits ^ sign, nil
	}
	digits, isHex := strings.CutPrefix(magnitude, "0x")
	mark, width := "e", 32
	if isHex {
		mark, width = "p", 64
	}
	digits, _, hasExponent := strings.Cut(digits, mark)
	switch {
	case isHex && !hasExponent:
		magnitude += "p0"
	case isHex:
		magnitude = strings.TrimSuffix(magnitude, "f")
	case strings.Contains(digits, "."):
		magnitude, digits = strings.TrimSuffix(magnitude, "f"), strings.TrimSuffix(digits, "f")
	}
	x, err := strconv.ParseFloat(magnitude, width)
	if err != nil && !errors.Is(err, strconv.ErrRange) || !startsLikeNumber(magnitude) || strings.ContainsAny(magnitude[:1], "+-") {
		return 0, fmt.Errorf("%q is not a number: write 8 hex digits of bits, a hex float or a decimal", text)
	}
	bits, significant := uint64(math.Float32bits(float32(x)))|sign, strings.Trim(digits, "0.")
	// No float32 needs more than 7 hex digits and a point, and so few are exact in a float64.
	if err != nil || x == 0 && significant != "" || isHex && (len(significant) > 8 || float64(float32(x)) != x) {
		return bits, skipType
	}
	return bits, nil
}

func startsLikeNumber(text string) bool {
	text = strings.TrimLeft(text, "+-.")
	return text != "" && '0' <= text[0] && text[0] <= '9'
}

// isNumber reports whether a cell holds a number of any type and form.
func isNumber(text string) bool {
	for _, t := range []suites.Type{suites.Float32, suites.Float64} {
		if _, ok := number.Of(t).ParseBits(text); ok {
			return true
		}
	}
	_, err := value(strings.Replace(text, ",", ".", 1), suites.Float32)
	return err == nil || errors.Is(err, skipType)
}
