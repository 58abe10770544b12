package suites

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/ranges"
)

// Type is the type of an argument or a result.
type Type string

// The types. A result has 32 bits, so it cannot be a Float64.
const (
	Float32 Type = "float32"
	Float64 Type = "float64"
	Int32   Type = "int32"
	Uint32  Type = "uint32"
	Fixed   Type = "fixed16.16" // an int32 that counts 65536ths
)

var typeNames = []string{string(Float32), string(Float64), string(Int32), string(Uint32), string(Fixed)}

func (t Type) hexDigits() int {
	if t == Float64 {
		return 16
	}
	return 8
}

// Hex returns bits as 8 hex digits, or 16 for a Float64.
func (t Type) Hex(bits uint64) string { return fmt.Sprintf("%0*x", t.hexDigits(), bits) }

// Value returns the number that bits stand for.
func (t Type) Value(bits uint64) float64 {
	switch t {
	case Float32:
		return float64(math.Float32frombits(uint32(bits)))
	case Float64:
		return math.Float64frombits(bits)
	case Int32:
		return float64(int32(bits))
	case Fixed:
		return float64(int32(bits)) / 65536
	default:
		return float64(uint32(bits))
	}
}

// Decimal returns the shortest decimal that reads back as bits. A 16.16 value gets a float64's digits, which show the side
// of a decimal boundary that it is on.
func (t Type) Decimal(bits uint64) string {
	switch t {
	case Float32:
		return strconv.FormatFloat(t.Value(bits), 'g', -1, 32)
	case Float64:
		return strconv.FormatFloat(t.Value(bits), 'g', -1, 64)
	default:
		return strconv.FormatFloat(t.Value(bits), 'f', -1, 64)
	}
}

// Parse reads a value: its bits as 8 hex digits (16 for a Float64) with or without 0x, a hex float, or a decimal,
// which is rounded to nearest. Eight decimal digits are bits; write 12345678.0 for the number.
func (t Type) Parse(text string) (uint64, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if digits := strings.TrimPrefix(text, "0x"); len(digits) == t.hexDigits() {
		if bits, err := strconv.ParseUint(digits, 16, 64); err == nil {
			return bits, nil
		}
	}
	return t.parseNumber(text)
}

func (t Type) parseNumber(text string) (uint64, error) {
	width := 64
	if t == Float32 {
		width = 32
	}
	x, err := strconv.ParseFloat(text, width)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%s is beyond the range of %s", text, t)
	case err != nil:
		return 0, fmt.Errorf("%q is not a %s: write %d hex digits, a decimal or a hex float", text, t, t.hexDigits())
	case t == Float32 && math.IsNaN(x):
		return 0x7fc00000, nil
	case t == Float64 && math.IsNaN(x):
		return 0x7ff8 << 48, nil
	case t == Float32:
		return uint64(math.Float32bits(float32(x))), nil
	case t == Float64:
		return math.Float64bits(x), nil
	}
	whole := x
	if t == Fixed {
		whole = math.RoundToEven(x * 65536)
	}
	bits := uint64(uint32(int64(whole)))
	if t == Fixed && float64(int32(bits)) != whole || t != Fixed && t.Value(bits) != x {
		return 0, fmt.Errorf("%s is not a value of %s", text, t)
	}
	return bits, nil
}

// rangeReader returns what reads A..B, both ends included, for an integer or fixed-point type. It is nil for a float.
func (t Type) rangeReader() func(text string) (ranges.Set, error) {
	if t == Float32 || t == Float64 {
		return nil
	}
	return func(text string) (ranges.Set, error) {
		if strings.Contains(text, "...") {
			return nil, fmt.Errorf("range %q: three dots are ambiguous; write 0..0.5 or 0..5", text)
		}
		from, to, _ := strings.Cut(text, "..")
		lo, loErr := t.parseNumber(strings.TrimSpace(from))
		hi, hiErr := t.parseNumber(strings.TrimSpace(to))
		switch err := cmp.Or(loErr, hiErr); {
		case err != nil:
			return nil, fmt.Errorf("range %q: %w", text, err)
		case t.Value(lo) > t.Value(hi):
			return nil, fmt.Errorf("range %q is backward: the lower value comes first", text)
		case lo > hi: // from below zero to above it
			return ranges.Span(0, hi+1).Union(ranges.Span(lo, 1<<32)), nil
		}
		return ranges.Span(lo, hi+1), nil
	}
}
