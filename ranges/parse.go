package ranges

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
)

// Parse reads a set of inputs: the name of one of named, LO:HI in hex with HI left out, or float32 values A..B with
// both ends included. They are rounded to nearest, as literals in a program would be. A zero at either end of A..B
// takes in both zeros. LO:HI+STEP:END is that interval again every STEP, as far as END.
func Parse(text string, named []Range) (Set, error) {
	text = strings.TrimSpace(text)
	if strings.Contains(text, "..") {
		set, err := parseValues(text)
		if err != nil {
			return nil, fmt.Errorf("range %q: %w", text, err)
		}
		return set, nil
	}
	if strings.Contains(text, ":") {
		set, err := appendRepeated(nil, text)
		if err != nil {
			return nil, err
		}
		return set, nil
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
		var ok bool
		if ends[i], ok = number.ParseHex(strings.ToLower(strings.TrimSpace(end))); !ok {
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

func parseValues(text string) (Set, error) {
	lo, hi, err := number.Float32.ReadRange(text)
	if errors.Is(err, number.ErrRange) {
		return nil, errors.New("an end is beyond float32; write inf for infinity")
	} else if err != nil {
		return nil, err
	}
	return Values(math.Float32frombits(uint32(lo.Bits)), math.Float32frombits(uint32(hi.Bits))), nil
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
