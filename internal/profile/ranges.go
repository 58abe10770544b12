package profile

import (
	"fmt"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/request"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// ParseRange reads a range that was written for this suite. One that runs past the last input is returned with its error.
func ParseRange(text string, suite *suites.Suite) (ranges.Set, error) {
	set, err := suite.ParseRange(text)
	if err == nil && set.Bounds().Hi > suite.Size() {
		err = fmt.Errorf("range %q runs past the last input of %s", text, suite.Name())
	}
	return set, err
}

// ParseSharedRange is [ParseRange] for a range that was written for many functions, in which LO:HI is the bits of
// float32s. An error is marked with [ErrNotCovered] if it says only that this suite lacks the range.
func ParseSharedRange(text string, suite *suites.Suite) (ranges.Set, error) {
	lo, _, isBits := strings.Cut(text, ":")
	format := number.Of(suite.Spec().Args[0])
	switch {
	case !isBits || variesOneArgument(suite) && format == number.Float32:
		set, err := ParseRange(text, suite)
		if err != nil {
			err = request.NotApplicable(err)
		}
		return set, err
	case !variesOneArgument(suite) || !format.IsSmall():
		return nil, uncovered("range %q is shared, so it gives the bits of float32s, and the inputs of %s are not indexed by a float",
			text, suite.Name())
	}
	float32s, err := suite.ParseRange(text)
	if err != nil {
		return nil, err
	}
	if float32s.Bounds().Hi > 1<<32 {
		return nil, fmt.Errorf("range %q runs past the last float32", text)
	}
	if len(strings.TrimSpace(lo)) < len("3f800000") && float32s.Bounds().Hi <= suite.Size() {
		return nil, fmt.Errorf("range %q is shared, so it gives the bits of float32s, but it looks like those of a %s; "+
			"write all 8 digits, write values A..B, or give the range to one function", text, suite.Spec().Args[0])
	}
	same := sameValues(suite, float32s)
	if len(same) == 0 {
		return nil, uncovered("range %q is shared, so it gives the bits of float32s, and none of those is a %s", text, suite.Spec().Args[0])
	}
	return same, nil
}

// sameValues returns the inputs of a suite whose index is a small float that are among some float32s.
func sameValues(s *suites.Suite, float32s ranges.Set) ranges.Set {
	format := number.Of(s.Spec().Args[0])
	return where(ranges.Span(0, s.Size()), func(index uint64) bool { return float32s.Contains(uint64(format.ToFloat32(uint32(index)))) })
}

// variesOneArgument reports whether an index of s is the bits of one argument, and not a place in a stream or a pair.
func variesOneArgument(s *suites.Suite) bool {
	return s.Spec().IndexIsArgument() || s.Spec().Mapping == block.Fixed
}
