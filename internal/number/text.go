package number

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
)

// Hex returns bits with a digit for every four that the format has.
func (f *Format) Hex(bits uint64) string { return fmt.Sprintf("%0*x", f.Bits/4, bits) }

// Decimal returns the shortest decimal that reads back as bits. A fixed-point value gets a float64's digits, which show
// the side of a decimal boundary that it is on.
func (f *Format) Decimal(bits uint64) string {
	switch {
	case f.IsFloat():
		return strconv.FormatFloat(f.Value(bits), 'g', -1, max(f.Bits, 32))
	case f == Int64:
		return strconv.FormatInt(int64(bits), 10)
	case f == Uint64:
		return strconv.FormatUint(bits, 10)
	}
	return strconv.FormatFloat(f.Value(bits), 'f', -1, 64)
}

// Notation says which texts are bits. All others are values.
type Notation int

// The notations. In the first two, a hex integer of another length is refused if its bits and its value differ.
const (
	BareBits   Notation = iota // 3f800000 and 0x3f800000, as in an argument
	MarkedBits                 // only 0x3f800000, as at the end of a range of values
	NoBits                     // none, as in C
)

// Fit says what became of a number in a format.
type Fit int

// The fits, from the best to the worst.
const (
	Held    Fit = iota // it is exact, or a decimal that the value prints as, such as 0.1
	Rounded            // it has more digits than the format holds
	Lost               // it is a hex float that is not exact, or it became zero
	beyond
)

// What the errors of [Format.Read] wrap.
var (
	ErrSyntax = errors.New("is not a")
	ErrRange  = errors.New("is beyond the range of")
)

// Reading is a number that was read from text.
type Reading struct {
	Bits   uint64
	Fit    Fit
	IsBits bool // and not a value

	format   *Format
	text     string
	notation Notation
}

// smallSuffix is that of C and Rust. In a wider format, 1.5f16 is Julia's 1.5e16.
var smallSuffix = regexp.MustCompile(`^([-+\d.e]*\.[-+\d.e]*|.*p[-+]?\d+)_?b?f16$`)

// Read is the one reader of numbers. It takes bits, and values as C, Go, Rust, Julia and NumPy write them, which it
// rounds to nearest. An integer must be exact. With [ErrRange], the reading of a float is the infinity.
func (f *Format) Read(text string, notation Notation) (Reading, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	r := Reading{format: f, text: text, notation: notation}
	marked := strings.HasPrefix(text, "0x")
	if notation == BareBits || notation == MarkedBits && marked {
		if r.Bits, r.IsBits = f.ParseBits(text); r.IsBits {
			return r, nil
		}
	}
	if f.IsSmall() {
		text = smallSuffix.ReplaceAllString(text, "$1")
	}
	v, ok := parseValue(text)
	switch {
	case !ok:
		return r, fmt.Errorf("%q %w %s: write %s, a decimal or a hex float", text, ErrSyntax, f.Name, f.bitsIn(notation))
	case v.hexInteger && notation != NoBits && f.MinExp != 0:
		return r, fmt.Errorf("%q could be bits or a number: write %s, or a hex float such as 0x1p0", text, f.bitsIn(notation))
	case f.IsFloat():
		return r, r.setFloat(v)
	}
	return r, r.setInteger(v)
}

func (f *Format) bitsIn(notation Notation) string {
	if notation == BareBits {
		return fmt.Sprintf("%d hex digits of bits", f.Bits/4)
	}
	return fmt.Sprintf("0x and %d hex digits of bits", f.Bits/4)
}

func (r *Reading) setFloat(v value) error {
	f := r.format
	if f == E4M3 && (v.special == "inf" || v.special == "snan") {
		return fmt.Errorf("%s is not a value of %s", r.text, f.Name)
	}
	switch v.special {
	case "nan":
		r.Bits = f.infinity | f.leastNormal>>1
	case "snan":
		r.Bits = f.infinity | f.leastNormal>>2
	case "inf":
		r.Bits = f.infinity
	default:
		var x float64
		x, r.Fit = v.round(f)
		r.Bits = f.Round(x)
	}
	if v.negative {
		r.Bits |= f.sign
	}
	if r.Fit == beyond {
		return fmt.Errorf("%s %w %s", r.text, ErrRange, f.Name)
	}
	return nil
}

func (r *Reading) setInteger(v value) error {
	f := r.format
	if v.special == "" && f.Bits == 64 {
		if n, ok := v.integer(); ok && (f == Int64 && n.IsInt64() || f == Uint64 && n.IsUint64()) {
			r.Bits = new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
			return nil
		}
	} else if v.special == "" {
		x, _ := v.round(Float64)
		units := math.Ldexp(x, -f.MinExp)
		if f.MinExp < 0 {
			units = math.RoundToEven(units)
		}
		r.Fit = v.fit(math.Ldexp(units, f.MinExp), Float64)
		if v.negative {
			units = -units
		}
		if r.Bits = uint64(int64(units)) & (1<<f.Bits - 1); float64(f.Position(uint32(r.Bits))) == units {
			return nil
		}
	}
	return fmt.Errorf("%s is not a value of %s", r.text, f.Name)
}

// ReadRange reads the values A..B, or A..=B as Rust has it.
func (f *Format) ReadRange(text string) (lo, hi Reading, err error) {
	from, to, _ := strings.Cut(text, "..")
	if strings.HasPrefix(to, ".") {
		return lo, hi, errors.New("three dots are ambiguous; write 0..0.5 or 0..5")
	}
	if lo, err = f.Read(from, MarkedBits); err != nil {
		return lo, hi, err
	}
	if hi, err = f.Read(strings.TrimPrefix(to, "="), MarkedBits); err != nil {
		return lo, hi, err
	}
	switch a, b := f.Value(lo.Bits), f.Value(hi.Bits); {
	case math.IsNaN(a) || math.IsNaN(b):
		err = errors.New("a NaN is not a number, and has no place in their order")
	case a > b:
		err = errors.New("it is backward: the lower value comes first")
	}
	return lo, hi, err
}

// ParseBits reads lower-case text if it is what [ParseHex] takes, with as many digits as [Format.Hex] gives.
func (f *Format) ParseBits(text string) (bits uint64, ok bool) {
	if digits := hexDigits(text); len(digits) == f.Bits/4 {
		return ParseHex(digits)
	}
	return 0, false
}

// ParseHex reads any number of lower-case hex digits. After 0x they may have a program's separators and suffix.
func ParseHex(text string) (n uint64, ok bool) {
	n, err := strconv.ParseUint(hexDigits(text), 16, 64)
	return n, err == nil
}

func hexDigits(text string) string {
	digits, marked := strings.CutPrefix(text, "0x")
	if !marked {
		return text
	}
	if rest, kind := cutSuffix(digits); kind == whole { // the f of a float's suffix is a digit here
		digits = rest
	}
	return strings.ReplaceAll(strings.ReplaceAll(digits, "_", ""), "'", "")
}

// IsSpreadsheetScientific reports whether text is written as a spreadsheet writes bits such as 3e000010: 3.00E+10.
func IsSpreadsheetScientific(text string) bool {
	return strings.Contains(text, "+") && spreadsheetScientific().MatchString(text)
}

var spreadsheetScientific = words.Pattern(`^\d[.,]\d\d[eE]\+\d\d+$`)
