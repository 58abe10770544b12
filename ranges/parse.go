package ranges

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
)

// Parse reads a set of inputs: the name of one of named, LO:HI in hex with HI left out, or float32 values A..B with
// both ends included. A zero at either end of A..B takes in both zeros.
func Parse(text string, named []Range) (Set, error) {
	text = strings.TrimSpace(text)
	if from, to, ok := strings.Cut(text, ".."); ok {
		set, err := parseValues(from, to)
		if err != nil {
			return nil, fmt.Errorf("range %q: %w", text, err)
		}
		return set, nil
	}
	if strings.Contains(text, ":") {
		v, err := parseBits(text)
		return NewSet(v), err
	}
	var names []string
	for _, r := range named {
		if strings.EqualFold(r.Name, text) {
			return r.Set, nil
		}
		names = append(names, r.Name)
	}
	return nil, fmt.Errorf("%w; a range may also be LO:HI in hex bits, or values A..B", words.Unknown("range", text, names))
}

func parseBits(text string) (Interval, error) {
	from, to, _ := strings.Cut(text, ":")
	var ends [2]uint64
	for i, end := range []string{from, to} {
		digits := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(end)), "0x")
		var err error
		if ends[i], err = strconv.ParseUint(digits, 16, 64); err != nil {
			return Interval{}, fmt.Errorf("range %q: %q is not a hex number; values are written A..B", text, end)
		}
	}
	switch {
	case ends[0] > ends[1]:
		return Interval{}, fmt.Errorf("range %q is backward: LO must be below HI", text)
	case ends[0] == ends[1]:
		return Interval{}, fmt.Errorf("range %q is empty: HI is left out", text)
	}
	return Interval{ends[0], ends[1]}, nil
}

func parseValues(from, to string) (Set, error) {
	if strings.HasPrefix(to, ".") {
		return nil, errors.New("three dots are ambiguous; write 0..0.5 or 0..5")
	}
	lo, err := parseValue(from)
	if err != nil {
		return nil, err
	}
	hi, err := parseValue(to)
	if err != nil {
		return nil, err
	}
	if lo > hi {
		return nil, errors.New("it is backward: the lower value comes first")
	}
	return Values(lo, hi), nil
}

// parseValue rounds to the nearest float32, as a literal in a program would be.
func parseValue(text string) (float32, error) {
	text = strings.TrimSpace(text)
	x, err := strconv.ParseFloat(text, 32)
	if errors.Is(err, strconv.ErrRange) {
		return 0, fmt.Errorf("%s is beyond float32; write inf for infinity", text)
	}
	if err != nil || math.IsNaN(x) {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	return float32(x), nil
}

// Values returns the bit patterns of the float32 values from lo to hi, both included. If that takes in zero, it takes
// in both zeros.
func Values(lo, hi float32) Set {
	magnitude := func(x float32) uint64 { return uint64(math.Float32bits(x) &^ number.SignBit) }
	var parts []Interval
	if lo <= hi && hi >= 0 {
		parts = append(parts, Interval{magnitude(max(lo, 0)), magnitude(hi) + 1})
	}
	if lo <= hi && lo <= 0 {
		parts = append(parts, Interval{number.SignBit + magnitude(min(hi, 0)), number.SignBit + magnitude(lo) + 1})
	}
	return NewSet(parts...)
}
