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

// otherNames are what C, glibc, libc-test, MPFR, TestFloat, IEEE 754, Julia, Go, RISC-V, OpenCL, Arm and x86 call the
// modes, in lower case and without a prefix.
var otherNames = [...]string{
	Nearest: "tonearest rn rndn near_even rnear_even roundtiestoeven roundnearest tonearesteven rne rte _mm_round_nearest",
	Zero:    "towardzero rz rndz minmag rminmag roundtowardzero roundtozero tozero rtz _mm_round_toward_zero",
	Up:      "upward ru rndu max rmax roundtowardpositive roundup topositiveinf rup rtp rp _mm_round_up",
	Down:    "downward rd rndd min rmin roundtowardnegative rounddown tonegativeinf rdn rtn rm _mm_round_down",
}

var namePrefixes = []string{"fe_", "mpfr_", "softfloat_round_", "big."}

// lackingNames are theirs for the modes that round ties or everything away from zero, or to odd.
const lackingNames = "rna rnda rndna near_maxmag rnear_maxmag roundtiestoaway roundnearesttiesaway roundfromzero " +
	"tonearestaway awayfromzero tonearestfromzero rmm odd rodd"

var modesByName = func() map[string]Mode {
	byName := map[string]Mode{}
	for _, m := range AllModes() {
		for name := range strings.FieldsSeq(m.String() + " " + otherNames[m]) {
			byName[name] = m
		}
	}
	return byName
}()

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

// UnmarshalText reads a mode's name, or one that a language or a standard gives it, such as FE_UPWARD, in either letter case.
func (m *Mode) UnmarshalText(text []byte) error {
	name := strings.ToLower(strings.TrimSpace(string(text)))
	bare := name
	for _, prefix := range namePrefixes {
		bare = strings.TrimPrefix(bare, prefix)
	}
	mode, ok := modesByName[bare]
	switch {
	case ok:
		*m = mode
		return nil
	case slices.Contains(strings.Fields(lackingNames), bare):
		return fmt.Errorf("the mode %q rounds away from zero or to odd, and everyfloat has only %s", name, words.List(modeNames))
	}
	return words.Unknown("mode", name, modeNames)
}

// ParseModes reads a comma list of mode names and "all". The modes come back once each, in the order of [AllModes].
func ParseModes(list string) ([]Mode, error) {
	var modes []Mode
	for name := range strings.SplitSeq(list, ",") {
		if strings.EqualFold(strings.TrimSpace(name), "all") {
			modes = append(modes, AllModes()...)
			continue
		}
		var m Mode
		if err := m.UnmarshalText([]byte(name)); err != nil {
			return nil, err
		}
		modes = append(modes, m)
	}
	slices.Sort(modes)
	return slices.Compact(modes), nil
}
