package number

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Hex returns bits with a digit for every four that the format has.
func (f *Format) Hex(bits uint64) string { return fmt.Sprintf("%0*x", f.Bits/4, bits) }

// Decimal returns the shortest decimal that reads back as bits. A fixed-point value gets a float64's digits, which show
// the side of a decimal boundary that it is on.
func (f *Format) Decimal(bits uint64) string {
	if f.IsFloat() {
		return strconv.FormatFloat(f.Value(bits), 'g', -1, max(f.Bits, 32))
	}
	return strconv.FormatFloat(f.Value(bits), 'f', -1, 64)
}

// ParseBits reads text if it is just what [Format.Hex] gives, with or without 0x.
func (f *Format) ParseBits(text string) (bits uint64, ok bool) {
	digits := strings.TrimPrefix(text, "0x")
	if len(digits) != f.Bits/4 {
		return 0, false
	}
	bits, err := strconv.ParseUint(digits, 16, 64)
	return bits, err == nil
}

// Parse reads bits if it can, and otherwise a value.
func (f *Format) Parse(text string) (uint64, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if bits, ok := f.ParseBits(text); ok {
		return bits, nil
	}
	return f.ParseValue(text)
}

// ParseValue reads a hex float, or a decimal, which is rounded to nearest. An integer must be exact. Of the floats it
// reads those that strconv does.
func (f *Format) ParseValue(text string) (uint64, error) {
	width := 64
	if f.IsFloat() {
		width = f.Bits
	}
	x, err := strconv.ParseFloat(text, width)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%s is beyond the range of %s", text, f.Name)
	case err != nil:
		return 0, fmt.Errorf("%q is not a %s: write %d hex digits, a decimal or a hex float", text, f.Name, f.Bits/4)
	case f.IsFloat() && math.IsNaN(x):
		return f.infinity | f.leastNormal>>1, nil
	case f == Float32:
		return uint64(math.Float32bits(float32(x))), nil
	case f == Float64:
		return math.Float64bits(x), nil
	case f.IsFloat():
		return 0, fmt.Errorf("write a %s as %d hex digits", f.Name, f.Bits/4)
	}
	units := math.Ldexp(x, -f.MinExp)
	if f.MinExp < 0 {
		units = math.RoundToEven(units)
	}
	bits := uint64(int64(units)) & (1<<f.Bits - 1)
	if float64(f.Position(uint32(bits))) != units {
		return 0, fmt.Errorf("%s is not a value of %s", text, f.Name)
	}
	return bits, nil
}
