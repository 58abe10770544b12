package words

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	mostListed  = 12
	longestName = 64
)

// Unknown returns an error that says name is no known kind of thing, and offers the nearest of known.
func Unknown(kind, name string, known []string) error {
	if len(name) > longestName {
		name = name[:longestName] + "..."
	}
	text := fmt.Sprintf("unknown %s %q", kind, name)
	if near, ok := Nearest(name, known); ok {
		text += fmt.Sprintf("; did you mean %q?", near)
	}
	if 0 < len(known) && len(known) <= mostListed {
		text += fmt.Sprintf(" (one of: %s)", strings.Join(known, ", "))
	}
	return errors.New(text)
}

// Nearest returns the one of known that name is most likely a misspelling of.
func Nearest(name string, known []string) (best string, found bool) {
	name = strings.ToLower(name)
	least := len(name)/2 + 1
	for _, k := range known {
		d := levenshtein.ComputeDistance(name, strings.ToLower(k))
		if len(name) >= 3 && strings.HasPrefix(k, name) {
			d = min(d, 2)
		}
		if d == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(name))), slices.Sorted(slices.Values([]byte(k)))) {
			d = 1 // two letters changed places
		}
		if d < least {
			best, least, found = k, d, true
		}
	}
	return best, found
}
