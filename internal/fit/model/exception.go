package model

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/ranges"
)

// MaxExceptions is how many inputs a file may list, so that a table of outputs is never called a model.
const MaxExceptions = 64

// Pattern is the bits of a float32, which a file has as eight hex digits.
type Pattern uint32

// MarshalText returns the eight digits.
func (p Pattern) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%08x", uint32(p)), nil }

// UnmarshalText reads the eight digits, with or without 0x.
func (p *Pattern) UnmarshalText(text []byte) error {
	digits := strings.TrimPrefix(string(text), "0x")
	bits, err := strconv.ParseUint(digits, 16, 32)
	if err != nil || len(digits) != 8 {
		return fmt.Errorf(`%.40q is not eight hex digits, such as "3f800000"`, text)
	}
	*p = Pattern(bits)
	return nil
}

// Exception is an input whose result is listed, and overrides its piece's. No symmetry applies to it.
type Exception struct {
	Input  Pattern       `toml:"input"`
	Result Pattern       `toml:"result"`
	Modes  []ranges.Mode `toml:"modes,omitempty"` // if empty, every mode
}

// AppliesIn reports whether x gives the result in a mode.
func (x Exception) AppliesIn(mode ranges.Mode) bool {
	return len(x.Modes) == 0 || slices.Contains(x.Modes, mode)
}

// CountInputs returns how many distinct inputs a list has.
func CountInputs(list []Exception) int {
	inputs := map[Pattern]bool{}
	for _, x := range list {
		inputs[x.Input] = true
	}
	return len(inputs)
}

// CountExceptions returns how many inputs a model lists, with those of its routines.
func (m *Model) CountExceptions() int {
	count := CountInputs(m.Exceptions)
	for _, r := range m.Routines {
		count += CountInputs(r.Exceptions)
	}
	return count
}

// checkExceptions returns the list in order.
func checkExceptions(list []Exception, covered ranges.Set) ([]Exception, error) {
	for i, x := range list {
		if !covered.Contains(uint64(x.Input)) {
			return nil, fmt.Errorf("the exception at %08x is in no piece; remove it, or add a piece that covers it", x.Input)
		}
		for _, mode := range ranges.AllModes() {
			if x.AppliesIn(mode) && slices.ContainsFunc(list[:i], func(y Exception) bool { return y.Input == x.Input && y.AppliesIn(mode) }) {
				return nil, fmt.Errorf("%08x has two exceptions in the mode %v; remove one, or give them different modes", x.Input, mode)
			}
		}
	}
	list = slices.Clone(list)
	slices.SortStableFunc(list, func(a, b Exception) int { return cmp.Compare(a.Input, b.Input) })
	return list, nil
}
