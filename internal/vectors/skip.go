package vectors

import (
	"errors"
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/text/words"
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
		switch skip(each.Reason) {
		case skipType, skipFormat, skipUnknown, skipFunction:
			found = true
		case skipHeading, skipComment, skipRandom:
		default:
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
	skipType     skip = "a value that is not a float32"
	skipFormat   skip = "another format than binary32"
	skipRandom   skip = "a request for random inputs"
	skipComment  skip = "a case in a comment"
	skipUnknown  skip = "not a float32 function that everyfloat has"
	skipFunction skip = "another function than --function names"
)
