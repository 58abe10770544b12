package number

import (
	"errors"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// These keep the exact arithmetic of an expression small.
const maxExpression, maxPowerBits = 72, 1 << 14

// parseValue reads lower-case text: a sign, and then a literal, a constant, a cast or a product.
func parseValue(text string) (v value, ok bool) {
	text, negative := strings.CutPrefix(text, "-")
	if !negative {
		text = strings.TrimPrefix(text, "+")
	}
	if v, ok = parseTerm(text); !ok && len(text) <= maxExpression {
		v, ok = parseProduct(text)
	}
	v.negative = v.negative != negative
	return v, ok
}

func parseTerm(text string) (value, bool) {
	if v, ok := parseLiteral(text); ok {
		return v, true
	}
	if meaning := meaningOf(text); meaning != "" {
		return parseMeaning(meaning)
	}
	name, inner, _ := strings.Cut(text, "(")
	inner, closed := strings.CutSuffix(inner, ")")
	if kind, isCast := casts[withoutPackage(name)]; isCast && closed && len(text) <= maxExpression {
		v, ok := parseValue(strings.Trim(inner, ` '"`))
		if !ok {
			return v, false
		}
		return v.cast(kind)
	}
	return value{}, false
}

func parseMeaning(meaning string) (value, bool) {
	meaning, negative := strings.CutPrefix(meaning, "-")
	if meaning == "inf" || meaning == "nan" || meaning == "snan" {
		return value{negative: negative, special: meaning}, true
	}
	v, ok := parseProduct(meaning)
	v.negative = negative
	return v, ok
}

// parseLiteral reads a decimal or a hex float that has no sign.
func parseLiteral(text string) (value, bool) {
	if text == "" || text[0] != '.' && (text[0] < '0' || text[0] > '9') {
		return value{}, false
	}
	text = strings.ReplaceAll(text, "'", "_")
	if strings.HasPrefix(text, "0x") && !strings.Contains(text, "p") {
		v := value{literal: "0x" + hexDigits(text) + "p0", hexInteger: !strings.Contains(text, ".")}
		return v, v.isWellFormed()
	}
	// Bits that lost a digit, such as 4000f12, must not pass for a number with an f.
	if len(text) > 4 && strings.Contains(text, "f") && !strings.HasSuffix(text, "f32") && strings.Trim(text, "0123456789abcdef") == "" {
		return value{}, false
	}
	text, kind := cutSuffix(text)
	if digits, exponent, isJulia := strings.Cut(text, "f"); isJulia && !strings.HasPrefix(text, "0x") {
		const largest = 38
		if n, err := strconv.Atoi(exponent); err != nil || n > largest || kind != untyped || len(strings.TrimLeft(exponent, "+-")) > 2 {
			return value{}, false
		}
		text, kind = digits+"e"+exponent, 32
	}
	if v := (value{literal: text}); v.isWellFormed() {
		return v.cast(kind)
	}
	return value{}, false
}

func (v value) isWellFormed() bool {
	_, err := strconv.ParseFloat(v.literal, 64)
	return !errors.Is(err, strconv.ErrSyntax)
}

// cutSuffix returns a literal without the suffix that gives its type, and that type.
func cutSuffix(text string) (rest string, kind int) {
	for _, suffix := range suffixes {
		if rest, ok := strings.CutSuffix(text, suffix.text); ok {
			return strings.TrimSuffix(rest, "_"), suffix.kind
		}
	}
	return text, untyped
}

var juxtaposed = regexp.MustCompile(`(\d)(pi|π)`) // as in Julia's 2pi

// parseProduct reads factors joined by *, and at most one divisor, so that a date is no number.
func parseProduct(text string) (value, bool) {
	text = juxtaposed.ReplaceAllString(strings.ReplaceAll(text, "**", "^"), "$1*$2")
	factors, divisor, divides := strings.Cut(text, "/")
	product := value{ratio: big.NewRat(1, 1)}
	for factor := range strings.SplitSeq(factors, "*") {
		x := parsePower(factor)
		if x == nil {
			return value{}, false
		}
		product.ratio.Mul(product.ratio, x)
	}
	if divides {
		x := parsePower(divisor)
		if x == nil || x.Sign() == 0 {
			return value{}, false
		}
		product.ratio.Quo(product.ratio, x)
	}
	return product, true
}

// parsePower reads a positive term and perhaps ^ and an integer. It returns nil if the text is anything else.
func parsePower(text string) *big.Rat {
	text, exponent, isPower := strings.Cut(text, "^")
	v, ok := parseTerm(strings.TrimSpace(text))
	if !ok || v.special != "" || v.negative || v.hexInteger {
		return nil
	}
	base := v.exact()
	if base == nil || !isPower {
		return base
	}
	exponent = strings.TrimSpace(exponent)
	if inner, ok := strings.CutPrefix(exponent, "("); ok && strings.HasSuffix(inner, ")") {
		exponent = inner[:len(inner)-1]
	}
	n, err := strconv.ParseInt(exponent, 10, 16)
	if err != nil || base.Sign() == 0 || max(n, -n)*int64(base.Num().BitLen()+base.Denom().BitLen()) > maxPowerBits {
		return nil
	}
	if n < 0 {
		base, n = new(big.Rat).Inv(base), -n
	}
	power := func(x *big.Int) *big.Int { return new(big.Int).Exp(x, big.NewInt(n), nil) }
	return new(big.Rat).SetFrac(power(base.Num()), power(base.Denom()))
}
