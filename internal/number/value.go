package number

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// A value is a number as its text gives it, before it is rounded. One of special, literal and ratio holds its magnitude.
type value struct {
	negative bool
	special  string // inf, nan or snan
	literal  string // as strconv reads it
	ratio    *big.Rat

	hexInteger bool // which may have been meant as bits
	castFit    Fit  // the worst of the casts that it has been through
}

// round returns the nearest float of a format to a finite magnitude. Beyond the range that is not finite.
func (v value) round(f *Format) (x float64, fit Fit) {
	width := max(f.Bits, 32)
	switch {
	case v.ratio == nil:
		x, _ = strconv.ParseFloat(v.literal, width) // it is well formed, and beyond the range it gives an infinity
	case width == 32:
		narrow, _ := v.ratio.Float32()
		x = float64(narrow)
	default:
		x, _ = v.ratio.Float64()
	}
	if f.IsSmall() && x != 0 && !math.IsInf(x, 0) {
		side := v.exact().Cmp(new(big.Rat).SetFloat64(x))
		bits, _ := f.FromFloat32(math.Float32bits(float32(x)), float32(side)/4)
		x = f.Value(uint64(bits))
	}
	return x, v.fit(x, f)
}

// cast returns what a program's variable of a type would hold. An integer must be exact.
func (v value) cast(kind int) (_ value, ok bool) {
	switch {
	case kind == untyped || v.special != "":
		return v, kind != whole
	case kind == whole:
		exact := v.exact()
		return v, exact != nil && exact.IsInt()
	}
	x, fit := v.round(Of("float" + strconv.Itoa(kind)))
	if v.castFit = fit; fit != beyond {
		v.literal, v.ratio = "", new(big.Rat).SetFloat64(x)
	}
	return v, true
}

// exact returns the magnitude, or nil if it is a literal whose exponent is beyond a float64's.
func (v value) exact() *big.Rat {
	if v.ratio != nil {
		return v.ratio
	}
	x, _ := strconv.ParseFloat(v.literal, 64)
	switch {
	case significantDigits(v.literal) == "":
		return new(big.Rat)
	case x == 0 || math.IsInf(x, 0):
		return nil
	}
	ratio, _ := new(big.Rat).SetString(v.literal)
	return ratio
}

// integer returns a finite value with its sign, if it is whole.
func (v value) integer() (n *big.Int, ok bool) {
	exact := v.exact()
	if exact == nil || !exact.IsInt() {
		return nil, false
	}
	if v.negative {
		return new(big.Int).Neg(exact.Num()), true
	}
	return exact.Num(), true
}

// fit says how well x, a float of a format, holds the magnitude.
func (v value) fit(x float64, f *Format) Fit {
	if !(x <= math.MaxFloat64) {
		return beyond
	}
	isHex := strings.HasPrefix(v.literal, "0x")
	if v.ratio == nil && !isHex && x != 0 {
		digits := significantDigits(v.literal)
		// The shortest decimal is not always the nearest of its length. A small float prints as its float32 does.
		precisions := []int{-1, len(digits) - 1}
		if f.IsSmall() {
			precisions[1] = max(precisions[1], 8)
		}
		for _, precision := range precisions {
			if significantDigits(strconv.FormatFloat(x, 'e', precision, max(f.Bits, 32))) == digits {
				return v.castFit
			}
		}
		return max(Rounded, v.castFit)
	}
	switch exact := v.exact(); {
	case exact != nil && exact.Cmp(new(big.Rat).SetFloat64(x)) == 0:
		return v.castFit
	case isHex || x == 0:
		return max(Lost, v.castFit)
	}
	return max(Rounded, v.castFit)
}

// significantDigits returns a literal's digits, from the first that is not 0 to the last.
func significantDigits(literal string) string {
	exponentMark := "e"
	if strings.HasPrefix(literal, "0x") {
		literal, exponentMark = literal[2:], "p"
	}
	digits, _, _ := strings.Cut(literal, exponentMark)
	return strings.Trim(strings.ReplaceAll(strings.ReplaceAll(digits, ".", ""), "_", ""), "0")
}
