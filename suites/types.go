package suites

import (
	"cmp"
	"errors"
	"fmt"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// Type is the type of an argument or a result.
type Type string

// The types. A suite checks 32 bits of result, so its Result has no more.
const (
	Float32 Type = "float32"
	Float64 Type = "float64"
	Int32   Type = "int32"
	Uint32  Type = "uint32"
	Fixed   Type = "fixed16.16" // an int32 that counts 65536ths
	Int64   Type = "int64"
	Uint64  Type = "uint64"

	Float16  Type = "float16"  // IEEE 754's binary16
	BFloat16 Type = "bfloat16" // the high half of a float32
	E4M3     Type = "e4m3"     // the OCP's 8-bit float that has no infinity
	E5M2     Type = "e5m2"     // the high half of a float16

	// These are only among a [Spec]'s Results.
	Long Type = "long" // C's: an Int64, or an Int32 that is widened to one
	Void Type = "void"
)

// format returns the type's layout. A name that is no type's is read as plain bits.
func (t Type) format() *number.Format {
	if t == Long {
		return number.Int64
	}
	return cmp.Or(number.Of(t), number.Uint32)
}

// Hex returns bits with a hex digit for every four that the type has.
func (t Type) Hex(bits uint64) string { return t.format().Hex(bits) }

// Value returns the number that bits stand for.
func (t Type) Value(bits uint64) float64 { return t.format().Value(bits) }

// Decimal returns the shortest decimal that reads back as bits. A 16.16 value gets a float64's digits, which show the side
// of a decimal boundary that it is on.
func (t Type) Decimal(bits uint64) string { return t.format().Decimal(bits) }

// Parse reads a value: its bits as [Type.Hex] gives them, with or without 0x, or a number as C, Go, Rust, Julia
// or NumPy writes it, which is rounded to nearest. So eight decimal digits are the bits of a float32; write 12345678.0 for the number.
func (t Type) Parse(text string) (uint64, error) {
	r, err := t.format().Read(text, number.BareBits)
	if err != nil {
		return 0, err
	}
	return r.Bits, nil
}

// rangeReader returns what reads A..B, both ends included, as the bits of a type. It is nil for float32, which package ranges reads.
func (t Type) rangeReader() func(text string) (ranges.Set, error) {
	if t == Float32 {
		return nil
	}
	return func(text string) (ranges.Set, error) {
		lo, hi, err := t.format().ReadRange(text)
		switch {
		case errors.Is(err, number.ErrRange) && t.format().IsFloat(): // the values that it has between the ends
			wide, err := ranges.Parse(text, nil)
			if err == nil && t.within(wide) == nil {
				err = fmt.Errorf("range %q has no value of %s", text, t)
			}
			return t.within(wide), err
		case err != nil:
			return nil, fmt.Errorf("range %q: %w", text, err)
		case t.format().IsFloat():
			return t.within(ranges.Values(float32(t.Value(lo.Bits)), float32(t.Value(hi.Bits)))), nil
		case lo.Bits > hi.Bits: // from below zero to above it
			return ranges.Span(0, hi.Bits+1).Union(ranges.Span(lo.Bits, 1<<32)), nil
		}
		return ranges.Span(lo.Bits, hi.Bits+1), nil
	}
}
