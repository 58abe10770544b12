// Package rawdump reads what the name of a raw dump says that it holds, and packs its outputs.
package rawdump

import (
	"cmp"
	"fmt"
	"math/bits"
	"path/filepath"
	"regexp"
	"strings"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

var dumpName = regexp.MustCompile(`(?i)^([a-z_][a-z0-9_]*)-([0-9a-f]{2,9})-([0-9a-f]{2,9})(?:[-. ].*)?$`)

// ParseName reads the function and the inputs from the name of a raw dump, such as
// asinf-38800000-3f800000-wine.dat. The function is empty if the name has another form.
func ParseName(path string) (function string, inputs ranges.Interval, err error) {
	parts := dumpName.FindStringSubmatch(filepath.Base(path))
	if parts == nil || min(len(parts[2]), len(parts[3])) < digitsOf(parts[1]) {
		return "", inputs, nil
	}
	if err := inputs.UnmarshalText([]byte(parts[2] + ":" + parts[3])); err != nil {
		return "", inputs, fmt.Errorf("the name of %s: %w", path, err)
	}
	return parts[1], inputs, nil
}

// digitsOf returns how many hex digits a name must give an index, so that asinf-01-02.dat is only a name.
func digitsOf(function string) int {
	if suite, err := suites.Lookup(function); err == nil {
		return min(8, bits.Len64(suite.Size()-1)/4)
	}
	return 8
}

// Holds is [ParseName] for a file of size bytes, whose length must fit its name. The suite is the one that the dump must be of,
// or nil if any will do.
func Holds(path string, size int64, suite *suites.Suite) (function string, inputs ranges.Interval, err error) {
	if function, inputs, err = ParseName(path); function == "" {
		return "", inputs, err
	}
	named, unknown := suites.Lookup(function)
	if unknown == nil && (suite == nil || !suite.Spec().Own) {
		function, suite = named.Name(), cmp.Or(suite, named)
	}
	width := uint64(wordSize)
	switch {
	case suite != nil && !strings.EqualFold(function, suite.Name()):
		return function, inputs, fmt.Errorf("%s is a dump of %s, not of %s; name that function, or another file", path, function, suite.Name())
	case suite != nil:
		width = uint64(Width(suite))
	case uint64(size) == inputs.Count() || uint64(size) == 2*inputs.Count(): // a user's own function may have any type
		width = uint64(size) / inputs.Count()
	}
	if want := width * inputs.Count(); uint64(size) != want {
		err = fmt.Errorf("%s has the wrong length: %d bytes, where a raw dump of %s has %d", path, size, inputs, want)
	}
	return function, inputs, err
}
