package suites

import (
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
)

const maxOwnRanges, maxOwnIntervals = 64, 4096

var (
	functionName = words.Pattern(`^[A-Za-z_][A-Za-z0-9_]{0,127}$`)
	rangeName    = words.Pattern(`^[A-Za-z_][A-Za-z0-9_-]{0,63}$`)
)

// Own returns the suite of a user's own function of one argument of up to 32 bits. It has no oracle, so it is recorded, or
// compared with another implementation. The declared ranges must not overlap; the inputs that they leave form the range
// "rest", or "all" if none is declared.
func Own(name string, arg, result Type, declared ...ranges.Range) (*Suite, error) {
	if !functionName().MatchString(name) {
		return nil, fmt.Errorf("%q cannot name a function: use letters, digits and _, as in C", name)
	}
	for _, t := range []Type{arg, result} {
		if number.Of(t) == nil {
			return nil, words.Unknown("type", string(t), number.Names())
		}
		if t.format().Bits > 32 {
			return nil, fmt.Errorf("%s: an own function takes and returns at most 32 bits, and a value of type %s has more", name, t)
		}
	}
	if len(declared) > maxOwnRanges {
		return nil, fmt.Errorf("%s declares %d ranges; the limit is %d", name, len(declared), maxOwnRanges)
	}
	s := &Suite{spec: bitsSpec(name, arg, result), about: "a user's own function", values: arg.rangeReader()}
	if arg.format().IsSmall() {
		s.runWhole(arg)
	}
	left := ranges.Span(0, s.Size())
	for _, r := range declared {
		r.Set = ranges.NewSet(r.Set...)
		taken := slices.ContainsFunc(s.ranges, func(other ranges.Range) bool { return other.Name == r.Name })
		switch outside := r.Set.Minus(left); {
		case !rangeName().MatchString(r.Name) || taken || r.Name == "rest":
			return nil, fmt.Errorf("%s: %q cannot name a range: use letters, digits, _ and -, once each, and not \"rest\"", name, r.Name)
		case len(r.Set) == 0 || len(r.Set) > maxOwnIntervals:
			return nil, fmt.Errorf("%s: range %s must have from 1 to %d intervals", name, r.Name, maxOwnIntervals)
		case len(outside) > 0:
			return nil, fmt.Errorf("%s: range %s overlaps another, or runs past 2^%d, at %s", name, r.Name, arg.format().Bits, outside)
		}
		s.ranges, left = append(s.ranges, r), left.Minus(r.Set)
	}
	s.spec.Own, s.spec.Ranges = true, slices.Clone(s.ranges)
	switch {
	case len(declared) == 0:
		s.ranges = []ranges.Range{{Name: "all", Set: left}}
	case len(left) > 0:
		s.ranges = append(s.ranges, ranges.Range{Name: "rest", Set: left})
	}
	return s, nil
}

// PrintedAs returns the same suite, with its arguments and results printed in the user's own terms where they would be
// decimals: as a time, a colour or an angle, say. Either function may be nil. Stored files do not keep them.
func (s *Suite) PrintedAs(arg, result func(bits uint32) string) *Suite {
	printed := *s
	printed.showArg, printed.showResult = arg, result
	return &printed
}

func show(own func(uint32) string, t Type, bits uint64) string {
	if own == nil || t.format().Bits > 32 {
		return t.Decimal(bits)
	}
	return own(uint32(bits))
}
