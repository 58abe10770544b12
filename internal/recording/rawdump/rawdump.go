// Package rawdump reads what the name of a raw dump says that it holds.
package rawdump

import (
	"fmt"
	"path/filepath"
	"regexp"

	"everyfloat.example/everyfloat/ranges"
)

var dumpName = regexp.MustCompile(`(?i)^([a-z_][a-z0-9_]*)-([0-9a-f]{8,9})-([0-9a-f]{8,9})(?:[-. ].*)?$`)

// ParseName reads the function and the inputs from the name of a raw dump, such as
// asinf-38800000-3f800000-wine.dat. The function is empty if the name has another form.
func ParseName(path string) (function string, inputs ranges.Interval, err error) {
	parts := dumpName.FindStringSubmatch(filepath.Base(path))
	if parts == nil {
		return "", inputs, nil
	}
	if err := inputs.UnmarshalText([]byte(parts[2] + ":" + parts[3])); err != nil {
		return "", inputs, fmt.Errorf("the name of %s: %w", path, err)
	}
	return parts[1], inputs, nil
}

// Holds is [ParseName] for a file of size bytes, whose length must fit its name.
func Holds(path string, size int64) (function string, inputs ranges.Interval, err error) {
	function, inputs, err = ParseName(path)
	if want := 4 * inputs.Count(); function != "" && uint64(size) != want {
		err = fmt.Errorf("%s has the wrong length: %d bytes, where a raw dump of %s has %d", path, size, inputs, want)
	}
	return function, inputs, err
}
