package number

import (
	"fmt"
	"math"
	"regexp"
	"strings"
)

var (
	// alsoDecimal is hex digits that someone might write for a number. Nobody writes 00000001 or 41e00000 for one.
	alsoDecimal = regexp.MustCompile(`^[1-9]\d*(e[1-9]\d?|f32)?$`)
	// alsoJulia is Rust's suffix on digits that Julia could have printed with that exponent.
	alsoJulia = regexp.MustCompile(`^[-+]?[1-9]\.\d+f32$`)
)

// Remarks says, in sentences without their full stop, what else the text could have meant and whether it was rounded.
func (r Reading) Remarks() (remarks []string) {
	for _, remark := range []string{r.OtherReading(), r.Rounding()} {
		if remark != "" {
			remarks = append(remarks, remark)
		}
	}
	return remarks
}

// Rounding says what the number was rounded to, or is empty if the format held it.
func (r Reading) Rounding() string {
	if r.Fit == Held {
		return ""
	}
	f := r.format
	// A float32's shortest decimal would hide how far it is from the text.
	return fmt.Sprintf("%s was rounded to the %s %v (%s)", r.text, f.Name, plain(f.Value(r.Bits)), f.Hex(r.Bits))
}

// plain prints a whole number of moderate size without an exponent.
func plain(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) < 1e16 {
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprint(x)
}

// OtherReading says how to write what else the text could have meant, or is empty if nothing else is likely.
func (r Reading) OtherReading() string {
	f, text := r.format, r.text
	if !r.IsBits && strings.HasSuffix(text, "f32") && alsoJulia.MatchString(text) {
		digits := strings.TrimSuffix(text, "f32")
		return fmt.Sprintf("%s was read as Rust's %s, not as Julia's %[2]se32; write %[2]s or %[2]se32 to be clear", text, digits)
	}
	if r.notation == NoBits || len(text) != f.Bits/4 || !alsoDecimal.MatchString(text) {
		return ""
	}
	bits, _ := f.ParseBits(text)
	asValue := "+" + text
	if !strings.ContainsAny(text, "ef") {
		asValue = text + ".0"
	}
	_, err := f.Read(asValue, NoBits)
	switch usual := f.isUsualAsBits(bits); {
	case r.IsBits && !usual && (err == nil || f.IsSmall()):
		return fmt.Sprintf("%s was read as the hex bits of %s, not as a decimal; write %s for the decimal, or 0x%[1]s for the bits", text, f.Decimal(bits), asValue)
	case !r.IsBits && usual:
		return fmt.Sprintf("%s was read as a decimal, not as the hex bits of %s; write 0x%[1]s for the bits, or %[3]s for the decimal", text, f.Decimal(bits), asValue)
	}
	return ""
}

// isUsualAsBits reports whether people often write these bits: those around the sign bit, and those of a float of few
// digits and everyday size, such as 38800000 and 41200000.
func (f *Format) isUsualAsBits(bits uint64) bool {
	if f.IsSmall() { // its bits are as short as everyday numbers
		return false
	}
	if rest := bits ^ 1<<(f.Bits-1); rest <= 1 || rest == f.leastNormal {
		return true
	}
	size := math.Abs(f.Value(bits))
	return f.IsFloat() && bits%(1<<(f.Bits/2)) == 0 && 0x1p-25 <= size && size < 0x1p21
}
