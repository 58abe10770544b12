package vectors

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/suites"
)

// Skip counts the lines that were not run for one reason.
type Skip struct {
	Reason    string `json:"reason"`
	Lines     uint64 `json:"lines"`
	FirstLine int    `json:"first_line"`
}

type skips []Skip

func (s *skips) add(line int, reason skip) {
	at := slices.IndexFunc(*s, func(old Skip) bool { return old.Reason == string(reason) })
	if at < 0 {
		at, *s = len(*s), append(*s, Skip{Reason: string(reason), FirstLine: line})
	}
	(*s)[at].Lines++
	(*s)[at].FirstLine = min((*s)[at].FirstLine, line)
}

func (s Skip) String() string {
	if s.Lines == 1 {
		return fmt.Sprintf("line %d: %s", s.FirstLine, s.Reason)
	}
	return fmt.Sprintf("%s from line %d: %s", words.Plural(s.Lines, "line"), s.FirstLine, s.Reason)
}

func (s skips) noUsableCase(name string) error {
	text := name + " has no usable case"
	for _, reason := range s {
		text += "; skipped " + reason.String()
	}
	return errors.New(text)
}

// areForOthers reports whether there were cases, and all are for other types or functions. Such a file is sound.
func (s skips) areForOthers() bool {
	found := false
	for _, each := range s {
		switch reason := skip(each.Reason); {
		case reason == skipUnknown, reason == skipFunction, strings.HasPrefix(each.Reason, valueIsNot), strings.HasPrefix(each.Reason, formatIsNot):
			found = true
		case reason != skipHeading && reason != skipComment && reason != skipRandom:
			return false
		}
	}
	return found
}

// A skip is the error of a line that is sound, and holds no case to run.
type skip string

func (s skip) Error() string { return string(s) }

const (
	skipHeading  skip = "a title or header"
	skipType     skip = valueIsNot + "a float32"
	skipFormat   skip = formatIsNot + "binary32"
	skipRandom   skip = "a request for random inputs"
	skipComment  skip = "a case in a comment"
	skipUnknown  skip = "not a float32 function that everyfloat has"
	skipFunction skip = "another function than --function names"
)

const valueIsNot, formatIsNot = "a value that is not ", "another format than "

// notA is skipType for any type.
func notA(t suites.Type) skip {
	if number.Of(t).Bits == 8 {
		return skip(valueIsNot + "an " + t)
	}
	return skip(valueIsNot + "a " + t)
}

// notFor is skipFormat for any function.
func notFor(suite *suites.Suite) skip {
	if t := formatOf(suite); t != suites.Float32 {
		return skip(formatIsNot + t)
	}
	return skipFormat
}
