package ranges

import (
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
)

// Mode is an IEEE 754 rounding mode.
type Mode uint8

// The four modes that C and the hardware offer.
const (
	Nearest Mode = iota // to nearest, ties to even
	Zero                // toward zero
	Up                  // toward +Inf
	Down                // toward -Inf
)

var modeNames = []string{"nearest", "zero", "up", "down"}

// AllModes returns the four modes in the order in which results list them.
func AllModes() []Mode { return []Mode{Nearest, Zero, Up, Down} }

func (m Mode) String() string {
	if int(m) < len(modeNames) {
		return modeNames[m]
	}
	return fmt.Sprintf("mode(%d)", uint8(m))
}

// Mirror returns the mode that rounds -x to minus what m rounds x to.
func (m Mode) Mirror() Mode {
	switch m {
	case Up:
		return Down
	case Down:
		return Up
	default:
		return m
	}
}

// MarshalText returns the mode's name.
func (m Mode) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads a mode's name, in either letter case.
func (m *Mode) UnmarshalText(text []byte) error {
	name := strings.ToLower(strings.TrimSpace(string(text)))
	i := slices.Index(modeNames, name)
	if i < 0 {
		return words.Unknown("mode", name, modeNames)
	}
	*m = Mode(i)
	return nil
}

// ParseModes reads "all" or a comma list of mode names. The modes come back once each, in the order of [AllModes].
func ParseModes(list string) ([]Mode, error) {
	if strings.EqualFold(strings.TrimSpace(list), "all") {
		return AllModes(), nil
	}
	var modes []Mode
	for name := range strings.SplitSeq(list, ",") {
		var m Mode
		if err := m.UnmarshalText([]byte(name)); err != nil {
			return nil, err
		}
		modes = append(modes, m)
	}
	slices.Sort(modes)
	return slices.Compact(modes), nil
}
